package ops

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// shapeRule applies a function that needs the members of its arguments but not
// their values. It returns nil if there is no rule, or the rule does not apply.
func (m *Machine) shapeRule(name string, args []*term.Term) *term.Term {
	if len(args) == 0 {
		return nil
	}
	switch {
	case name == "merge":
		return m.merge(args)
	case name == "concat":
		return m.concat(args)
	case name == "element" && len(args) == 2:
		return m.element(args[0], args[1])
	case (name == "contains" || name == "index") && len(args) == 2:
		return m.search(name, args[0], args[1])
	case name == "distinct" && len(args) == 1:
		return m.distinct(args[0])
	case name == "flatten" && len(args) == 1:
		return m.flatten(args[0])
	case name == "one" && len(args) == 1:
		return one(args[0])
	case all(args, (*term.Term).Known): // cty does the rest as well as a rule could
		return nil
	case name == "coalescelist" && !anySensitive(args):
		return m.firstNonEmpty(args)
	case name == "slice" && args[0].Members() == nil:
		return m.sliceUnknown(args)
	}
	if position, ok := rearranging[name]; ok {
		return m.rearrange(name, args, position)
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
	return like(merged, call("merge", anyValue, args...))
}

func (m *Machine) concat(args []*term.Term) *term.Term {
	var elements []*term.Term
	for _, arg := range args {
		members, listed := orderedMembers(arg)
		if !listed {
			return nil
		}
		elements = append(elements, members...)
		if len(elements) > MaxValueSize {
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
	return pendingMembers(term.Tuple(elements...), call("concat", anyValue, args...))
}

func (m *Machine) element(list, index *term.Term) *term.Term {
	members, listed := orderedMembers(list)
	i, whole := index.Int()
	switch {
	case list.Members() == nil && !list.Known():
		return m.elementOfUnknown(list, index)
	case !listed || !whole || i < 0:
		return nil
	case len(members) == 0:
		return m.Fail("the function element cannot be used with an empty list")
	}
	return members[i%len(members)]
}

// elementOfUnknown is list[index] where the index cannot wrap around: it is 0,
// or counts the instances of a block that has one for each element.
func (m *Machine) elementOfUnknown(list, index *term.Term) *term.Term {
	isList := isTuple(list) || list.Type().IsListType()
	if !isList && (list.Type() != cty.DynamicPseudoType || isObject(list)) || list.Has(term.Sensitive) {
		return nil
	}
	if count := m.counts[index]; !term.Same(index, term.Int(0)) && (count == nil || !m.hasLength(list, count)) {
		return nil
	}
	if !isList {
		m.callUnknown("element", []*term.Term{list, index}) // fails for a map, which could take the index as a key
	}
	return m.Index(list, index)
}

func (m *Machine) hasLength(list, count *term.Term) bool {
	return term.Same(Domain(list), indexesBelow(count)) || term.Same(m.Attempt(func() *term.Term { return m.length(list) }).Value, count)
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
		case members != nil, isInstance(t), ty.IsPrimitiveType(), ty.IsObjectType(), ty.IsMapType():
			flat = append(flat, t)
			return true
		}
		return false
	}
	if _, listed := sequenceMembers(value); !listed || !add(value) {
		return nil
	}
	return term.Tuple(flat...)
}

func one(value *term.Term) *term.Term {
	switch members, listed := sequenceMembers(value); {
	case len(members) == 1:
		return term.Mark(members[0], value.HoldsMark())
	case listed && len(members) == 0 && value.Op() == term.OpLike:
		return pending(term.Null, shareOf(value))
	}
	return nil
}

// firstNonEmpty is coalescelist.
func (m *Machine) firstNonEmpty(args []*term.Term) *term.Term {
	for _, arg := range args {
		members, listed := orderedMembers(arg)
		if !listed {
			break
		}
		if len(members) > 0 {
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
