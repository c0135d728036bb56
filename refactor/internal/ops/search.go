package ops

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// lookup applies the function of that name. Only where the default is taken do
// its mark and its cases count.
func (m *Machine) lookup(args []*term.Term) *term.Term {
	key := m.Convert(args[1], term.Constraint{Type: cty.String})
	return m.Split([]*term.Term{args[0], key}, func(operands []*term.Term) *term.Term {
		collection, key := operands[0], operands[1]
		m.needNonNull(collection)
		m.needNonNull(key)
		ty, members := collection.Type(), collection.Members()
		waiting := func() *term.Term {
			return term.Waiting(term.OpCall, "lookup", term.Result{}, append([]*term.Term{collection, key}, args[2:]...)...)
		}
		switch {
		case members != nil && !members.IsMapping(), !ty.IsMapType() && !ty.IsObjectType() && ty != cty.DynamicPseudoType:
			return m.Fail("the function lookup needs a map or an object")
		case key.Has(term.Sensitive): // it may be marked, and then so is the default
			return m.risk(waiting())
		case ty.HasDynamicTypes() && !isObject(collection) && !collection.Known():
			m.risk(waiting())
		}
		if len(args) == 2 {
			return m.Index(collection, key)
		}
		found := m.Attempt(func() *term.Term { return m.Index(collection, key) })
		nonNull := term.Not(IsNull(collection))
		found.Needs = slices.DeleteFunc(found.Needs, func(need *term.Term) bool { return term.Same(need, nonNull) })
		return term.If(found.Success(), found.Value, m.lookupDefault(collection, args[2]))
	})
}

// lookupDefault converts the default of lookup to the type of a map's elements.
func (m *Machine) lookupDefault(collection, fallback *term.Term) *term.Term {
	ty := collection.Type()
	switch {
	case isObject(collection):
		return fallback
	case collection.Exact() && !ty.HasDynamicTypes():
		return m.Convert(fallback, term.Constraint{Type: ty.ElementType()})
	}
	return m.split1(fallback, func(fallback *term.Term) *term.Term {
		cause := shareOf(typeOf(collection))
		members := fallback.Members()
		switch {
		case IsNull(fallback) == term.True, fallback.Type() == cty.Bool, fallback.Type() == cty.Number, m.isOnlyText(fallback),
			members != nil && len(members.Args()) == 0:
			return pending(fallback, cause)
		}
		// Unlike unification, this conversion can make a number of a string, and fill or drop attributes.
		return term.Symbol("default of lookup", term.Result{NonNull: fallback.NonNull()}, fallback, cause)
	})
}

// isOnlyText reports whether value is a string that is neither a number nor a bool.
func (m *Machine) isOnlyText(value *term.Term) bool {
	return value.Op() == term.OpString && !slices.ContainsFunc([]cty.Type{cty.Number, cty.Bool}, func(ty cty.Type) bool {
		return m.Attempt(func() *term.Term { return m.Convert(value, term.Constraint{Type: ty}) }).Failure == nil
	})
}

// search applies contains or index to a string and a known collection, in
// constant time after the first call. It returns nil for other arguments.
func (m *Machine) search(name string, collection, wanted *term.Term) *term.Term {
	if wanted.Op() != term.OpString || !collection.IsSequence() || !collection.Known() || collection.Has(term.Sensitive) ||
		len(collection.Args()) <= large || name == "index" && collection.Op() == term.OpSet {
		return nil
	}
	position, found := m.positionsIn(collection, collection.Args)[wanted.Digest()]
	switch {
	case name == "contains":
		return term.Bool(found)
	case found:
		return term.Int(position)
	}
	return m.Fail("the function index finds no such element")
}

// positionsIn returns where each of the terms that list gives for a collection first stands.
func (m *Machine) positionsIn(collection *term.Term, list func() []*term.Term) map[term.Digest]int {
	positions := m.positions[collection.Digest()]
	if positions == nil {
		m.Step(len(collection.Args()))
		positions = map[term.Digest]int{}
		for i, member := range slices.Backward(list()) {
			positions[member.Digest()] = i
		}
		m.positions[collection.Digest()] = positions
	}
	return positions
}

// distinct takes linear time where cty compares all pairs, or returns nil.
func (m *Machine) distinct(value *term.Term) *term.Term {
	if !value.Known() || !value.IsSequence() || value.Has(term.Sensitive) {
		return nil
	}
	list := m.Convert(value, term.Constraint{Type: conversions["tolist"]})
	if list.Op() != term.OpList {
		return nil
	}
	m.Step(list.Size())
	if !comparesByDigest(list) {
		m.stepPairs(len(list.Args()))
		return nil
	}
	seen := make(map[term.Digest]bool, len(list.Args()))
	return term.List(list.Type().ElementType(), slices.DeleteFunc(slices.Clone(list.Args()), func(member *term.Term) bool {
		repeated := seen[member.Digest()]
		seen[member.Digest()] = true
		return repeated
	}))
}

// comparesByDigest reports whether a constant equals no other of its type.
func comparesByDigest(t *term.Term) bool {
	return (t.Op() != term.OpNumber || t.Text() != "-0") && !isUntypedNull(t) && all(t.Args(), comparesByDigest)
}
