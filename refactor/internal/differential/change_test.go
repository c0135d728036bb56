package differential

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

// refactors change a group's shape or spelling, and leave its objects as they are.
var refactors = []struct {
	name  string
	apply func(dice, *design, *group)
}{
	{"rename", func(d dice, _ *design, g *group) { g.shape.name = g.newName(d) }},
	{"re-key", func(d dice, _ *design, g *group) {
		g.shape.repeat, g.shape.rich = (g.shape.repeat+1+repeat(d.IntN(int(repeats)-1)))%repeats, d.oneIn(2)
	}},
	{"extract", func(d dice, _ *design, g *group) { g.shape.inner = pick(d, "this", "main", "item") }},
	{"inline", func(_ dice, _ *design, g *group) { g.shape.home, g.shape.inner = nil, "" }},
	{"rehome", func(d dice, _ *design, g *group) { g.shape.home = pick(d, homes[2:]...) }},
	{"wrap", func(d dice, p *design, g *group) {
		wrapper, home := pick(d, "app", "platform"), g.shape.home
		for _, other := range p.groups {
			if slices.Equal(other.shape.home, home) {
				other.shape.home = append([]string{wrapper}, home...)
			}
		}
	}},
	{"respell", func(d dice, _ *design, g *group) {
		for _, f := range g.fields {
			f.spelling = d.Uint64()
		}
	}},
}

// refactor applies a few refactors, and returns their names.
func (p *design) refactor(d dice) (names []string) {
	for range 1 + d.IntN(4) {
		chosen := pick(d, refactors...)
		chosen.apply(d, p, pick(d, p.groups...))
		names = append(names, chosen.name)
	}
	return names
}

// site is where a real change is made.
type site struct {
	dice
	*design
	group *group
	field *field
}

// changes are real, though the engine may find that one makes no difference.
// Each reports whether it could be made at the site.
var changes = []struct {
	name  string
	apply func(site) bool
}{
	{"value", func(s site) bool { return s.edit(otherValue, s.oneIn(2)) }},
	{"value", func(s site) bool { return s.edit(otherValue, true) }},
	{"type", func(s site) bool { return s.edit(otherType, true) }},
	{"order", func(s site) bool { return s.edit(otherOrder, true) }},
	{"map key", func(s site) bool { return s.edit(otherKey, true) }},
	{"formula", func(s site) bool {
		if s.field.formula != nil {
			s.field.formula = pick(s.dice, formulas...)
		}
		return s.field.formula != nil
	}},
	{"sensitivity", func(s site) bool { s.field.sensitive = !s.field.sensitive; return true }},
	{"rewiring", func(s site) bool {
		// Twins have no identity but their consumers, so those cannot be crossed.
		target := s.field.target
		s.field.crossed = target != nil && !target.twins && target.roster == s.group.roster && len(target.roster.members) > 1
		return s.field.crossed
	}},
	{"member order", func(s site) bool { slices.Reverse(s.group.roster.members); return len(s.group.roster.members) > 1 }},
	{"leaver", func(s site) bool {
		members := &s.group.roster.members
		if len(*members) == 1 {
			return false
		}
		i := s.IntN(len(*members))
		*members = slices.Delete(*members, i, i+1)
		return true
	}},
	{"joiner", func(s site) bool {
		members := &s.group.roster.members
		*members = slices.Insert(*members, s.IntN(len(*members)+1), s.outsider())
		return true
	}},
	{"leaver and joiner", func(s site) bool {
		s.group.roster.members[s.IntN(len(s.group.roster.members))] = s.outsider()
		return true
	}},
	{"swapped names", func(s site) bool {
		other := pick(s.dice, s.groups...)
		s.group.shape.name, other.shape.name = other.shape.name, s.group.shape.name
		return other != s.group
	}},
	{"provider", func(s site) bool {
		was := s.group.resourceType
		s.group.resourceType = pick(s.dice, s.types...)
		return s.group.resourceType != was
	}},
}

// change makes one real change, and returns its name.
func (p *design) change(d dice) string {
	for {
		chosen := pick(d, changes...)
		for range 10 {
			g := pick(d, p.groups...)
			if !g.twins && chosen.apply(site{d, p, g, pick(d, g.fields...)}) {
				return chosen.name
			}
		}
	}
}

func (s site) outsider() string {
	return pick(s.dice, slices.DeleteFunc(slices.Clone(people), func(name string) bool { return slices.Contains(s.group.roster.members, name) })...)
}

// edit changes the field's value for all members, or for the first.
func (s site) edit(other func(cty.Value) cty.Value, all bool) (changed bool) {
	for member, value := range s.field.values {
		if all || member == "" || member == s.group.roster.members[0] {
			s.field.values[member] = other(value)
			changed = changed || !s.field.values[member].RawEquals(value)
		}
	}
	return changed
}

func otherValue(v cty.Value) cty.Value {
	changed, _ := cty.Transform(v, func(_ cty.Path, leaf cty.Value) (cty.Value, error) {
		switch leaf.Type() {
		case cty.String:
			return cty.StringVal(leaf.AsString() + "2"), nil
		case cty.Number:
			return leaf.Add(cty.NumberIntVal(1)), nil
		case cty.Bool:
			return leaf.Not(), nil
		}
		return leaf, nil
	})
	return changed
}

func otherType(v cty.Value) cty.Value {
	switch ty := v.Type(); {
	case ty == cty.Number, ty == cty.Bool:
		return cty.StringVal(plain(v))
	case ty.IsTupleType(), ty.IsSetType():
		return cty.ListVal(v.AsValueSlice())
	case ty.IsListType():
		return cty.TupleVal(v.AsValueSlice())
	case ty.IsMapType():
		return cty.ObjectVal(v.AsValueMap())
	}
	return v
}

func otherOrder(v cty.Value) cty.Value {
	if !v.Type().IsListType() && !v.Type().IsTupleType() {
		return v
	}
	elements := v.AsValueSlice()
	slices.Reverse(elements)
	if v.Type().IsListType() {
		return cty.ListVal(elements)
	}
	return cty.TupleVal(elements)
}

func otherKey(v cty.Value) cty.Value {
	if !v.Type().IsMapType() && !v.Type().IsObjectType() {
		return v
	}
	entries := v.AsValueMap()
	first := slices.Min(slices.Collect(maps.Keys(entries)))
	entries[first+"s"] = entries[first]
	delete(entries, first)
	if v.Type().IsMapType() {
		return cty.MapVal(entries)
	}
	return cty.ObjectVal(entries)
}
