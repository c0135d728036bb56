package static

import (
	"bytes"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/refs"
)

// Visit calls each for a node and all that it holds.
func Visit(node hclsyntax.Node, each func(hclsyntax.Node)) {
	_ = hclsyntax.VisitAll(node, func(node hclsyntax.Node) hcl.Diagnostics {
		each(node)
		return nil
	})
}

// VisitModule is [Visit] for each file of a module.
func VisitModule(module *config.Module, each func(hclsyntax.Node)) {
	for _, file := range module.Files {
		Visit(file.Body, each)
	}
}

// LiteralText returns the value of a string without interpolation.
func LiteralText(expr hclsyntax.Expression) (string, bool) {
	switch expr := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		if expr.Val.Type() == cty.String && expr.Val.IsKnown() && !expr.Val.IsNull() {
			return expr.Val.AsString(), true
		}
	case *hclsyntax.TemplateExpr:
		whole := ""
		for _, part := range expr.Parts {
			text, ok := LiteralText(part)
			if !ok {
				return "", false
			}
			whole += text
		}
		return whole, true
	}
	return "", false
}

// ReferenceText returns a reference of two steps, such as path.module, or "".
func ReferenceText(expr hclsyntax.Expression) string {
	switch expr := expr.(type) {
	case *hclsyntax.TemplateWrapExpr:
		return ReferenceText(expr.Wrapped)
	case *hclsyntax.ParenthesesExpr:
		return ReferenceText(expr.Expression)
	case *hclsyntax.ScopeTraversalExpr:
		if len(expr.Traversal) == 2 {
			return expr.Traversal.RootName() + "." + refs.StepName(expr.Traversal, 1)
		}
	}
	return ""
}

// Mentions reports whether any file of a module holds a text.
func Mentions(module *config.Module, text string) bool {
	return slices.ContainsFunc(module.Files, func(file *config.File) bool { return bytes.Contains(file.Bytes, []byte(text)) })
}
