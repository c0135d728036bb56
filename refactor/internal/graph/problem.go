package graph

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Problem is an error in a configuration that loads.
type Problem struct {
	Message string
	Range   hcl.Range
	// Certain is false if the error arises only for some inputs.
	Certain bool
}

// Compare orders problems as they stand in the source.
func (p Problem) Compare(other Problem) int {
	return cmp.Or(
		cmp.Compare(p.Range.Filename, other.Range.Filename), cmp.Compare(p.Range.Start.Byte, other.Range.Start.Byte),
		cmp.Compare(p.Message, other.Message), cmp.Compare(p.Range.End.Byte, other.Range.End.Byte),
	)
}

// Failing is a resource or module call whose arguments, or else whose count or
// for_each, are in error.
type Failing struct {
	Addr  addr.Instance
	Block *hclsyntax.Block
	File  *config.File
	// Unexpanded says that it has no instances.
	Unexpanded bool
}

// Missing is a call of a local module that is not there.
type Missing struct {
	// Folder is the outermost one that is absent or empty, such as a git
	// submodule that is not checked out.
	Folder string
	Error  *hcl.Diagnostic
}

// settle records an outcome's failure as a problem of the given member, and returns its value.
func (m *Module) settle(in member, at hcl.Range, compute func() ops.Outcome) *term.Term {
	outer := m.builder.at
	m.builder.at = at
	outcome := compute()
	m.builder.at = outer
	if failure := outcome.Failure; failure != nil {
		m.report(in, cmp.Or(failure.Range, at), failure.Message)
	}
	return m.builder.given(in.guard, outcome.Value)
}

// report records a problem, which is certain if the member is there for all inputs.
func (m *Module) report(in member, at hcl.Range, message string) {
	m.builder.problems[Problem{message, at, in.guard == term.True && len(in.families) == 0}] = true
}

// check reports the conditions of a named block that are certainly false, or in error.
func (m *Module) check(in member, conditions []hclsyntax.Expression, format, name string) {
	for _, condition := range conditions {
		outcome := m.Evaluate(condition, withSelf(in.bindings)...)
		if outcome.Failure != nil {
			m.report(in, cmp.Or(outcome.Failure.Range, condition.Range()), outcome.Failure.Message)
		} else if value, _ := outcome.Value.Unmarked(); value == term.False {
			m.report(in, condition.Range(), fmt.Sprintf(format, name))
		}
	}
}

// noteFailure records a block whose arguments or repetition are in error for all inputs.
func (m *Module) noteFailure(address addr.Instance, block *hclsyntax.Block, unexpanded bool, args []*term.Term) {
	if m.self.guard == term.True && (unexpanded || slices.ContainsFunc(args, (*term.Term).HoldsFailure)) {
		m.builder.Failing = append(m.builder.Failing, Failing{address, block, m.Source.Config.File(block.Range().Filename), unexpanded})
	}
}

// evaluateNamed evaluates a local or an output, and notes if some inputs make it fail.
// The argument of a resource needs no such note, since there an edit shows as a difference.
func (m *Module) evaluateNamed(expr hclsyntax.Expression) *term.Term {
	return m.settle(m.plain(), expr.Range(), func() ops.Outcome {
		outcome := m.Evaluate(expr)
		for _, partial := range outcome.Partial {
			if outcome.Failure == nil && canHold(term.And(m.self.guard, partial.Where)) {
				m.builder.partial[Problem{Message: partial.Message, Range: expr.Range()}] = true
				break
			}
		}
		return outcome
	})
}

// canHold reports whether a condition is plainly true for some inputs: it is made
// of tests that read nothing but inputs, and of which no two read the same one.
func canHold(condition *term.Term) bool {
	if condition == term.False || condition.Has(term.Refers|term.Reads|term.Failed) || condition.Tangled() {
		return false
	}
	readers := map[string]*term.Term{}
	return !slices.ContainsFunc(term.Conjuncts(condition), func(test *term.Term) bool {
		return term.Contains(test, term.Symbolic, func(t *term.Term) bool {
			if t.Op() != term.OpInput {
				return t.Op() == term.OpSymbol
			}
			variable := VariableOf(t)
			readers[variable] = cmp.Or(readers[variable], test)
			return readers[variable] != test
		})
	})
}
