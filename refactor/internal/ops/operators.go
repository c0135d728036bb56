package ops

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// IsNull returns the condition that a value is null.
func IsNull(value *term.Term) *term.Term {
	args := value.Args()
	switch op := value.Op(); {
	case value.NonNull():
		return term.False
	case op == term.OpNull:
		return term.True
	case op == term.OpSensitive, op == term.OpConvert, op == term.OpUnify:
		return IsNull(args[0])
	case isSmallChoice(value):
		if term.Same(args[0], IsNull(args[2])) { // x == null ? default : x
			return term.And(args[0], IsNull(args[1]))
		}
		return term.If(args[0], IsNull(args[1]), IsNull(args[2]))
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

// Equal returns a == b.
func (m *Machine) Equal(a, b *term.Term) *term.Term {
	return typed(cty.Bool, m.Split([]*term.Term{a, b}, func(operands []*term.Term) *term.Term {
		a, b := operands[0], operands[1]
		if a.Known() {
			a, b = b, a
		}
		m.Step(min(a.Size(), b.Size()))
		return term.Mark(equal(a, b), HoldsMark(a) || HoldsMark(b))
	}))
}

// HoldsMark reports whether a member of a value, at any depth, is certainly marked.
func HoldsMark(t *term.Term) bool {
	return t.Has(term.Sensitive) && (t.Op() == term.OpSensitive || t.Members() != nil && slices.ContainsFunc(t.Members().Args(), HoldsMark))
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
	case b.Op() == term.OpString && a.Op() == term.OpTemplate && b.Text() == "" && !all(a.Args(), isSymbolic):
		return term.False
	}
	return term.Waiting(term.OpEqual, "", term.Condition, a, b)
}

func isSymbolic(t *term.Term) bool { return !t.Known() }

// Logical returns a || b if decisive is true, and a && b if it is false. One
// operand that decides the result hides an error in the other, as in hcl.
func (m *Machine) Logical(decisive bool, a, b Branch) *term.Term {
	failed := term.Failure(cty.Bool)
	operand := func(o Branch) (decides, sound *term.Term, marked bool) {
		converted := m.Attempt(func() *term.Term { return m.Convert(o.Value, term.Constraint{Type: cty.Bool}) })
		m.Commit(o.Success(), converted)
		if o.Outline != "" && (o.Outline != Scalar || o.Value.Type() != cty.Bool) { // hcl converts what is left of it
			m.Need(term.Or(o.Success(), Succeeds(term.Symbol(unlessFails, term.Result{}, typeOf(o.Value), term.String(o.Outline)))), "")
		}
		bare, marked := converted.Value.Unmarked()
		if o.Failure != nil || bare.Op() == term.OpFailure {
			return term.False, term.False, marked
		}
		truth := m.split1(bare, isTrue)
		truth, nested := truth.Unmarked()
		sound = o.Success()
		if decisive {
			return truth, sound, marked || nested
		}
		return term.Not(truth), sound, marked || nested
	}
	aDecides, aSound, aMarked := operand(a)
	bDecides, bSound, bMarked := operand(b)
	both := term.And(aSound, bSound)
	if decisive && both != term.False { // null || false fails, though null && true does not
		both = term.And(both, term.Not(IsNull(a.Value)), term.Not(IsNull(b.Value)))
	}
	success := term.Or(both, term.Or(term.And(aSound, aDecides), term.And(bSound, bDecides)))
	if success == term.False {
		m.Commit(term.True, a.Outcome)
		m.Commit(term.True, b.Outcome)
		m.Fail("the operands of && and || must be bools")
		return failed
	}
	m.Need(success, "")
	decided := term.Or(aDecides, bDecides)
	if !decisive {
		decided = term.Not(decided)
	}
	return term.Mark(decided, aMarked || bMarked)
}

// Not returns !value.
func (m *Machine) Not(value *term.Term) *term.Term {
	return typed(cty.Bool, m.split1(m.Test(value), term.Not))
}

// arithmetic holds the operators on numbers, by the name of their waiting call.
var arithmetic = map[string]function.Function{
	"+": stdlib.AddFunc, "-": stdlib.SubtractFunc, "*": stdlib.MultiplyFunc,
	"/": stdlib.DivideFunc, "%": stdlib.ModuloFunc, "<": stdlib.LessThanFunc, "negate": stdlib.NegateFunc,
}

// Arithmetic applies "+", "-", "*", "/", "%", "<" or "negate".
func (m *Machine) Arithmetic(operator string, operands ...*term.Term) *term.Term {
	result := term.Result{Type: cty.Number, NonNull: true}
	if operator == "<" {
		result = term.Condition
	}
	numbers := mapTerms(operands, func(t *term.Term) *term.Term { return m.Convert(t, term.Constraint{Type: cty.Number}) })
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
		if operator == "*" || operator == "+" {
			if numbers[0].Known() {
				numbers = []*term.Term{numbers[1], numbers[0]}
			}
		}
		waiting := term.Waiting(term.OpCall, operator, result, numbers...)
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

// typed gives a failure the type that hcl gives it.
func typed(ty cty.Type, result *term.Term) *term.Term {
	if bare, _ := result.Unmarked(); bare.Op() == term.OpFailure {
		return term.Failure(ty)
	}
	return result
}

// Template joins values as strings.
func (m *Machine) Template(parts []*term.Term) *term.Term {
	texts := mapTerms(parts, func(t *term.Term) *term.Term { return m.Convert(t, term.Constraint{Type: cty.String}) })
	return typed(cty.String, m.Split(texts, m.concatenate))
}

func (m *Machine) concatenate(texts []*term.Term) *term.Term {
	var parts []*term.Term
	var literal strings.Builder
	flush := func() {
		if literal.Len() > 0 {
			parts = append(parts, term.String(literal.String()))
			literal.Reset()
		}
	}
	for _, text := range texts {
		if IsNull(text) == term.True {
			return m.Fail("a template cannot include null")
		}
		m.needNonNull(text)
		pieces := []*term.Term{text}
		if text.Op() == term.OpTemplate && len(text.Args()) <= maxSpelledOut {
			pieces = text.Args()
		}
		m.Step(len(pieces))
		for _, piece := range pieces {
			if piece.Op() != term.OpString {
				flush()
				parts = append(parts, piece)
			} else if literal.WriteString(piece.Text()); literal.Len() > MaxTextBytes {
				Exceed("a string is longer than %d bytes", MaxTextBytes)
			}
		}
	}
	flush()
	switch len(parts) {
	case 0:
		return term.String("")
	case 1:
		return parts[0]
	}
	return term.Waiting(term.OpTemplate, "", term.Result{Type: cty.String, NonNull: true}, parts...)
}
