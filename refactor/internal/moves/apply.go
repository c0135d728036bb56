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

func (l *Landing) record(rule *rule, at addr.Instance) {
	l.At = at
	switch {
	case rule.implicit:
	case l.Via == nil:
		l.Via = rule.alone
	default:
		l.Via = append(l.Via, *rule.Statement)
	}
}
