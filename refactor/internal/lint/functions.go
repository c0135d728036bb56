package lint

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/funcs"
)

// functions doubts the calls of functions that neither engine has. The arguments
// of resources are left out: there, a new call shows as a difference.
func (l *linter) functions(module *config.Module) {
	for _, local := range module.Locals {
		l.functionsIn(local.Expr)
	}
	for _, variable := range module.Variables {
		l.functionsIn(variable.Validations...)
	}
	for _, output := range module.Outputs {
		l.functionsIn(output.Value)
		l.functionsIn(output.Conditions...)
	}
	for _, resource := range module.Resources {
		l.functionsIn(resource.Conditions...)
	}
	for _, call := range module.Calls {
		for _, argument := range call.Arguments {
			l.functionsIn(argument.Expr)
		}
	}
}

func (l *linter) functionsIn(exprs ...hclsyntax.Expression) {
	var types []hcl.Range // given to convert, in which list(string) is no call
	visit := func(node hclsyntax.Node) hcl.Diagnostics {
		call, ok := node.(*hclsyntax.FunctionCallExpr)
		if !ok || slices.ContainsFunc(types, call.NameRange.Overlaps) {
			return nil
		}
		switch name := strings.TrimPrefix(call.Name, "core::"); {
		case name == "convert" && len(call.Args) == 2:
			types = append(types, call.Args[1].Range())
		case !strings.Contains(name, "::") && !funcs.IsBuiltin(name):
			l.doubt(call.NameRange, "%s is not known as a function of either engine", name)
		}
		return nil
	}
	for _, expr := range exprs {
		_ = hclsyntax.VisitAll(expr, visit) // visit reports nothing
	}
}
