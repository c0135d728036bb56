package eval

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

func (e *Evaluator) branch(expr hclsyntax.Expression) ops.Branch {
	branch := ops.Branch{Outcome: e.attempt(expr)}
	if branch.Failure != nil || len(branch.Needs) > 0 {
		branch.Outline = outline(expr)
	}
	untyped := branch.Value.Op() == term.OpFailure && branch.Value.Type() == cty.DynamicPseudoType
	if branch.Failure != nil && strings.Contains(branch.Outline, ops.Loose) && (!untyped || branch.Outline != splatOutline) {
		branch.Value = term.Failure(cty.NilType)
	}
	return branch
}

// outline implements [ops.Branch.Outline]. A template that fails is still a
// string to hcl, and a tuple is still a tuple, while a call leaves no type.
func outline(expr hclsyntax.Expression) string {
	switch expr := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr, *hclsyntax.FunctionCallExpr, *hclsyntax.LiteralValueExpr:
		return ""
	case *hclsyntax.ParenthesesExpr:
		return outline(expr.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return outline(expr.Wrapped)
	case *hclsyntax.RelativeTraversalExpr:
		return partOf(expr.Source)
	case *hclsyntax.IndexExpr:
		if whole := partOf(expr.Collection); whole != "" || outline(expr.Key) == "" {
			return whole
		}
		return "element"
	case *hclsyntax.TupleConsExpr:
		return outlines("tuple", expr.Exprs...)
	case *hclsyntax.ObjectConsExpr:
		values := make([]hclsyntax.Expression, len(expr.Items))
		for i, item := range expr.Items {
			values[i] = item.ValueExpr
		}
		return outlines("object", values...)
	case *hclsyntax.ConditionalExpr:
		return outlines("choice", expr.TrueResult, expr.FalseResult)
	case *hclsyntax.ForExpr:
		return outlines("for", expr.ValExpr)
	case *hclsyntax.SplatExpr:
		return splatOutline
	}
	return ops.Scalar
}

const splatOutline = ops.Loose + "splat"

// partOf outlines a member of something that hcl may give a type although it fails.
func partOf(collection hclsyntax.Expression) string {
	if whole := outline(collection); whole != "" {
		return ops.Loose + whole
	}
	return ""
}

func outlines(kind string, exprs ...hclsyntax.Expression) string {
	parts := make([]string, len(exprs))
	for i, expr := range exprs {
		parts[i] = outline(expr)
	}
	return kind + "(" + strings.Join(parts, ",") + ")"
}
