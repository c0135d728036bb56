package ops

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// arithmetic holds the operators on numbers, by the name of their waiting call.
var arithmetic = map[string]function.Function{
	"+": stdlib.AddFunc, "-": stdlib.SubtractFunc, "*": stdlib.MultiplyFunc,
	"/": stdlib.DivideFunc, "%": stdlib.ModuloFunc, "<": stdlib.LessThanFunc, "negate": stdlib.NegateFunc,
}

// Arithmetic applies "+", "-", "*", "/", "%", "<" or "negate".
func (m *Machine) Arithmetic(operator string, operands ...*term.Term) *term.Term {
	result := aNumber
	if operator == "<" {
		result = term.Condition
	}
	numbers := mapTerms(operands, func(t *term.Term) *term.Term { return m.ConvertTo(t, cty.Number) })
	return typed(result.Type, m.Split(numbers, func(numbers []*term.Term) *term.Term {
		if all(numbers, (*term.Term).Known) {
			return m.apply(operator, arithmetic[operator], numbers)
		}
		for _, number := range numbers {
			m.needNonNull(number)
		}
		if known := compareLength(operator, numbers); known != nil {
			return known
		}
		if (operator == "*" || operator == "+") && numbers[0].Known() {
			numbers = []*term.Term{numbers[1], numbers[0]}
		}
		waiting := call(operator, result, numbers...)
		if operator == "/" || operator == "%" {
			return m.risk(waiting)
		}
		return waiting
	}))
}

// compareLength gives the spellings of "is empty" one form, or returns nil.
func compareLength(operator string, numbers []*term.Term) *term.Term {
	switch {
	case operator != "<":
	case numbers[0].Text() == "0" && numbers[0].Known() && numbers[1].IsCall("length"):
		return term.Not(equal(numbers[1], numbers[0]))
	case numbers[1].Text() == "1" && numbers[1].Known() && numbers[0].IsCall("length"):
		return equal(numbers[0], term.Int(0))
	}
	return nil
}
