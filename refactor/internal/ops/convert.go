package ops

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Convert applies a type constraint and its defaults, as a variable does.
func (m *Machine) Convert(value *term.Term, to term.Constraint) *term.Term {
	if to.Type == cty.DynamicPseudoType || to.Type.IsPrimitiveType() && value.IsPrimitive() && value.Type() == to.Type {
		return value
	}
	return m.splitOne(value, func(value *term.Term) *term.Term {
		if value.Known() && value.Size() > large {
			return m.remember(term.Converted(value, to).Digest(), func() *term.Term { return m.convert(value, to) })
		}
		return m.convert(value, to)
	})
}

// ConvertTo is [Machine.Convert] for a type without defaults.
func (m *Machine) ConvertTo(value *term.Term, ty cty.Type) *term.Term {
	return m.Convert(value, term.Constraint{Type: ty})
}

func (m *Machine) convert(value *term.Term, to term.Constraint) *term.Term {
	m.Step(1)
	if members := value.Members(); members != nil {
		m.Step(len(members.Args()))
		// Even with no members, a list or map has a type for them, which must suit.
		if len(members.Args()) == 0 && !isEmptyLiteral(value) && suitsCollection(members, to.Type) {
			switch {
			case value.Known():
				return m.convertKnown(value, to)
			case to.Type.HasDynamicTypes():
				return like(members, term.Converted(value, to))
			}
			m.risk(term.Converted(value, to))
		}
		if converted := m.convertMembers(members, to); converted != nil {
			return converted
		}
	}
	if value.Known() {
		return m.convertKnown(value, to)
	}
	return m.convertUnknown(value, to)
}

func (m *Machine) convertKnown(value *term.Term, to term.Constraint) *term.Term {
	if value.Op() == term.OpNumber && to.Type == cty.String {
		if _, whole := value.Int(); whole {
			return term.String(value.Text())
		}
		if exponent := value.Value().AsBigFloat().MantExp(nil); exponent > maxDigitBits || exponent < -maxDigitBits {
			Exceed("a number has more than %d binary digits", maxDigitBits)
		}
	}
	m.Step(ctySteps * value.Size())
	if to.Type.HasDynamicTypes() {
		m.stepPairs(len(value.Args()))
	}
	given := value.Value()
	if to.Defaults != nil {
		given = to.Defaults.Apply(given)
	}
	converted, err := convert.Convert(given, to.Type)
	switch {
	case err != nil:
		return m.mismatch(to)
	case !converted.IsWhollyKnown():
		return term.Converted(value, to)
	}
	return term.FromValue(converted)
}

// maxDigitBits bounds the numbers that are written out as strings.
const maxDigitBits = 1 << 16

func (m *Machine) mismatch(to term.Constraint) *term.Term {
	return m.Fail("the value cannot be converted to %s", to.Type.FriendlyNameForConstraint())
}

func (m *Machine) convertUnknown(value *term.Term, to term.Constraint) *term.Term {
	from := value.Type()
	switch {
	case IsNull(value) == term.True && !to.Type.HasDynamicTypes():
		m.risk(term.Converted(value, to))
		return term.NullOf(to.Type.WithoutOptionalAttributesDeep())
	case alreadyConverted(value, to):
		return value
	case value.Op() == term.OpUnify && to.Type == cty.String:
		m.risk(term.Converted(value, to))
		return m.Convert(value.Operand(), to)
	case value.Exact() && to.Type.IsCollectionType() && to.Type.ElementType() == cty.DynamicPseudoType && from.IsCollectionType():
		return m.ConvertTo(value, withElement(to.Type, from.ElementType()))
	case value.Exact() && convert.GetConversionUnsafe(from, to.Type) == nil:
		return m.mismatch(to)
	case value.Op() == term.OpFor && formOf(value) != Grouped && !to.Type.HasDynamicTypes() && keepsKind(value, to.Type):
		return m.convertLoop(value, to)
	}
	converted := term.Converted(value, to)
	if value.Exact() && convert.GetConversion(from, to.Type) != nil {
		return converted
	}
	return m.risk(converted)
}

// convertLoop converts a waiting loop to a list or map, member by member.
func (m *Machine) convertLoop(value *term.Term, to term.Constraint) *term.Term {
	loop := value.Loop()
	member := m.Attempt(func() *term.Term { return m.Convert(loop.Value, elementConstraint(to)) })
	if member.Success() != term.True {
		m.risk(term.Converted(value, to))
	}
	if member.Failure != nil {
		return term.Converted(value, to)
	}
	loop.Value = member.Value
	converted, plain := loop.Term(value.Text()), to.Type.WithoutOptionalAttributesDeep()
	if source := copied(converted); source != nil && source.Type().Equals(plain) {
		return source
	}
	return term.Converted(converted, term.Constraint{Type: plain})
}

// alreadyConverted reports whether converting an unknown value would change nothing.
func alreadyConverted(value *term.Term, to term.Constraint) bool {
	if op := value.Op(); op == term.OpInput || op == term.OpConvert {
		if term.Same(term.Converted(term.Null, value.Constraint()), term.Converted(term.Null, to)) {
			return true
		}
	}
	return to.Defaults == nil && value.Exact() && value.Type().Equals(to.Type.WithoutOptionalAttributesDeep())
}

func withElement(collection, element cty.Type) cty.Type {
	switch {
	case collection.IsListType():
		return cty.List(element)
	case collection.IsSetType():
		return cty.Set(element)
	}
	return cty.Map(element)
}
