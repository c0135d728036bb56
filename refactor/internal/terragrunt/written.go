package terragrunt

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/refs"
)

// InputObjects returns the object expressions that a file's inputs are written
// in, lowest precedence first. It looks through merge and the file's locals.
func InputObjects(file *config.File) []*hclsyntax.ObjectConsExpr {
	var objects []*hclsyntax.ObjectConsExpr
	seen := map[string]bool{}
	var visit func(hclsyntax.Expression)
	visit = func(expr hclsyntax.Expression) {
		switch expr := expr.(type) {
		case *hclsyntax.ObjectConsExpr:
			objects = append(objects, expr)
		case *hclsyntax.ParenthesesExpr:
			visit(expr.Expression)
		case *hclsyntax.FunctionCallExpr:
			for _, arg := range expr.Args {
				if expr.Name == "merge" && !expr.ExpandFinal {
					visit(arg)
				}
			}
		case *hclsyntax.ScopeTraversalExpr:
			name := refs.StepName(expr.Traversal, 1)
			if len(expr.Traversal) != 2 || expr.Traversal.RootName() != "local" || seen[name] {
				return
			}
			seen[name] = true
			for _, block := range config.BlocksOf(file.Body, "locals") {
				if attr := block.Body.Attributes[name]; attr != nil {
					visit(attr.Expr)
				}
			}
		}
	}
	if inputs := file.Body.Attributes["inputs"]; inputs != nil {
		visit(inputs.Expr)
	}
	return objects
}

// InputItem returns the item that gives an input its value within a file, or nil.
func InputItem(file *config.File, name string) *hclsyntax.ObjectConsItem {
	var found *hclsyntax.ObjectConsItem
	for _, object := range InputObjects(file) {
		for i, item := range object.Items {
			if key, diags := item.KeyExpr.Value(&hcl.EvalContext{}); !diags.HasErrors() && key.RawEquals(cty.StringVal(name)) {
				found = &object.Items[i]
			}
		}
	}
	return found
}
