package infer

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// sink is a place in a block at which values arrive: an argument, or a part of
// one. It holds what all instances have there, whatever keys the inputs give them.
type sink struct {
	name     string
	parent   *sink
	children map[string]*sink
	// reach holds the ids of the parts whose values arrive here.
	reach [2][]int
	// seen says that a module has something here or below, and constants what it has that is constant.
	seen      [2]bool
	constants []*term.Term
	// agreed says that some formula has made both modules agree here for some input.
	agreed bool
}

// The names of the sinks that are not arguments.
const (
	anyMember    = "*"
	existence    = "(instances)"
	repetition   = "(count or for_each)"
	instanceKey  = "(key)"
	providerSink = "(provider)"
)

func (s *sink) child(name string) *sink {
	if s.children[name] == nil {
		if s.children == nil {
			s.children = map[string]*sink{}
		}
		s.children[name] = &sink{name: name, parent: s}
	}
	return s.children[name]
}

func (s *sink) block() *sink {
	for s.parent != nil {
		s = s.parent
	}
	return s
}

func (s *sink) String() string {
	switch {
	case s.parent == nil:
		return s.name
	case s.name == anyMember:
		return s.parent.String() + "[*]"
	case s.name[0] == '(':
		return "the " + strings.Trim(s.name, "()") + " of " + s.parent.String()
	}
	return s.parent.String() + "." + s.name
}

// soft reports whether a difference here is no change to a resource.
func (s *sink) soft() bool {
	return s.name == instanceKey || strings.HasPrefix(s.block().name, outputPrefix)
}

// has reports whether a module has anything that can arrive here, be it within a larger value.
func (s *sink) has(v version) bool {
	if s.seen[v] {
		return true
	}
	for up := s.parent; up != nil; up = up.parent {
		if len(up.reach[v]) > 0 || up.children[anyMember] != nil && up.children[anyMember].seen[v] && !up.children[anyMember].holds(s) {
			return true
		}
	}
	return false
}

func (s *sink) holds(other *sink) bool {
	for ; other != nil; other = other.parent {
		if other == s {
			return true
		}
	}
	return false
}

// shared reports whether both modules have the sink. What only one has is an edit to the module.
func (s *sink) shared() bool { return s.has(before) && s.has(after) }

// arrival is one value at a sink.
type arrival struct {
	value *term.Term
	// place is the keys and positions that the sink's name leaves out.
	place      string
	conditions []*term.Term
}

// walker takes the instances of a graph apart into arrivals.
type walker struct {
	machine *ops.Machine
	// grow makes the sinks that do not exist yet. Without it a value stays at the last that does.
	grow bool
	// verbatim says that no provider reads the value: an empty collection is not the same as none, and order counts.
	verbatim bool
	visit    func(*sink, arrival)
}

func (a alignment) walk(v version, g *graph.Graph, w *walker) {
	w.machine = g.Machine
	block := func(name string) *sink {
		if name = a.nameIn(v, name); a.blocks[name] == nil && w.grow {
			a.blocks[name] = &sink{name: name}
		}
		return a.blocks[name]
	}
	for _, instance := range g.Instances {
		at := block(blockOf(instance.Addr))
		if at == nil {
			continue
		}
		w.verbatim = instance.Addr.Resource.Type == "terraform_data"
		w.whole(at, existence, instance.Exists)
		if w.grow {
			w.whole(at, existence, instance.Families)
		}
		if len(instance.Families.Args()) > 0 {
			w.whole(at, repetition, instance.Families)
		}
		if key := instance.Addr.Key; key.Kind() == addr.ForEach && key != addr.AnyKey {
			w.whole(at, instanceKey, term.String(key.Name()))
		}
		if settings := instance.Provider.Settings; settings.IsMapping() {
			for i, name := range settings.Keys() {
				w.whole(at, providerSink+name, settings.Args()[i])
			}
		}
		place := a.keptPlace(v, instance.Addr)
		for i, name := range instance.Args.Keys() {
			w.member(at, name, arrival{value: instance.Args.Args()[i], place: place}, false)
		}
	}
	w.verbatim = true
	for _, name := range sortedKeys(g.Outputs) {
		if at := block(outputPrefix + name); at != nil {
			w.value(at, arrival{value: g.Outputs[name]}, false)
		}
	}
}

func (w *walker) whole(block *sink, name string, value *term.Term) {
	if w.grow || block.children[name] != nil {
		w.visit(block.child(name), arrival{value: value})
	}
}

// transparent holds the functions whose arguments are looked at one by one, so
// that an unrelated edit to one of them hides nothing.
var transparent = []string{"merge", "concat", "jsonencode", "yamlencode", "flatten"}

// value descends into an arrival; stuck says that it has left the known sinks.
func (w *walker) value(at *sink, a arrival, stuck bool) {
	a.value = a.value.Bare()
	args := a.value.Args()
	with := func(value *term.Term) arrival { return arrival{value, a.place, a.conditions} }
	switch t := a.value; {
	case t.Op() == term.OpNull:
	case t.Op() == term.OpIf:
		for i, condition := range []*term.Term{args[0], term.Not(args[0])} {
			w.value(at, arrival{args[i+1], a.place, append(slices.Clip(a.conditions), condition)}, stuck)
		}
	case t.Op() == term.OpCall && slices.Contains(transparent, t.Text()):
		for _, arg := range args {
			w.value(at, with(arg), stuck)
		}
	case t.Members() != nil && len(args) == 0:
		if w.verbatim {
			w.visit(at, a)
		}
	case t.IsMapping():
		for i, key := range t.Keys() {
			w.member(at, key, with(args[i]), stuck)
		}
	case t.IsSequence():
		for i, element := range args {
			inner := with(element)
			isBlock := element.Bare().IsMapping()
			if isBlock {
				w.visit(at, with(term.True)) // counts nested blocks
			}
			if !isBlock || w.verbatim { // a provider may ignore their order
				inner.place += "\x00" + strconv.Itoa(i)
			}
			w.member(at, anyMember, inner, stuck)
		}
	default:
		if decoded := w.decoded(at, t); decoded != nil {
			w.value(at, with(decoded), stuck)
			return
		}
		w.visit(at, a)
	}
}

// decoded returns the value behind a string where the module encodes one, or nil.
func (w *walker) decoded(at *sink, t *term.Term) *term.Term {
	if t.Op() != term.OpString || len(at.children) == 0 || t.Text() == "" || !strings.ContainsAny(t.Text()[:1], `{["-`) {
		return nil
	}
	outcome := w.machine.Attempt(func() *term.Term { return w.machine.Call("yamldecode", []*term.Term{t}) })
	if outcome.Failure != nil || outcome.Value.Members() == nil {
		return nil
	}
	return outcome.Value
}

func (w *walker) member(at *sink, key string, a arrival, stuck bool) {
	name := key
	if key == "" || w.grow && wordsIn(key) != nil || !w.grow && at.children[key] == nil {
		name = anyMember
	}
	if stuck = stuck || !w.grow && at.children[name] == nil; stuck || name != key {
		a.place += "\x00" + key
	}
	if stuck {
		w.value(at, a, true)
		return
	}
	if w.grow && name != key {
		a.conditions = append(slices.Clip(a.conditions), term.String(key))
	}
	w.value(at.child(name), a, false)
}

// trace records which parts reach which sinks.
func (p *pair) trace(graphs [2]*graph.Graph) {
	const fewConstants = 8
	for _, v := range versions {
		p.aligned.walk(v, graphs[v], &walker{grow: true, visit: func(at *sink, a arrival) {
			for up := at; up != nil; up = up.parent {
				up.seen[v] = true
			}
			for _, t := range append(slices.Clip(a.conditions), a.value) {
				for _, id := range p.tracer.ids(t) {
					if part := p.sides[v].byID[id]; part != nil && !slices.Contains(at.reach[v], id) {
						at.reach[v], part.sinks = append(at.reach[v], id), append(part.sinks, at)
					}
				}
			}
			if v == before && a.value.IsPrimitive() && p.tracer.ids(a.value) == nil && len(at.constants) < fewConstants {
				at.constants = append(at.constants, a.value)
			}
		}})
	}
}

// reading is what one evaluation of a module has at each sink.
type reading struct {
	digests map[*sink][]string // sorted
	failed  map[*sink]bool
}

// read observes a graph.
func (a alignment) read(v version, g *graph.Graph) reading {
	r := reading{map[*sink][]string{}, map[*sink]bool{}}
	if g == nil {
		return r
	}
	hasher, gathered := a.hasher(v), g.Machine.NewRewriter(term.Symbolic, gatherFactors)
	a.walk(v, g, &walker{visit: func(at *sink, each arrival) {
		if a.scales {
			each.value = gathered.Rewrite(each.value)
		}
		parts := []term.Digest{hasher.Digest(each.value)}
		if each.conditions != nil {
			present := term.Not(ops.IsNull(each.value)) // which goes without saying, since null is as good as absent
			conditions := slices.DeleteFunc(slices.Clone(term.Conjuncts(term.And(each.conditions...))), func(c *term.Term) bool { return term.Same(c, present) })
			if len(conditions) > 0 {
				parts = append(parts, hasher.Digest(term.And(conditions...)))
			}
		}
		digest := term.DigestOf(each.place, parts...)
		r.digests[at] = append(r.digests[at], string(digest[:]))
		if each.value.Has(term.Failed) {
			r.failed[at] = true
		}
	}})
	for _, digests := range r.digests {
		slices.Sort(digests)
	}
	return r
}

// differences counts, for each sink at which two readings differ, the values that only one has.
func differences(old, current reading) map[*sink]int {
	counts := map[*sink]int{}
	for at, a := range old.digests {
		b, unmatched := current.digests[at], 0
		for len(a) > 0 && len(b) > 0 {
			switch order := strings.Compare(a[0], b[0]); {
			case order == 0:
				a, b = a[1:], b[1:]
			case order < 0:
				a, unmatched = a[1:], unmatched+1
			default:
				b, unmatched = b[1:], unmatched+1
			}
		}
		if unmatched += len(a) + len(b); unmatched > 0 {
			counts[at] = unmatched
		}
	}
	for at, b := range current.digests {
		if old.digests[at] == nil {
			counts[at] = len(b)
		}
	}
	return counts
}
