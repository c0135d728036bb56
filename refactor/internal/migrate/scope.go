package migrate

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/eval"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/provider"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

type scope func(hclsyntax.Expression) *term.Term

func valueOf(outcome ops.Outcome) *term.Term {
	if outcome.Failure != nil {
		return term.Failure(outcome.Value.Type())
	}
	return outcome.Value
}

// looseScope evaluates expressions with an unknown for each reference, except to the given locals.
type looseScope struct {
	evaluator *eval.Evaluator
	locals    hclsyntax.Attributes
	visiting  []string
}

func newLooseScope(providers *provider.Table, locals hclsyntax.Attributes) scope {
	s := &looseScope{locals: locals}
	s.evaluator = &eval.Evaluator{Machine: ops.NewMachine(providers), Scope: s, Functions: map[string]eval.Function{}}
	return func(expr hclsyntax.Expression) *term.Term {
		if value := valueOf(s.evaluator.Evaluate(expr)); !value.Has(term.Failed) {
			return value
		}
		s.forgetFunctions(expr)
		return valueOf(s.evaluator.Evaluate(expr))
	}
}

// forgetFunctions makes an unknown of each call that fails by itself, as one that reads a file does here.
func (s *looseScope) forgetFunctions(expr hclsyntax.Expression) {
	var calls []*hclsyntax.FunctionCallExpr
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok {
			calls = append(calls, call)
		}
		return nil
	})
	for _, call := range slices.Backward(calls) {
		if valueOf(s.evaluator.Evaluate(call)).Has(term.Failed) {
			s.evaluator.Functions[call.Name] = func(args []*term.Term) *term.Term { return term.Symbol(call.Name+"()", term.Result{}, args...) }
		}
	}
}

func (s *looseScope) Resolve(reference hcl.Traversal) (*term.Term, int) {
	name, steps := refs.Parse(reference)
	if local := s.locals[name.Name]; name.Kind == refs.Local && local != nil && !slices.Contains(s.visiting, name.Name) {
		s.visiting = append(s.visiting, name.Name)
		value := valueOf(s.evaluator.Evaluate(local.Expr))
		s.visiting = s.visiting[:len(s.visiting)-1]
		if !value.Has(term.Failed) {
			return value, steps
		}
	}
	return term.Symbol(name.String(), term.Result{}), steps
}

// values returns what an expression is in each of some scopes.
func values(scopes []scope, expr hclsyntax.Expression) []*term.Term {
	terms := make([]*term.Term, len(scopes))
	for i, evaluate := range scopes {
		terms[i] = evaluate(expr)
	}
	return terms
}
