package ops

import (
	"maps"
	"slices"
	"strconv"

	"github.com/tfshift/tfshift/refactor/internal/funcs"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// shapeRule applies a function that needs the members of its arguments but not
// their values. It returns nil if there is no rule, or the rule does not apply.
func (m *Machine) shapeRule(name string, args []*term.Term) *term.Term {
	switch {
	case len(args) == 0:
	case name == "merge":
		return m.merge(args)
	case name == "concat":
		return m.concat(args)
	case name == "element" && len(args) == 2:
		return m.element(args[0].Members(), args[1])
	case (name == "contains" || name == "index") && len(args) == 2:
		return m.search(name, args[0], args[1])
	case name == "distinct" && len(args) == 1:
		return m.distinct(args[0])
	case name == "flatten" && len(args) == 1:
		return m.flatten(args[0])
	case name == "one" && len(args) == 1:
		return one(args[0])
	case name == "coalescelist" && !term.Tuple(args...).Has(term.Sensitive) && !all(args, (*term.Term).Known):
		return m.firstNonEmpty(args)
	case all(args, (*term.Term).Known):
	case name == "slice" && args[0].Members() == nil:
		return m.sliceUnknown(args)
	default:
		if positions, ok := rearranging[name]; ok {
			return m.rearrange(name, args, positions)
		}
	}
	return nil
}

func (m *Machine) merge(args []*term.Term) *term.Term {
	fields := map[string]*term.Term{}
	mixed := false
	for _, arg := range args {
		members := arg.Members()
		if members == nil || !members.IsMapping() {
			if !isUntypedNull(arg) {
				return nil
			}
			mixed = true
			continue
		}
		m.Step(len(members.Args()))
		maps.Copy(fields, members.Fields())
		mixed = mixed || arg.Op() == term.OpObject
	}
	merged := term.Object(fields)
	if ty, uniform := commonType(args); uniform && ty.IsMapType() {
		return term.Map(ty.ElementType(), merged.Keys(), merged.Args())
	}
	switch {
	case mixed:
		return merged
	case all(args, (*term.Term).Known):
		return nil
	}
	return like(merged, term.Waiting(term.OpCall, "merge", term.Result{}, args...))
}

func (m *Machine) concat(args []*term.Term) *term.Term {
	var elements []*term.Term
	for _, arg := range args {
		members := arg.Members()
		if members == nil || !members.IsSequence() || members.Op() == term.OpSet {
			return nil
		}
		if elements = append(elements, members.Args()...); len(elements) > MaxValueSize {
			Exceed("a value has more than %d members", MaxValueSize)
		}
	}
	m.Step(len(elements))
	if ty, uniform := commonType(args); uniform && ty.IsListType() {
		return term.List(ty.ElementType(), elements)
	}
	switch {
	case slices.ContainsFunc(args, isTuple):
		return term.Tuple(elements...)
	case all(args, (*term.Term).Known):
		return nil
	}
	return pendingMembers(term.Tuple(elements...), term.Waiting(term.OpCall, "concat", term.Result{}, args...))
}

func (m *Machine) element(members, index *term.Term) *term.Term {
	i, whole := index.Int()
	if members == nil || !whole || i < 0 || !members.IsSequence() || members.Op() == term.OpSet {
		return nil
	}
	if len(members.Args()) == 0 {
		return m.Fail("the function element cannot be used with an empty list")
	}
	return members.Args()[i%len(members.Args())]
}

func (m *Machine) flatten(value *term.Term) *term.Term {
	var flat []*term.Term
	var add func(*term.Term) bool
	add = func(t *term.Term) bool {
		m.Step(1)
		members := t.Members()
		switch ty := t.Type(); {
		case members != nil && members.IsSequence():
			return all(members.Args(), add)
		case members != nil, t.Op() == term.OpRef, t.Op() == term.OpData, ty.IsPrimitiveType(), ty.IsObjectType(), ty.IsMapType():
			flat = append(flat, t)
			return true
		}
		return false
	}
	if members := value.Members(); members == nil || !members.IsSequence() || !add(value) {
		return nil
	}
	return term.Tuple(flat...)
}

func one(value *term.Term) *term.Term {
	switch members := value.Members(); {
	case members == nil || !members.IsSequence():
	case len(members.Args()) == 1:
		return term.Mark(members.Args()[0], HoldsMark(value))
	case len(members.Args()) == 0 && value.Op() == term.OpLike:
		return pending(term.Null, shareOf(value))
	}
	return nil
}

func (m *Machine) firstNonEmpty(args []*term.Term) *term.Term {
	for _, arg := range args {
		members := arg.Members()
		if members == nil || !members.IsSequence() || members.Op() == term.OpSet {
			break
		}
		if len(members.Args()) > 0 {
			if !all(args, func(t *term.Term) bool { return isTuple(t) || t.Type().IsListType() }) {
				m.callUnknown("coalescelist", args) // fails unless the others are lists too
			}
			return arg
		}
	}
	return nil
}

// sliceUnknown knows how many elements a slice of an unknown list has.
func (m *Machine) sliceUnknown(args []*term.Term) *term.Term {
	if len(args) != 3 || args[0].Type().IsSetType() {
		return nil
	}
	start, startKnown := args[1].Int()
	end, endKnown := args[2].Int()
	if !startKnown || !endKnown || start < 0 || end < start || end-start > maxSpelledOut {
		return nil
	}
	elements := make([]*term.Term, 0, end-start)
	for i := start; i < end; i++ {
		elements = append(elements, m.Index(args[0], term.Int(i)))
	}
	whole := m.callUnknown("slice", args)
	if ty := args[0].Type(); ty.IsListType() && args[0].Exact() && !whole.Has(term.Failed) {
		return term.List(ty.ElementType(), elements)
	}
	return like(term.Tuple(elements...), whole)
}

// maxSpelledOut bounds the members that a rule makes up for an unknown
// collection, or copies from a waiting operation.
const maxSpelledOut = 1024

// rearranging holds the functions that only rearrange members, each with the
// position of the argument that holds them; -1 stands for all.
var rearranging = map[string]int{
	"chunklist": 0, "keys": 0, "reverse": 0, "slice": 0, "values": 0, "zipmap": 1, "setproduct": -1,
}

// rearrange swaps members for tokens, lets cty call the function, and swaps them back.
func (m *Machine) rearrange(name string, args []*term.Term, position int) *term.Term {
	var originals []*term.Term
	tokenised := slices.Clone(args)
	plain := name != "chunklist" && name != "setproduct"
	for i, arg := range args {
		if position >= 0 && i != position {
			continue
		}
		members := arg.Members()
		if members == nil || members.Op() == term.OpSet {
			return nil
		}
		plain = plain && (arg.Op() == term.OpTuple || arg.Op() == term.OpObject)
		tokenised[i] = members.Plain(mapTerms(members.Args(), func(member *term.Term) *term.Term {
			originals = append(originals, member)
			return term.String(strconv.Itoa(len(originals) - 1))
		}))
	}
	f, _ := funcs.Lookup(name)
	if !all(tokenised, (*term.Term).Known) {
		return nil
	}
	result := m.apply(name, f, tokenised)
	if result.Members() == nil {
		return result
	}
	whole := term.Waiting(term.OpCall, name, term.Result{}, args...)
	if name != "keys" {
		result = restore(result, originals, whole, name == "chunklist" || name == "setproduct")
	}
	if plain {
		return result
	}
	if ty := resultType(name, f, args); all(args, (*term.Term).Exact) && !ty.HasDynamicTypes() && name != "setproduct" && name != "chunklist" {
		return m.Convert(result, term.Constraint{Type: ty})
	}
	return like(result, m.risk(whole))
}

// restore swaps tokens back. In nested results the function may have converted the members.
func restore(result *term.Term, originals []*term.Term, whole *term.Term, nested bool) *term.Term {
	original := func(token *term.Term) *term.Term {
		i, _ := strconv.Atoi(token.Text())
		return originals[i]
	}
	return result.Plain(mapTerms(result.Args(), func(member *term.Term) *term.Term {
		if !nested {
			return original(member)
		}
		return pendingMembers(member.Plain(mapTerms(member.Args(), original)), shareOf(whole, member))
	}))
}
