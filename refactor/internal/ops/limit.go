package ops

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"
)

// Limits on the evaluation of one module tree.
const (
	MaxSteps     = 50_000_000
	MaxValueSize = 4_000_000 // in the units of term.Term.Size
	maxTextBytes = 64 << 20
)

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
func Exceed(format string, args ...any) {
	panic(&LimitError{Message: fmt.Sprintf(format, args...)})
}

// Step counts work against [MaxSteps].
func (m *Machine) Step(n int) {
	const between = 1 << 14 // looks at Stop
	before := m.steps
	m.steps += n
	if m.steps > MaxSteps {
		Exceed("evaluation takes more than %d steps", MaxSteps)
	}
	if before/between != m.steps/between {
		select {
		case <-m.Stop:
			Exceed("evaluation was interrupted")
		default:
		}
	}
}

// Steps returns the work that has been counted against [MaxSteps].
func (m *Machine) Steps() int { return m.steps }

// stepPairs counts the work of comparing all pairs of n things.
func (m *Machine) stepPairs(n int) { m.Step(n * n / 8) }

// ctySteps is the work of passing one member to or from cty, in steps.
const ctySteps = 8

// large is the number of members above which cty's unification, which takes
// quadratic time, is avoided or counted.
const large = 32

// maxSpelledOut bounds the members that a rule makes up for an unknown
// collection, or copies from a waiting operation.
const maxSpelledOut = 1024
