package ops

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Test converts a value to a condition. Null fails.
func (m *Machine) Test(value *term.Term) *term.Term {
	return m.splitOne(m.ConvertTo(value, cty.Bool), func(value *term.Term) *term.Term {
		m.needNonNull(value)
		if IsNull(value) == term.True {
			return term.Failure(cty.Bool)
		}
		return isTrue(value)
	})
}

// Not returns !value.
func (m *Machine) Not(value *term.Term) *term.Term {
	return typed(cty.Bool, m.splitOne(m.Test(value), term.Not))
}

// Logical returns a || b if decisive is true, and a && b if it is false. One
// operand that decides the result hides an error in the other, as in hcl.
func (m *Machine) Logical(decisive bool, a, b Branch) *term.Term {
	left, right := m.side(decisive, a), m.side(decisive, b)
	both := term.And(left.succeeds, right.succeeds)
	if decisive && both != term.False { // null || false fails, though null && true does not
		both = term.And(both, term.Not(IsNull(a.Value)), term.Not(IsNull(b.Value)))
	}
	success := term.Or(both, term.Or(term.And(left.succeeds, left.decides), term.And(right.succeeds, right.decides)))
	if success == term.False {
		m.Commit(term.True, a.Outcome)
		m.Commit(term.True, b.Outcome)
		m.Fail("the operands of && and || must be bools")
		return term.Failure(cty.Bool)
	}
	m.Need(success)
	result := term.Or(left.decides, right.decides)
	if !decisive {
		result = term.Not(result)
	}
	return term.Mark(result, left.marked || right.marked)
}

// side holds the conditions under which an operand of && or || has a value, and decides the result.
type side struct {
	succeeds, decides *term.Term
	marked            bool
}

func (m *Machine) side(decisive bool, operand Branch) side {
	success := operand.Success()
	converted := m.Where(success, func() *term.Term { return m.ConvertTo(operand.Value, cty.Bool) })
	if operand.Outline != "" && (operand.Outline != Scalar || operand.Value.Type() != cty.Bool) { // hcl converts what is left of it
		m.Need(term.Or(success, Succeeds(term.Symbol(unlessFails, anyValue, typeOf(operand.Value), term.String(operand.Outline)))))
	}
	bare, marked := converted.Unmarked()
	if operand.Failure != nil || bare.Op() == term.OpFailure {
		return side{term.False, term.False, marked}
	}
	decides, markedWithin := m.splitOne(bare, isTrue).Unmarked()
	if !decisive {
		decides = term.Not(decides)
	}
	return side{success, decides, marked || markedWithin}
}
