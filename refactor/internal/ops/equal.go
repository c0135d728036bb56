package ops

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Equal returns a == b.
func (m *Machine) Equal(a, b *term.Term) *term.Term {
	return typed(cty.Bool, m.Split([]*term.Term{a, b}, func(operands []*term.Term) *term.Term {
		a, b := operands[0], operands[1]
		if a.Known() {
			a, b = b, a
		}
		m.Step(min(a.Size(), b.Size()))
		return term.Mark(equal(a, b), a.HoldsMark() || b.HoldsMark())
	}))
}

// equal compares two values of which, if only one is constant, it is b.
func equal(a, b *term.Term) *term.Term {
	switch {
	case IsNull(b) == term.True:
		return IsNull(a)
	case IsNull(a) == term.True:
		return IsNull(b)
	case a.Op() == term.OpString && b.Op() == term.OpString:
		return term.Bool(a.Text() == b.Text())
	case a.Known() && b.Known():
		if result, _ := a.Value().Equals(b.Value()).Unmark(); result.IsKnown() {
			return term.Bool(result.True())
		}
	case term.Same(a, b) && !a.Has(term.Volatile|term.Failed) && a.Type().IsPrimitiveType():
		return term.True
	case b.IsPrimitive() && a.Exact() && a.Type() != b.Type(), b.IsPrimitive() && a.Members() != nil:
		return term.False
	case b.Op() == term.OpBool && a.Type() == cty.Bool && a.NonNull():
		return term.If(b, a, term.Not(a))
	case b.Op() == term.OpString && a.Op() == term.OpTemplate && b.Text() == "" && slices.ContainsFunc(a.Args(), (*term.Term).Known):
		return term.False
	}
	return term.Waiting(term.OpEqual, "", term.Condition, a, b)
}

// IsNull returns the condition that a value is null.
func IsNull(value *term.Term) *term.Term {
	switch op := value.Op(); {
	case value.NonNull():
		return term.False
	case op == term.OpNull:
		return term.True
	case op == term.OpSensitive, op == term.OpConvert, op == term.OpUnify:
		return IsNull(value.Operand())
	case isSmallChoice(value):
		condition, then, otherwise := value.Choice()
		if term.Same(condition, IsNull(otherwise)) { // x == null ? default : x
			return term.And(condition, IsNull(then))
		}
		return mapCases(value, IsNull)
	}
	return term.Waiting(term.OpEqual, "", term.Condition, value, term.Null)
}

// isTrue returns the condition that a bool is true, and not false or null.
func isTrue(value *term.Term) *term.Term {
	switch {
	case value.Op() == term.OpNull:
		return term.False
	case value.NonNull():
		return value
	}
	return term.Waiting(term.OpEqual, "", term.Condition, value, term.True)
}
