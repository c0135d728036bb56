package infer

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/migrate/sink"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// hazard is something that a new type does to some values of an old part. Comparing
// unknowns overlooks conversions, so such a value is tried in the unknown's place.
type hazard struct {
	part *part
	// witness is the value to try, and admits reports whether an unknown may be like it.
	witness *term.Term
	admits  func(unknown *term.Term) bool
	// when is a clause that says which values are meant.
	when string
}

// hazardsOf returns the lists of a group that may lose their order, and the parts whose null may get a default.
func (p *pair) hazardsOf(group *Group) []hazard {
	var heirs []*part
	for _, name := range group.New {
		heirs = slices.AppendSeq(heirs, p.sides[after].variables[name].all())
	}
	var hazards []hazard
	for _, name := range group.Old {
		for old := range p.sides[before].variables[name].all() {
			goesTo := func(is func(*part) bool) bool {
				return slices.ContainsFunc(heirs, func(heir *part) bool { return is(heir) && heir.meets(old) })
			}
			if old.name != "" && !old.nonNull && goesTo((*part).replacesNull) {
				hazards = append(hazards, hazard{old, term.Null, mayBeNull, "if it is null, for which the new module takes a default"})
			}
			if old.Type.IsListType() && goesTo((*part).sorts) {
				const when = "if it is not sorted, since the new type does not keep its order"
				a, b := old.element.example(0), old.element.example(1)
				hazards = append(hazards, hazard{old, term.Tuple(a, b), mayBeUnsorted, when}, hazard{old, term.Tuple(b, a), mayBeUnsorted, when})
			}
		}
	}
	return hazards
}

func (p *part) replacesNull() bool { return p.nonNull && p.optional }
func (p *part) sorts() bool        { return p.Type.IsSetType() || p.Type.IsMapType() }

// meets reports whether two parts reach one sink, or one that lies within the other's.
func (p *part) meets(other *part) bool {
	theirs := other.reach()
	return slices.ContainsFunc(p.reach(), func(at *sink.Sink) bool {
		return slices.ContainsFunc(theirs, at.Overlaps)
	})
}

// example returns an ordinary value for a part in the nth element of its collection.
func (p *part) example(n int) *term.Term {
	return (&sample{cases: map[*part]*situation{}}).value(p, map[*part][]*situation{}, n)
}

func mayBeNull(t *term.Term) bool { return ops.IsNull(t) != term.False }

func mayBeUnsorted(t *term.Term) bool {
	t = t.Bare()
	switch {
	case t.Op() == term.OpIf:
		_, then, otherwise := t.Choice()
		return mayBeUnsorted(then) || mayBeUnsorted(otherwise)
	case t.Members() != nil:
		return len(t.Args()) > 1
	}
	return !t.Known() && !t.Type().IsSetType() && !t.IsCall("sort") && !t.IsCall("keys")
}

// plant returns the value of a part with the witness wherever it admits one, and whether it does.
func (h hazard) plant(p *part, value *term.Term) (*term.Term, bool) {
	switch bare := value.Bare(); {
	case p == nil, value.Known(), !p.holds(h.part):
		return value, false
	case p == h.part:
		if h.admits(value) {
			return h.witness, true
		}
		return value, false
	case bare.Op() == term.OpIf:
		_, then, otherwise := bare.Choice()
		if planted, ok := h.plant(p, then); ok {
			return planted, true
		}
		return h.plant(p, otherwise)
	case bare.Members() == nil:
		return h.plant(p, p.traced(symbolic))
	default:
		return h.plantInMembers(p, bare.Members())
	}
}

func (h hazard) plantInMembers(p *part, collection *term.Term) (*term.Term, bool) {
	members, found := slices.Clone(collection.Args()), false
	for i, member := range members {
		if planted, ok := h.plant(p.memberAt(collection, i), member); ok {
			members[i], found = planted, true
		}
	}
	return collection.Plain(members), found
}

// lostInConversion returns the loss for the first hazard that a caller's unknown values admit, and that changes an argument.
func (m *Migration) lostInConversion(groups []*Group, given Values) *Loss {
	for _, group := range groups {
		for _, h := range group.hazards {
			name := h.part.variable.Name
			if given.Old[name] == nil || given.TakesDefaults && h.witness == term.Null {
				continue
			}
			planted, ok := h.plant(m.pair.sides[before].variables[name], given.Old[name])
			if !ok {
				continue
			}
			values := assignment{only(given.Old, group.Old), only(given.New, group.New), m.withDefaults(given.Others())}
			values.old[name] = planted
			if loss := m.once(h.part.path+h.when, values, func() *Loss { return m.try(h, group, values) }); loss != nil {
				return loss
			}
		}
	}
	return nil
}

// try evaluates both modules with old values that hold a witness. One that the old module fails on is no caller's.
func (m *Migration) try(h hazard, group *Group, values assignment) *Loss {
	old := m.asSeen(ops.NewMachine(m.pair.env.Providers), values.old)
	for _, name := range group.New {
		if formula := m.Formulas[name]; formula != nil {
			values.current[name] = m.pair.apply(formula, old)
		}
	}
	run, loss := m.evaluateBoth([]*Group{group}, values)
	if loss != nil {
		return loss
	}
	if h.witness == term.Null && refusalOf(h.part.variable, run.graphs[before]) != "" ||
		slices.ContainsFunc(group.sinks, func(at *sink.Sink) bool { return run.readings[before].Failed[at] }) {
		return nil
	}
	differing := sink.Differences(run.readings[before], run.readings[after])
	if i := slices.IndexFunc(group.sinks, func(at *sink.Sink) bool { return differing[at] > 0 }); i >= 0 {
		return &Loss{Variables: []string{h.part.variable.Name}, Reason: h.part.path + " is not known, and " + group.sinks[i].String() + " would change " + h.when}
	}
	return nil
}
