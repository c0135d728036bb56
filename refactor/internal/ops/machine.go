// Package ops carries out the language's operations on terms.
//
// Where the operands are constants, cty computes the result, so its semantics
// stay the engine's. Otherwise an operation keeps as much shape as is certain
// and leaves the rest waiting. It never guesses: a rule that could give another
// value, type or mark than the engine's is not applied.
package ops

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/provider"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Limits on the evaluation of one module tree.
const (
	MaxSteps     = 50_000_000
	MaxValueSize = 4_000_000 // in the units of term.Term.Size
	MaxTextBytes = 64 << 20
)

// Machine carries out operations and records whether they may fail.
// It belongs to one goroutine.
type Machine struct {
	// Stop, once closed, ends an evaluation as a limit does.
	Stop <-chan struct{}

	providers *provider.Table
	needs     []*term.Term
	failure   *Failure
	steps     int
	constants map[*cty.Value]*term.Term
	calls     map[term.Digest]*term.Term          // results on large constants
	positions map[term.Digest]map[term.Digest]int // of the members of large constants
	unified   map[[2]*term.Term]Outcome           // large results of conditionals
}

// Failure is an error that the engine would certainly report.
type Failure struct {
	Message string // never holds a value
	Range   hcl.Range
}

// Outcome is the result of [Machine.Attempt].
type Outcome struct {
	Value *term.Term
	// Needs are the conditions under which the evaluation succeeds.
	Needs   []*term.Term
	Failure *Failure
}

// LimitError says that an evaluation went past a stated limit. A machine
// panics with it, and [CatchLimit] turns that into an error.
type LimitError struct {
	Message string
	Range   hcl.Range
}

func (e *LimitError) Error() string { return e.Message }

// CatchLimit passes the [LimitError] of a panic to caught. It must be deferred.
func CatchLimit(caught func(*LimitError)) {
	if recovered := recover(); recovered != nil {
		limit, ok := recovered.(*LimitError)
		if !ok {
			panic(recovered)
		}
		caught(limit)
	}
}

// Exceed stops the evaluation at a limit.
func Exceed(format string, limit int) {
	panic(&LimitError{Message: fmt.Sprintf(format, limit)})
}

// NewMachine returns a machine that takes the types of attributes from providers.
func NewMachine(providers *provider.Table) *Machine {
	return &Machine{
		providers: providers, constants: map[*cty.Value]*term.Term{}, calls: map[term.Digest]*term.Term{},
		positions: map[term.Digest]map[term.Digest]int{}, unified: map[[2]*term.Term]Outcome{},
	}
}

// Constant returns the one term for a value that many expressions share.
func (m *Machine) Constant(value *cty.Value) *term.Term {
	constant := m.constants[value]
	if constant == nil {
		constant = term.FromValue(*value)
		m.constants[value] = constant
	}
	return constant
}

// Step counts work against [MaxSteps].
func (m *Machine) Step(n int) {
	const between = 1 << 14 // looks at Stop
	before := m.steps
	if m.steps += n; m.steps > MaxSteps {
		Exceed("evaluation takes more than %d steps", MaxSteps)
	}
	if before/between != m.steps/between {
		select {
		case <-m.Stop:
			panic(&LimitError{Message: "evaluation was interrupted"})
		default:
		}
	}
}

// stepPairs counts the work of comparing all pairs of n things.
func (m *Machine) stepPairs(n int) { m.Step(n * n / 8) }

// remember returns the constant that compute gave for key, if it has given one.
func (m *Machine) remember(key term.Digest, compute func() *term.Term) *term.Term {
	result := m.calls[key]
	if result == nil {
		if result = compute(); result.Known() {
			m.calls[key] = result
		}
	}
	return result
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

// Need records a condition without which the evaluation fails.
func (m *Machine) Need(condition *term.Term, otherwise string) {
	switch condition {
	case term.True:
	case term.False:
		m.Fail("%s", otherwise)
	default:
		m.needs = append(m.needs, condition)
	}
}

// risk records that computing t may fail, and returns t.
func (m *Machine) risk(t *term.Term) *term.Term {
	m.needs = append(m.needs, Succeeds(t))
	return t
}

// Succeeds returns the condition that the outermost operation of t has a result.
func Succeeds(t *term.Term) *term.Term { return term.Symbol(can, term.Condition, t) }

const can = "can(...)"

// Attempt runs evaluate and returns its effects instead of recording them.
func (m *Machine) Attempt(evaluate func() *term.Term) Outcome {
	needs, failure := m.needs, m.failure
	m.needs, m.failure = nil, nil
	value := evaluate()
	outcome := Outcome{value, m.needs, m.failure}
	m.needs, m.failure = needs, failure
	return outcome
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

// Commit records the effects of an attempt that happens where guard holds.
func (m *Machine) Commit(guard *term.Term, outcome Outcome) *term.Term {
	switch {
	case guard == term.True:
		m.needs = append(m.needs, outcome.Needs...)
		if m.failure == nil {
			m.failure = outcome.Failure
		}
	case guard != term.False && (outcome.Failure != nil || len(outcome.Needs) > 0):
		m.Need(term.Or(term.Not(guard), outcome.Success()), "")
	}
	return outcome.Value
}

// maxCases bounds how many cases an operation is split into.
const maxCases = 8

// Split applies an operation to its operands. It moves the marks on their top
// level to the result, and where an operand is a choice it works out each case.
func (m *Machine) Split(operands []*term.Term, apply func([]*term.Term) *term.Term) *term.Term {
	bare, marked, cases := operands, false, 1
	for i, operand := range operands {
		if operand.Op() == term.OpSensitive {
			if !marked {
				bare, marked = append([]*term.Term(nil), operands...), true
			}
			bare[i] = operand.Args()[0]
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

func isSmallChoice(t *term.Term) bool {
	return t.Op() == term.OpIf && countCases(t, maxCases) <= maxCases
}

func countCases(t *term.Term, budget int) int {
	if t.Op() != term.OpIf || budget <= 0 {
		return 1
	}
	then := countCases(t.Args()[1], budget-1)
	return then + countCases(t.Args()[2], budget-then)
}

func (m *Machine) byCase(operands []*term.Term, apply func([]*term.Term) *term.Term) *term.Term {
	var condition *term.Term
	then, otherwise := make([]*term.Term, len(operands)), make([]*term.Term, len(operands))
	for i, operand := range operands {
		then[i], otherwise[i] = operand, operand
		if operand.Op() == term.OpIf && (condition == nil || term.Same(condition, operand.Args()[0])) {
			condition, then[i], otherwise[i] = operand.Args()[0], operand.Args()[1], operand.Args()[2]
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

// split1 is [Machine.Split] for one operand.
func (m *Machine) split1(operand *term.Term, apply func(*term.Term) *term.Term) *term.Term {
	if op := operand.Op(); op != term.OpIf && op != term.OpSensitive && op != term.OpFailure {
		return apply(operand)
	}
	return m.Split([]*term.Term{operand}, func(operands []*term.Term) *term.Term { return apply(operands[0]) })
}

func mapTerms(terms []*term.Term, f func(*term.Term) *term.Term) []*term.Term {
	mapped := make([]*term.Term, len(terms))
	for i, t := range terms {
		mapped[i] = f(t)
	}
	return mapped
}

func all(terms []*term.Term, holds func(*term.Term) bool) bool {
	for _, t := range terms {
		if !holds(t) {
			return false
		}
	}
	return true
}
