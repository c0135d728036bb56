package eval

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

func (e *Evaluator) dispatch(expr hclsyntax.Expression) *term.Term {
	switch expr := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return term.FromValue(expr.Val)
	case *hclsyntax.ParenthesesExpr:
		return e.value(expr.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return e.value(expr.Wrapped)
	case *hclsyntax.TemplateExpr:
		return e.template(expr)
	case *hclsyntax.TemplateJoinExpr:
		return e.Machine.Template([]*term.Term{e.Machine.Call("join", []*term.Term{term.String(""), e.value(expr.Tuple)})})
	case *hclsyntax.ScopeTraversalExpr:
		return e.reference(expr.Traversal)
	case *hclsyntax.RelativeTraversalExpr:
		return e.traverse(e.value(expr.Source), expr.Traversal, false)
	case *hclsyntax.IndexExpr:
		return e.Machine.Index(e.value(expr.Collection), e.value(expr.Key))
	case *hclsyntax.AnonSymbolExpr:
		return e.bound("", expr)
	case *hclsyntax.SplatExpr:
		return e.splat(expr)
	case *hclsyntax.TupleConsExpr:
		return term.Tuple(e.values(expr.Exprs)...)
	case *hclsyntax.ObjectConsExpr:
		return e.object(expr)
	case *hclsyntax.ObjectConsKeyExpr:
		return e.objectKey(expr)
	case *hclsyntax.ForExpr:
		return e.loop(expr)
	case *hclsyntax.ConditionalExpr:
		return e.Machine.Conditional(e.value(expr.Condition), e.branch(expr.TrueResult), e.branch(expr.FalseResult))
	case *hclsyntax.BinaryOpExpr:
		return e.binary(expr)
	case *hclsyntax.UnaryOpExpr:
		if expr.Op == hclsyntax.OpLogicalNot {
			return e.Machine.Not(e.value(expr.Val))
		}
		return e.Machine.Arithmetic("negate", e.value(expr.Val))
	case *hclsyntax.FunctionCallExpr:
		return e.call(expr)
	}
	return e.Machine.Fail("the expression is not valid")
}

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
