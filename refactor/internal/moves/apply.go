package moves

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/engine"
)

// Landing is where the moves leave one entry of a state.
type Landing struct {
	At addr.Instance
	// Via lists the written statements that moved it, in order. It must not be changed.
	Via []Statement
	// Implicit is set if a move that the engine adds by itself took part.
	Implicit bool
	// BlockedBy is the last statement that would have moved it, had the
	// destination been free. The engine only warns of that.
	BlockedBy *Statement
	// Uncertain is set if the outcome depends on unknown keys, on what an opaque
	// module holds, on which engine runs, or on an order that it leaves to chance.
	Uncertain bool
}

// Apply runs the statements over a state, and returns a landing for each entry.
//
// An entry is a resource instance, managed or not, or a module instance that
// stands for the contents of an opaque module. With [addr.AnyKey] on a step it
// stands for a family, which only a statement that names no key of it can move.
// If the statements are cyclic, nothing moves and every landing is uncertain.
func (s *Set) Apply(state []addr.Instance, layout *Layout, target engine.Target) []Landing {
	resources, modules := s.implied(state, layout, target)
	landings := s.run(state, slices.Concat(resources, modules))
	if len(modules) > 0 {
		onTofu := landings
		if !target.Supports(engine.ImplicitModuleMove) {
			landings = s.run(state, resources)
		}
		s.reconcile(state, landings, onTofu, modules)
	}
	if layout.hasOpaque() {
		index := NewIndex(layout)
		for i := range landings {
			l := &landings[i]
			l.Uncertain = l.Uncertain || index.locate(l.At.Container()).opaque
		}
	}
	return landings
}

// run executes the statements together with some implicit ones.
func (s *Set) run(state []addr.Instance, implied []*rule) []Landing {
	plan := s.schedule
	if len(implied) > 0 {
		plan = newSchedule(slices.Concat(s.rules, implied))
	}
	r := run{plan: &plan, root: &node[holding]{}, landings: make([]Landing, len(state))}
	for i, address := range state {
		r.landings[i] = Landing{At: address, Uncertain: len(plan.cycles) > 0}
	}
	if len(plan.cycles) == 0 && len(plan.order) > 0 {
		var buffer path
		positions := make([]int, len(state))
		for i, address := range state {
			buffer, positions[i] = appendPath(buffer[:0], address, false), i
			put(r.root.ensure(buffer), positions[i:i+1:i+1])
		}
		for _, rule := range plan.order {
			r.execute(rule)
		}
	}
	return r.landings
}

// holding is what the state has at one path.
type holding struct {
	entries []int       // positions of the entries at exactly this path
	below   int         // how many are here or further down
	owned   int         // for a module instance, how many are not in a child module
	module  addr.Module // for a module instance, its address once that has been asked for
}

// put keeps entries, which the caller must not use again.
func put(n *node[holding], entries []int) {
	if count(n, len(entries)); n.value.entries != nil {
		entries = append(n.value.entries, entries...)
	}
	n.value.entries = entries
}

func take(n *node[holding]) []int {
	entries := n.value.entries
	n.value.entries = nil
	count(n, -len(entries))
	return entries
}

func count(n *node[holding], change int) {
	owner := n
	if n.parent.step.isResource() {
		owner = n.parent.parent
	}
	owner.value.owned += change
	for ; n != nil; n = n.parent {
		n.value.below += change
	}
}

// filled lists the nodes at or below n that hold entries. With ownOnly it
// leaves out child modules.
func filled(n *node[holding], ownOnly bool) []*node[holding] {
	var nodes []*node[holding]
	var visit func(*node[holding])
	visit = func(at *node[holding]) {
		if len(at.value.entries) > 0 {
			nodes = append(nodes, at)
		}
		for child := range at.children {
			if child.value.below > 0 && (!ownOnly || at != n || child.step.isResource()) {
				visit(child)
			}
		}
	}
	visit(n)
	return nodes
}

// run is a state while statements are applied to it.
type run struct {
	plan     *schedule
	root     *node[holding]
	landings []Landing
}

// execute applies a rule in every instance of its scope that the state has.
func (r *run) execute(rule *rule) {
	for _, other := range r.plan.unordered[rule] {
		if other.depth > rule.depth && len(other.from) > len(rule.from) {
			r.doubtAll(rule.from.join(other.from[len(rule.from):]))
		}
	}
	r.root.along(rule.from[:rule.depth], func(scope *node[holding], depth int) {
		if depth < rule.depth {
			return
		}
		source, doubtful := lookup(scope, rule.from[rule.depth:], rule.implicit)
		for _, n := range doubtful {
			r.doubt(n)
		}
		switch {
		case source == nil || source.value.below == 0:
		case rule.From.IsModule():
			r.moveModules(rule, scope, source)
		default:
			r.move(rule, scope, source, rule.to[rule.depth:])
		}
	})
}

// lookup returns the node at p below n, if any. Unless exact is set, it also
// returns the nodes of families and opaque modules that may hold objects at p.
func lookup(n *node[holding], p path, exact bool) (found *node[holding], doubtful []*node[holding]) {
	var visit func(at *node[holding], rest path, sure bool)
	visit = func(at *node[holding], rest path, sure bool) {
		switch {
		case at == nil || at.value.below == 0:
			return
		case len(rest) == 0 && sure:
			found = at
			return
		case len(rest) == 0:
			doubtful = append(doubtful, filled(at, false)...)
			return
		case len(at.value.entries) > 0:
			doubtful = append(doubtful, at)
		}
		visit(at.child(rest[0]), rest[1:], sure)
		switch {
		case exact || !rest[0].hasKey():
		case rest[0] != anyKey:
			visit(at.child(anyKey), rest[1:], false)
		default:
			for child := range at.children {
				if child.step.hasKey() && child.step != anyKey {
					visit(child, rest[1:], false)
				}
			}
		}
	}
	visit(n, p, true)
	return found, doubtful
}

func (r *run) doubt(n *node[holding]) {
	for _, i := range n.value.entries {
		r.landings[i].Uncertain = true
	}
}

// doubtAll marks all that lies at or below the paths that match p.
func (r *run) doubtAll(p path) {
	r.root.along(p, func(at *node[holding], depth int) {
		if depth == len(p) {
			for _, n := range filled(at, false) {
				r.doubt(n)
			}
		}
	})
}

// moveModules moves each module instance at or below source on its own, as the
// engine does: one can be blocked while its children get through.
func (r *run) moveModules(rule *rule, scope, source *node[holding]) {
	var modules []*node[holding]
	for queue := []*node[holding]{source}; len(queue) > 0; queue = queue[1:] {
		if queue[0].value.owned > 0 {
			modules = append(modules, queue[0])
		}
		for child := range queue[0].children {
			if child.value.below > 0 && !child.step.isResource() {
				queue = append(queue, child)
			}
		}
	}
	from := rule.from[rule.depth:]
	for _, module := range modules {
		to := rule.to[rule.depth:].join(module.pathFrom(source))
		if len(to) >= len(from) && slices.Equal(to[:len(from)], from) {
			// It lands inside the source, where the engine may or may not meet it again.
			for _, n := range filled(module, true) {
				r.doubt(n)
			}
		}
		r.move(rule, scope, module, to)
	}
}

// move takes a resource, one instance of it, or what a module instance itself
// owns to a path below scope, unless something is there.
func (r *run) move(rule *rule, scope, source *node[holding], to path) {
	isModule := rule.From.IsModule()
	there, doubtful := lookup(scope, to, rule.implicit)
	blocked := there != nil && (!isModule || there.value.owned > 0)
	others := r.plan.unordered[rule]
	uncertain := len(doubtful) > 0 || len(others) > 0 && others[0].depth < rule.depth
	if isModule && there != nil {
		// Two families may share no key, and an opaque module may own nothing itself.
		uncertain = uncertain || slices.Contains(to, anyKey) || len(source.value.entries)+len(there.value.entries) > 0
	}
	if r.plan.shares[rule] {
		at := scope.pathFrom(r.root)
		uncertain = uncertain || r.plan.races(rule, at, true)
		if blocked && r.plan.races(rule, at, false) {
			uncertain = true
			for _, n := range filled(there, isModule) {
				r.doubt(n)
			}
		}
	}
	for _, n := range filled(source, isModule) {
		if uncertain {
			r.doubt(n)
		}
		if blocked {
			for _, i := range n.value.entries {
				r.landings[i].BlockedBy = rule.Statement
			}
			continue
		}
		if there == nil {
			there = scope.ensure(to)
		}
		destination, entries := there.graft(n, source), take(n)
		for _, i := range entries {
			r.landings[i].record(rule, addressOf(destination))
		}
		put(destination, entries)
	}
}

// addressOf returns the address of a node that is an instance.
func addressOf(n *node[holding]) addr.Instance {
	if n.parent == nil {
		return addr.Instance{}
	}
	name, module := n.parent.step, addressOf(n.parent.parent).Module
	if name.isResource() {
		return addr.Instance{Module: module, Resource: name.name, Key: n.step.key}
	}
	if n.value.module.IsRoot() {
		n.value.module = module.Child(name.name.Name, n.step.key)
	}
	return addr.Instance{Module: n.value.module}
}

func (l *Landing) record(rule *rule, at addr.Instance) {
	l.At = at
	switch {
	case rule.implicit:
		l.Implicit = true
	case l.Via == nil:
		l.Via = rule.alone
	default:
		l.Via = append(l.Via, *rule.Statement)
	}
}
