package ops

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// symbolRule gives a call with unknown arguments a form that its other
// spellings share, or that shows its length. It returns nil if there is none.
func (m *Machine) symbolRule(name string, args []*term.Term) *term.Term {
	switch {
	case name == "format" && args[0].Op() == term.OpString:
		return m.format(args[0].Text(), args[1:])
	case name == "formatlist" && args[0].Op() == term.OpString:
		return m.formatList(args)
	case name == "join" && len(args) == 2:
		return m.join(args[0], args[1])
	case name == "coalesce":
		return m.coalesce(args)
	case name == "compact" && len(args) == 1:
		return m.compact(args[0])
	case name == "contains" && len(args) == 2:
		return m.contains(args[0], args[1])
	case name == "cidrsubnets" && len(args) > 1:
		return m.ofLength(m.callUnknown(name, args), len(args)-1)
	case (name == "basename" || name == "dirname") && len(args) == 1 && args[0].Op() == term.OpTemplate && !args[0].Has(term.Sensitive):
		return m.splitPath(name, args[0].Args())
	case name == "jsonencode" && len(args) == 1:
		return m.callUnknown(name, []*term.Term{asJSON(args[0])})
	}
	return nil
}

// coalesce becomes a chain of choices where the type of its result is known.
func (m *Machine) coalesce(args []*term.Term) *term.Term {
	candidates := slices.DeleteFunc(slices.Clone(args), isUntypedNull)
	if len(args) > large || anySensitive(args) {
		return nil
	}
	ty := cty.NilType
	if all(args, (*term.Term).Exact) {
		types := make([]cty.Type, len(args))
		for i, arg := range args {
			m.stepPairs(arg.Size())
			types[i] = arg.Type()
		}
		ty, _ = convert.UnifyUnsafe(types)
		converts := func(t *term.Term) bool { return t.Type().Equals(ty) || convert.GetConversion(t.Type(), ty) != nil }
		if ty != cty.NilType && !all(candidates, converts) {
			return nil
		}
	}
	if ty == cty.NilType || ty.HasDynamicTypes() {
		if first := candidates[0]; first.Op() == term.OpString && first.Text() != "" {
			m.callUnknown("coalesce", args) // fails unless the others can be strings too
			return first
		}
		return nil
	}
	var result *term.Term
	exhausted := term.True
	for _, candidate := range slices.Backward(candidates) {
		candidate = m.ConvertTo(candidate, ty)
		skipped := IsNull(candidate)
		if ty == cty.String {
			skipped = term.Or(skipped, m.Equal(candidate, term.String("")))
		}
		result, exhausted = term.If(skipped, cmp.Or(result, candidate), candidate), term.And(exhausted, skipped)
	}
	m.Require(term.Not(exhausted), "the function coalesce has no argument that is not empty")
	return result
}

// compact is settled where each string is known to be empty or not.
func (m *Machine) compact(value *term.Term) *term.Term {
	members, listed := sequenceMembers(value)
	if !listed || value.Has(term.Sensitive) {
		return nil
	}
	var kept []*term.Term
	for _, member := range members {
		if IsNull(member) == term.True {
			continue
		}
		if member.Type() != cty.String {
			return nil
		}
		switch term.Or(IsNull(member), m.Equal(member, term.String(""))) {
		case term.False:
			kept = append(kept, member)
		case term.True:
		default:
			return nil
		}
	}
	return term.List(cty.String, kept)
}

// contains becomes a chain of comparisons with a few members.
func (m *Machine) contains(list, wanted *term.Term) *term.Term {
	const few = 16
	members := list.Members()
	if members == nil || !members.IsSequence() || len(members.Args()) > few || members.Has(term.Sensitive) || !wanted.Type().IsPrimitiveType() {
		return nil
	}
	// Only some releases can look for null.
	search := call("contains", term.Condition, members, wanted)
	m.Need(term.Or(term.Not(IsNull(wanted)), Succeeds(search)))
	found := term.False
	for _, member := range members.Args() {
		same, marked := m.Equal(member, wanted).Unmarked()
		if marked || same.Op() == term.OpFailure {
			return nil
		}
		found = term.Or(found, same)
	}
	return found
}

// ofLength spells out the elements of an unknown list of strings.
func (m *Machine) ofLength(list *term.Term, length int) *term.Term {
	if list.Has(term.Failed) {
		return list
	}
	elements := make([]*term.Term, length)
	for i := range elements {
		elements[i] = term.Waiting(term.OpIndex, "", aString, list, term.Int(i))
	}
	m.Step(length)
	return term.List(cty.String, elements)
}

// asJSON drops the distinctions that JSON does not have.
func asJSON(value *term.Term) *term.Term {
	switch members := value.Members(); {
	case members != nil:
		return members.Plain(mapTerms(members.Args(), asJSON))
	case IsNull(value) == term.True && !value.Has(term.Sensitive):
		return term.Null
	}
	return value
}
