package ops

import (
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Branch is an operand whose failure may be overlooked: a result of a
// conditional, or a side of && or ||.
type Branch struct {
	Outcome
	// Outline is equal for expressions that leave hcl the same type when they
	// fail, and empty for those that leave it none.
	Outline string
}

// Parts of outlines.
const (
	Scalar = "scalar" // a template or an operator
	Loose  = "loose " // what follows may leave a type that its value never has
)

// Conditional returns condition ? then : otherwise.
//
// HCL converts the result to a type that suits both branches, so that
// `true ? 1 : x.id` is "1". Where the other branch's type is not known, the
// result keeps its shape and carries the pending conversion.
func (m *Machine) Conditional(condition *term.Term, then, otherwise Branch) *term.Term {
	condition, marked := m.Test(condition).Unmarked()
	if condition.Op() == term.OpFailure {
		return term.Failure(sharedType(then, otherwise))
	}
	take := func(guard *term.Term, own, other Branch) *term.Term {
		if guard == term.False {
			return nil
		}
		value, _ := m.Commit(guard, own.Outcome).Unmarked()
		if value.Op() == term.OpFailure {
			return term.Failure(sharedType(own, other))
		}
		value = m.Where(guard, func() *term.Term { return m.unifyBranch(value, other, guard) })
		if sensitive := markedWhere(other.Value); sensitive != term.False {
			return term.If(sensitive, term.Mark(value, true), value)
		}
		return term.Mark(value, own.Value.Op() == term.OpSensitive)
	}
	return term.Mark(term.If(condition, take(condition, then, otherwise), take(term.Not(condition), otherwise, then)), marked)
}

// sharedType is the type that hcl gives a conditional that fails, or cty.NilType.
func sharedType(then, otherwise Branch) cty.Type {
	a, b := then.Value, otherwise.Value
	switch {
	case a.Op() == term.OpFailure && isUntyped(a), b.Op() == term.OpFailure && isUntyped(b):
		return cty.DynamicPseudoType
	case !a.Exact() || !b.Exact() || max(a.Size(), b.Size()) > large || len(then.Needs)+len(otherwise.Needs) > 0:
		return cty.NilType
	case isUntyped(a):
		return b.Type()
	case isUntyped(b):
		return a.Type()
	}
	ty, _ := convert.UnifyUnsafe([]cty.Type{a.Type(), b.Type()})
	return ty
}

// unifyBranch converts the value of the branch that is taken where guard holds.
// If the other branch fails, hcl may see a part of its type, or none.
func (m *Machine) unifyBranch(value *term.Term, other Branch, guard *term.Term) *term.Term {
	theirs, _ := other.Value.Unmarked()
	if other.Failure == nil && len(other.Needs) == 0 {
		return m.unify(value, theirs)
	}
	success := other.Success()
	switch {
	case other.Outline == "" && term.And(guard, success) == term.False:
		return value
	case other.Failure != nil && len(other.Needs) == 0 && !theirs.Has(term.Branches):
		return m.unify(value, theirs)
	}
	// What needs no conversion to suit a type needs none to suit a part of it.
	if value.Type().IsPrimitiveType() || !strings.Contains(other.Outline, Loose) {
		plain := m.Attempt(func() *term.Term { return m.unify(value, theirs) })
		if plain.Success() == term.True && term.Same(plain.Value, value) {
			return value
		}
	}
	m.Step(theirs.Size())
	return m.unify(value, term.Symbol(unlessFails, anyValue, typeOf(theirs), success, term.String(other.Outline)))
}
