package infer

import (
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// newDefaults holds, for each old part that could be null, the default that takes null's
// place where the part is copied to. No pin can keep such a null.
type newDefaults map[*part]*term.Term

func (s *search) newDefaults() newDefaults {
	defaults := newDefaults{}
	for _, sl := range s.slots {
		if old := sl.guess.copied(); old != nil && !old.nonNull && sl.part.replacesNull() {
			defaults[old] = term.FromValue(sl.part.fallback)
		}
	}
	return defaults
}

// takingDefaults returns a caller's old values as if it had set the new defaults in place of its nulls.
func (m *Migration) takingDefaults(groups []*Group, given map[string]*term.Term) map[string]*term.Term {
	machine, taken := ops.NewMachine(m.pair.env.Providers), maps.Clone(given)
	for _, group := range groups {
		for _, name := range group.Old {
			variable := m.pair.sides[before].variables[name]
			if given[name] != nil || variable.optional {
				taken[name] = m.defaults.fill(machine, variable, graph.Assign(machine, variable.variable, given[name]), given[name])
			}
		}
	}
	maps.DeleteFunc(taken, func(_ string, value *term.Term) bool { return value == nil })
	return taken
}

// fill returns a part's value with a default for each null that has one, or untouched if there is none.
func (d newDefaults) fill(machine *ops.Machine, p *part, value, untouched *term.Term) *term.Term {
	bare := value.Bare()
	switch {
	case p == nil:
		return untouched
	case d[p] != nil && mayBeNull(bare):
		return machine.Attempt(func() *term.Term { return machine.OrDefault(bare, d[p], p.Constraint) }).Value
	case bare.Members() != nil:
		collection := bare.Members()
		members := slices.Clone(collection.Args())
		for i, member := range members {
			members[i] = d.fill(machine, p.memberAt(collection, i), member, member)
		}
		if !slices.Equal(members, collection.Args()) {
			return collection.Plain(members)
		}
	}
	return untouched
}
