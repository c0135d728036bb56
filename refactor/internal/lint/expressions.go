package lint

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/funcs"
	"github.com/tfshift/tfshift/refactor/internal/refs"
)

// expressions checks the operations in a module's expressions. The arguments of
// resources are left out: there, a new mistake shows as a difference.
func (l *linter) expressions(module *config.Module) {
	var exprs []hclsyntax.Expression
	for _, local := range module.Locals {
		exprs = append(exprs, local.Expr)
	}
	for _, variable := range module.Variables {
		exprs = append(exprs, variable.Validations...)
	}
	for _, output := range module.Outputs {
		exprs = append(append(exprs, output.Value), output.Conditions...)
	}
	for _, resource := range module.Resources {
		exprs = append(exprs, resource.Conditions...)
	}
	for _, call := range module.Calls {
		for _, argument := range call.Arguments {
			exprs = append(exprs, argument.Expr)
		}
	}
	for _, expr := range exprs {
		l.expression(module, expr)
	}
}

func (l *linter) expression(module *config.Module, expr hclsyntax.Expression) {
	// excused holds the types given to convert, in which list(string) is no call, and what try and can are given.
	var excused []hcl.Range
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.FunctionCallExpr:
			switch name := strings.TrimPrefix(node.Name, "core::"); {
			case name == "try", name == "can":
				excused = append(excused, node.Range())
			case name == "convert" && len(node.Args) == 2:
				excused = append(excused, node.Args[1].Range())
			case !strings.Contains(name, "::") && !funcs.IsBuiltin(name) && !slices.ContainsFunc(excused, node.NameRange.Overlaps):
				l.doubt(node.NameRange, "%s is not known as a function of either engine", name)
			}
		case *hclsyntax.SplatExpr:
			if name, ok := splatOverForEach(module, node); ok && !slices.ContainsFunc(excused, node.Range().Overlaps) {
				l.doubt(node.Range(), "%s has for_each, so a splat needs values() around it", name)
			}
		}
		return nil
	})
}

// splatOverForEach returns the block with for_each of whose instances a splat tries to read an attribute.
func splatOverForEach(module *config.Module, splat *hclsyntax.SplatExpr) (refs.Name, bool) {
	source, direct := splat.Source.(*hclsyntax.ScopeTraversalExpr)
	if !direct || splat.Each == hclsyntax.Expression(splat.Item) {
		return refs.Name{}, false
	}
	r := parse(source.Traversal)
	return r.name, len(r.rest) == 0 && repetitionOf(module, r.name).ForEach != nil
}
