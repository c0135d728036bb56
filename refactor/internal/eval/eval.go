// Package eval turns HCL expressions into terms.
//
// It walks the syntax itself and leaves each operation to package ops, so an
// expression over constants has the value that hcl gives it, and one over
// symbols becomes a term that stands for that value. It reads files through
// [Files] and runs nothing.
package eval

import (
	"fmt"
	"math"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Scope gives values to the names that expressions refer to.
type Scope interface {
	// Resolve returns the value of the first steps of a reference, and how
	// many steps that took. It reports an undeclared name with Machine.Fail.
	Resolve(reference hcl.Traversal) (value *term.Term, steps int)
}

// Values is a scope of plain names.
type Values struct {
	Machine *ops.Machine
	Names   map[string]*term.Term
}

// Resolve implements [Scope].
func (v Values) Resolve(reference hcl.Traversal) (*term.Term, int) {
	if value := v.Names[reference.RootName()]; value != nil {
		return value, 1
	}
	return v.Machine.Fail("there is no variable named %q", reference.RootName()), 1
}

// Function is a function that a scope adds to the engine's, or replaces one of them with.
type Function func(args []*term.Term) *term.Term

// Evaluator evaluates expressions in one scope. It belongs to one goroutine.
type Evaluator struct {
	Machine   *ops.Machine
	Scope     Scope
	Files     Files
	Functions map[string]Function

	frame
	// invariant holds the values of expressions that read no binding, so that
	// element(x[*].id, count.index) computes its splat once.
	invariant map[hclsyntax.Expression]ops.Outcome
	templates map[string]parsedTemplate // by their text
	nesting   int                       // of templates that render templates
}

// frame is the state of one call of [Evaluator.Evaluate].
type frame struct {
	bindings []Binding
	lowest   int // the outermost binding read so far
	depth    int // of loops over unknown collections
	trying   int // the enclosing calls of try and can
}

// Binding is a name that is in scope for part of an expression or block, such as each.
type Binding struct {
	Name  string
	Value *term.Term
	// item identifies the element of a splat, which has no name.
	item *hclsyntax.AnonSymbolExpr
}

// Evaluate returns the value of expr and whether it may fail. A [Scope] may
// call it while it resolves a name.
func (e *Evaluator) Evaluate(expr hclsyntax.Expression, bindings ...Binding) ops.Outcome {
	return e.enter(bindings, func() *term.Term { return e.value(expr) })
}

func (e *Evaluator) enter(bindings []Binding, evaluate func() *term.Term) ops.Outcome {
	outer := e.frame
	e.frame = frame{bindings: slices.Clip(bindings), lowest: math.MaxInt}
	outcome := e.Machine.Attempt(evaluate)
	e.frame = outer
	return outcome
}

// with evaluates with more names in scope; unknown says that they range over an unknown collection.
func (e *Evaluator) with(unknown bool, evaluate func(), bindings ...Binding) {
	count, depth := len(e.bindings), e.depth
	e.bindings = append(e.bindings, bindings...)
	if unknown {
		e.depth++
	}
	evaluate()
	e.bindings, e.depth = e.bindings[:count], depth
}

func (e *Evaluator) bound(name string, item *hclsyntax.AnonSymbolExpr) *term.Term {
	for i := len(e.bindings) - 1; i >= 0; i-- {
		if binding := e.bindings[i]; binding.Name == name && binding.item == item {
			e.lowest = min(e.lowest, i)
			return binding.Value
		}
	}
	return nil
}

func (e *Evaluator) attempt(expr hclsyntax.Expression) ops.Outcome {
	return e.Machine.Attempt(func() *term.Term { return e.value(expr) })
}

func (e *Evaluator) value(expr hclsyntax.Expression) *term.Term {
	e.Machine.Step(1)
	switch expr := expr.(type) {
	case *config.Constant:
		return e.Machine.Constant(expr.Shared)
	case *hclsyntax.FunctionCallExpr, *hclsyntax.ForExpr, *hclsyntax.SplatExpr, *hclsyntax.TupleConsExpr,
		*hclsyntax.ObjectConsExpr, *hclsyntax.ConditionalExpr, *hclsyntax.TemplateExpr,
		*hclsyntax.ObjectConsKeyExpr, *hclsyntax.LiteralValueExpr:
		if len(e.bindings) > 0 {
			return e.remembered(expr)
		}
	}
	return e.located(expr)
}

// remembered evaluates an expression only once if it reads none of the bindings.
func (e *Evaluator) remembered(expr hclsyntax.Expression) *term.Term {
	outcome, done := e.invariant[expr]
	if done {
		return e.Machine.Commit(term.True, outcome)
	}
	lowest := e.lowest
	e.lowest = math.MaxInt
	outcome = e.Machine.Attempt(func() *term.Term { return e.located(expr) })
	if e.lowest >= len(e.bindings) {
		outcome = outcome.Condensed()
		if e.invariant == nil {
			e.invariant = map[hclsyntax.Expression]ops.Outcome{}
		}
		e.invariant[expr] = outcome
	}
	e.lowest = min(e.lowest, lowest)
	return e.Machine.Commit(term.True, outcome)
}

// located evaluates an expression, and gives its position to a failure or a limit.
func (e *Evaluator) located(expr hclsyntax.Expression) *term.Term {
	value := e.dispatch(expr)
	e.Machine.Locate(expr)
	if value.Size() > ops.MaxValueSize {
		panic(&ops.LimitError{Message: fmt.Sprintf("a value has more than %d members", ops.MaxValueSize), Range: expr.Range()})
	}
	return value
}

func (e *Evaluator) values(exprs []hclsyntax.Expression) []*term.Term {
	values := make([]*term.Term, len(exprs))
	for i, expr := range exprs {
		values[i] = e.value(expr)
	}
	return values
}
