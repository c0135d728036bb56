package deploy

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/refs"
)

func visit(node hclsyntax.Node, each func(hclsyntax.Node)) {
	_ = hclsyntax.VisitAll(node, func(node hclsyntax.Node) hcl.Diagnostics {
		each(node)
		return nil
	})
}

func visitModule(module *config.Module, each func(hclsyntax.Node)) {
	for _, file := range module.Files {
		visit(file.Body, each)
	}
}

// literalText returns the value of a string without interpolation.
func literalText(expr hclsyntax.Expression) (string, bool) {
	switch expr := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		if expr.Val.Type() == cty.String && expr.Val.IsKnown() && !expr.Val.IsNull() {
			return expr.Val.AsString(), true
		}
	case *hclsyntax.TemplateExpr:
		whole := ""
		for _, part := range expr.Parts {
			text, ok := literalText(part)
			if !ok {
				return "", false
			}
			whole += text
		}
		return whole, true
	}
	return "", false
}

// referenceText returns a reference of two steps, such as path.module, or "".
func referenceText(expr hclsyntax.Expression) string {
	switch expr := expr.(type) {
	case *hclsyntax.TemplateWrapExpr:
		return referenceText(expr.Wrapped)
	case *hclsyntax.ParenthesesExpr:
		return referenceText(expr.Expression)
	case *hclsyntax.ScopeTraversalExpr:
		if len(expr.Traversal) == 2 {
			return expr.Traversal.RootName() + "." + refs.StepName(expr.Traversal, 1)
		}
	}
	return ""
}
