package ops

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Outcome is the result of [Machine.Attempt].
type Outcome struct {
	Value *term.Term
	// Needs are the conditions under which the evaluation succeeds.
	Needs   []*term.Term
	Failure *Failure
	// Partial holds the first few of the errors that are certain for some inputs. Needs rule them out too.
	Partial []Partial
}

// Partial is an error that the engine would certainly report where a condition holds.
type Partial struct {
	Where   *term.Term
	Message string
}

const maxPartial = 4

// Failure is an error that the engine would certainly report.
type Failure struct {
	Message string // never holds a value
	Range   hcl.Range
}

// Success returns the condition under which the attempt succeeds.
func (o Outcome) Success() *term.Term {
	if o.Failure != nil {
		return term.False
	}
	return term.And(o.Needs...)
}

// Condensed returns the outcome with at most one need, so that it is cheap to commit many times.
func (o Outcome) Condensed() Outcome {
	if len(o.Needs) > 1 {
		o.Needs = []*term.Term{term.And(o.Needs...)}
	}
	return o
}

// Attempt runs evaluate and returns its effects instead of recording them.
func (m *Machine) Attempt(evaluate func() *term.Term) Outcome {
	needs, failure, partial := m.needs, m.failure, m.partial
	m.needs, m.failure, m.partial = nil, nil, nil
	value := evaluate()
	outcome := Outcome{value, m.needs, m.failure, m.partial}
	m.needs, m.failure, m.partial = needs, failure, partial
	return outcome
}

// Commit records the effects of an attempt that happens where guard holds.
func (m *Machine) Commit(guard *term.Term, outcome Outcome) *term.Term {
	switch {
	case guard == term.True:
		m.needs = append(m.needs, outcome.Needs...)
		if m.failure == nil {
			m.failure = outcome.Failure
		}
	case guard != term.False && (outcome.Failure != nil || len(outcome.Needs) > 0):
		m.Need(term.Or(term.Not(guard), outcome.Success()))
		if outcome.Failure != nil {
			m.failWhere(guard, outcome.Failure.Message)
		}
	}
	for _, partial := range outcome.Partial {
		m.failWhere(term.And(guard, partial.Where), partial.Message)
	}
	return outcome.Value
}

func (m *Machine) failWhere(condition *term.Term, message string) {
	if condition != term.False && len(m.partial) < maxPartial {
		m.partial = append(m.partial, Partial{condition, message})
	}
}

// Where runs an evaluation that happens only where guard holds.
func (m *Machine) Where(guard *term.Term, evaluate func() *term.Term) *term.Term {
	return m.Commit(guard, m.Attempt(evaluate))
}

// Fail records a certain error and returns the stand-in for its result.
func (m *Machine) Fail(format string, args ...any) *term.Term {
	if m.failure == nil {
		m.failure = &Failure{Message: fmt.Sprintf(format, args...)}
	}
	return term.Failure(cty.DynamicPseudoType)
}

// Locate gives a position to a failure that has none yet.
func (m *Machine) Locate(expr interface{ Range() hcl.Range }) {
	if m.failure != nil && m.failure.Range.Filename == "" {
		m.failure.Range = expr.Range()
	}
}

// Require records a condition without which the evaluation fails, and why.
func (m *Machine) Require(condition *term.Term, otherwise string) {
	switch condition {
	case term.True:
	case term.False:
		m.Fail("%s", otherwise)
	default:
		m.needs = append(m.needs, condition)
	}
}

// Need is [Machine.Require] for a condition that is not expected to be false for all inputs.
func (m *Machine) Need(condition *term.Term) {
	m.Require(condition, "the expression fails for every input")
}

// needNonNull records that the evaluation fails where a value is null.
func (m *Machine) needNonNull(value *term.Term) {
	m.Require(term.Not(IsNull(value)), "the value must not be null")
}

// risk records that computing t may fail, and returns t.
func (m *Machine) risk(t *term.Term) *term.Term {
	m.needs = append(m.needs, Succeeds(t))
	return t
}

// Succeeds returns the condition that the outermost operation of t has a result.
func Succeeds(t *term.Term) *term.Term { return term.Symbol(can, term.Condition, t) }

const can = "can(...)"

// typed gives a failure the type that hcl gives it.
func typed(ty cty.Type, result *term.Term) *term.Term {
	if bare, _ := result.Unmarked(); bare.Op() == term.OpFailure {
		return term.Failure(ty)
	}
	return result
}

// untypedFailure gives a failure the type that hcl gives a failed call.
func untypedFailure(result *term.Term) *term.Term { return typed(cty.DynamicPseudoType, result) }
