package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

func (e *Evaluator) reference(traversal hcl.Traversal) *term.Term {
	if value := e.bound(traversal.RootName(), nil); value != nil {
		return e.traverse(value, traversal[1:], false)
	}
	value, steps := e.Scope.Resolve(traversal)
	root := traversal.RootName()
	return e.traverse(value, traversal[steps:], steps > 1 && root != "var" && root != "local" && root != "module")
}

// traverse follows attributes and keys. If declared is true, the engine has
// checked the first attribute against a resource's schema.
func (e *Evaluator) traverse(value *term.Term, steps hcl.Traversal, declared bool) *term.Term {
	for _, step := range steps {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			if declared {
				value, declared = e.Machine.DeclaredAttribute(value, step.Name), false
			} else {
				value = e.Machine.Attribute(value, step.Name)
			}
		case hcl.TraverseIndex:
			value = e.Machine.Index(value, term.FromValue(step.Key))
		}
	}
	return value
}

func (e *Evaluator) template(expr *hclsyntax.TemplateExpr) *term.Term {
	parts := e.values(expr.Parts)
	if len(parts) == 1 && parts[0].Op() == term.OpString {
		return parts[0]
	}
	return e.Machine.Template(parts)
}

func (e *Evaluator) splat(expr *hclsyntax.SplatExpr) *term.Term {
	return e.Machine.Splat(e.value(expr.Source), e.depth, func(element *term.Term, unknown bool) (result *term.Term) {
		e.with(unknown, func() { result = e.value(expr.Each) }, Binding{Value: element, item: expr.Item})
		return result
	})
}

func (e *Evaluator) object(expr *hclsyntax.ObjectConsExpr) *term.Term {
	entries := make([]ops.Entry, len(expr.Items))
	for i, item := range expr.Items {
		entries[i] = ops.Entry{Guard: term.True, Key: e.value(item.KeyExpr), Value: e.value(item.ValueExpr)}
	}
	return e.Machine.Collect(ops.Literal, entries)
}

func (e *Evaluator) objectKey(expr *hclsyntax.ObjectConsKeyExpr) *term.Term {
	if !expr.ForceNonLiteral {
		if name := hcl.ExprAsKeyword(expr.Wrapped); name != "" {
			return term.String(name)
		}
		if _, dotted := expr.Wrapped.(*hclsyntax.ScopeTraversalExpr); dotted {
			return e.Machine.Fail("a reference that is used as a key needs parentheses")
		}
	}
	return e.value(expr.Wrapped)
}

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
	outcome.Needs = slices.DeleteFunc(slices.Clone(term.Conjuncts(term.And(outcome.Needs...))), func(need *term.Term) (mentions bool) {
		term.Walk(need, term.Symbolic, func(t *term.Term) bool {
			mentions = mentions || t == member
			return !mentions
		})
		return mentions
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
		entry.Value = e.Machine.Commit(guard, e.Machine.Attempt(func() *term.Term {
			if expr.KeyExpr != nil {
				entry.Key = e.value(expr.KeyExpr)
			}
			return e.value(expr.ValExpr)
		}))
	}
	return entry
}

var arithmetic = map[*hclsyntax.Operation]string{
	hclsyntax.OpAdd: "+", hclsyntax.OpSubtract: "-", hclsyntax.OpMultiply: "*",
	hclsyntax.OpDivide: "/", hclsyntax.OpModulo: "%", hclsyntax.OpLessThan: "<",
}

func (e *Evaluator) binary(expr *hclsyntax.BinaryOpExpr) *term.Term {
	m := e.Machine
	if expr.Op == hclsyntax.OpLogicalAnd || expr.Op == hclsyntax.OpLogicalOr {
		return m.Logical(expr.Op == hclsyntax.OpLogicalOr, e.branch(expr.LHS), e.branch(expr.RHS))
	}
	a, b := e.value(expr.LHS), e.value(expr.RHS)
	switch expr.Op {
	case hclsyntax.OpEqual:
		return m.Equal(a, b)
	case hclsyntax.OpNotEqual:
		return m.Not(m.Equal(a, b))
	case hclsyntax.OpGreaterThan:
		return m.Arithmetic("<", b, a)
	case hclsyntax.OpGreaterThanOrEqual:
		return m.Not(m.Arithmetic("<", a, b))
	case hclsyntax.OpLessThanOrEqual:
		return m.Not(m.Arithmetic("<", b, a))
	}
	return m.Arithmetic(arithmetic[expr.Op], a, b)
}
