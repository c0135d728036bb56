package readers

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/migrate/infer"
	"github.com/tfshift/tfshift/refactor/internal/refs"
)

// peers tells the values that an edit for one call's outputs suits as well: nothing, and calls of the same module.
type peers struct {
	holder *config.Module
	call   *config.Call
	seen   map[string]bool
}

func (p peers) suits(expr hclsyntax.Expression) bool {
	all := func(exprs ...hclsyntax.Expression) bool {
		return !slices.ContainsFunc(exprs, func(each hclsyntax.Expression) bool { return !p.suits(each) })
	}
	switch expr := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return p.suits(expr.Expression)
	case *hclsyntax.ConditionalExpr:
		return all(expr.TrueResult, expr.FalseResult)
	case *hclsyntax.TupleConsExpr:
		return all(expr.Exprs...)
	case *hclsyntax.ObjectConsExpr:
		return !slices.ContainsFunc(expr.Items, func(item hclsyntax.ObjectConsItem) bool { return !p.suits(item.ValueExpr) })
	case *hclsyntax.FunctionCallExpr:
		return all(expr.Args...)
	case *hclsyntax.IndexExpr:
		return p.suits(expr.Collection)
	case *hclsyntax.RelativeTraversalExpr:
		return p.suits(expr.Source)
	case *hclsyntax.SplatExpr:
		return p.suits(expr.Source)
	case *hclsyntax.ScopeTraversalExpr:
		return p.suitsReference(expr.Traversal)
	}
	return hcl.ExprAsKeyword(expr) == "null"
}

func (p peers) suitsReference(reference hcl.Traversal) bool {
	switch name, steps := refs.Parse(reference); {
	case name.Kind == refs.Call && p.holder.Calls[name.Name] != nil:
		other := p.holder.Calls[name.Name]
		isWhole := len(reference) == steps || len(reference) == steps+1 && (other.Count != nil || other.ForEach != nil)
		return isWhole && p.origin(other) == p.origin(p.call)
	case name.Kind == refs.Local && p.holder.Locals[name.Name] != nil && !p.seen[name.Name]:
		p.seen[name.Name] = true
		defer delete(p.seen, name.Name)
		return p.suits(p.holder.Locals[name.Name].Expr)
	}
	return false
}

// origin returns a call's source and version as they are written.
func (p peers) origin(call *config.Call) (text string) {
	for _, name := range []string{"source", "version"} {
		if attribute := call.Block.Body.Attributes[name]; attribute != nil {
			text += infer.Wording(p.holder, attribute.Expr.Range())
		}
	}
	return text
}
