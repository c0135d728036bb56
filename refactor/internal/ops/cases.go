package ops

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// maxCases bounds how many cases an operation is split into.
const maxCases = 8

// Split applies an operation to its operands. It moves the marks on their top
// level to the result, and where an operand is a choice it works out each case.
func (m *Machine) Split(operands []*term.Term, apply func([]*term.Term) *term.Term) *term.Term {
	bare, marked, cases := operands, false, 1
	for i, operand := range operands {
		if operand.Op() == term.OpSensitive {
			if !marked {
				bare, marked = slices.Clone(operands), true
			}
			bare[i] = operand.Operand()
		}
		if bare[i].Op() == term.OpFailure {
			return term.Failure(cty.DynamicPseudoType)
		}
		cases = min(cases*countCases(bare[i], maxCases), maxCases+1)
	}
	if cases == 1 || cases > maxCases {
		return term.Mark(apply(bare), marked)
	}
	return term.Mark(m.byCase(bare, apply), marked)
}

// splitOne is [Machine.Split] for one operand.
func (m *Machine) splitOne(operand *term.Term, apply func(*term.Term) *term.Term) *term.Term {
	if op := operand.Op(); op != term.OpIf && op != term.OpSensitive && op != term.OpFailure {
		return apply(operand)
	}
	return m.Split([]*term.Term{operand}, func(operands []*term.Term) *term.Term { return apply(operands[0]) })
}

// byCase splits on the condition of the first operand that is a choice.
func (m *Machine) byCase(operands []*term.Term, apply func([]*term.Term) *term.Term) *term.Term {
	var condition *term.Term
	then, otherwise := make([]*term.Term, len(operands)), make([]*term.Term, len(operands))
	for i, operand := range operands {
		then[i], otherwise[i] = operand, operand
		if operand.Op() == term.OpIf && (condition == nil || term.Same(condition, operand.Args()[0])) {
			condition, then[i], otherwise[i] = operand.Choice()
		}
	}
	a := m.Attempt(func() *term.Term { return m.Split(then, apply) })
	b := m.Attempt(func() *term.Term { return m.Split(otherwise, apply) })
	if a.Failure != nil && b.Failure != nil {
		return m.Commit(term.True, a)
	}
	m.Commit(condition, a)
	m.Commit(term.Not(condition), b)
	switch {
	case a.Failure != nil: // the value counts only where evaluation succeeds
		return b.Value
	case b.Failure != nil:
		return a.Value
	}
	return term.If(condition, a.Value, b.Value)
}

func isSmallChoice(t *term.Term) bool {
	return t.Op() == term.OpIf && countCases(t, maxCases) <= maxCases
}

func countCases(t *term.Term, budget int) int {
	if t.Op() != term.OpIf || budget <= 0 {
		return 1
	}
	_, then, otherwise := t.Choice()
	cases := countCases(then, budget-1)
	return cases + countCases(otherwise, budget-cases)
}

// mapCases applies f to both cases of a choice.
func mapCases(choice *term.Term, f func(*term.Term) *term.Term) *term.Term {
	condition, then, otherwise := choice.Choice()
	return term.If(condition, f(then), f(otherwise))
}
