package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

func (e *Evaluator) loop(expr *hclsyntax.ForExpr) *term.Term {
	loop := ops.Loop{Form: ops.Sequence, Depth: e.depth, UsesKey: expr.KeyVar != ""}
	switch {
	case expr.Group:
		loop.Form = ops.Grouped
	case expr.KeyExpr != nil:
		loop.Form = ops.Keyed
	}
	loop.Body = func(key, value *term.Term, unknown bool) (entry ops.Entry) {
		e.with(unknown, func() { entry = e.entry(expr) }, Binding{Name: expr.KeyVar, Value: key}, Binding{Name: expr.ValVar, Value: value})
		return entry
	}
	collection := e.value(expr.CollExpr)
	if members := collection.Members(); expr.CondExpr != nil && (members == nil || len(members.Args()) == 0) {
		e.checkFilter(expr)
	}
	return e.Machine.For(collection, loop)
}

// checkFilter records that a filter may fail whatever the member is, since hcl
// evaluates it once even for an empty collection.
func (e *Evaluator) checkFilter(expr *hclsyntax.ForExpr) {
	member := term.Symbol("any member", term.Result{}, term.Int(e.depth))
	var outcome ops.Outcome
	e.with(true, func() {
		outcome = e.Machine.Attempt(func() *term.Term { return e.Machine.Test(e.value(expr.CondExpr)) })
	}, Binding{Name: expr.KeyVar, Value: member}, Binding{Name: expr.ValVar, Value: member})
	needs := slices.Clone(term.Conjuncts(term.And(outcome.Needs...)))
	outcome.Needs = slices.DeleteFunc(needs, func(need *term.Term) bool {
		return term.Contains(need, term.Symbolic, func(t *term.Term) bool { return t == member })
	})
	if success := outcome.Success(); success != term.True {
		// hcl checks less where an operand is unknown, so this failure is not certain.
		e.Machine.Need(term.Or(success, ops.Succeeds(term.Symbol("filter", term.Result{}, success))))
	}
}

// entry evaluates the body of a for expression for the member that is bound.
func (e *Evaluator) entry(expr *hclsyntax.ForExpr) ops.Entry {
	entry := ops.Entry{Guard: term.True}
	if expr.CondExpr != nil {
		entry.Guard = e.Machine.Test(e.value(expr.CondExpr))
	}
	if guard, _ := entry.Guard.Unmarked(); guard != term.False && guard.Op() != term.OpFailure {
		entry.Value = e.Machine.Where(guard, func() *term.Term {
			if expr.KeyExpr != nil {
				entry.Key = e.value(expr.KeyExpr)
			}
			return e.value(expr.ValExpr)
		})
	}
	return entry
}

func (e *Evaluator) splat(expr *hclsyntax.SplatExpr) *term.Term {
	return e.Machine.Splat(e.value(expr.Source), e.depth, func(element *term.Term, unknown bool) (result *term.Term) {
		e.with(unknown, func() { result = e.value(expr.Each) }, Binding{Value: element, item: expr.Item})
		return result
	})
}
