package ops

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// lookup applies the function of that name. Only where the default is taken do
// its mark and its cases count.
func (m *Machine) lookup(args []*term.Term) *term.Term {
	key := m.ConvertTo(args[1], cty.String)
	return m.Split([]*term.Term{args[0], key}, func(operands []*term.Term) *term.Term {
		collection, key := operands[0], operands[1]
		m.needNonNull(collection)
		m.needNonNull(key)
		ty, members := collection.Type(), collection.Members()
		waiting := func() *term.Term {
			return call("lookup", anyValue, append([]*term.Term{collection, key}, args[2:]...)...)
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
		present := term.Not(IsNull(collection))
		found.Needs = slices.DeleteFunc(found.Needs, func(need *term.Term) bool { return term.Same(need, present) })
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
		return m.ConvertTo(fallback, ty.ElementType())
	}
	return m.splitOne(fallback, func(fallback *term.Term) *term.Term {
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
		return m.Attempt(func() *term.Term { return m.ConvertTo(value, ty) }).Failure == nil
	})
}
