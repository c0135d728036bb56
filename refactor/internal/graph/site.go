package graph

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/differ"
)

// Site is the piece of source that sets a value.
type Site struct {
	Range hcl.Range
	// Exprs compute it. There are none where nothing sets it, and several for a nested block.
	Exprs []hclsyntax.Expression
}

// Locate returns the innermost piece of the instance's block that sets a path.
func (i *Instance) Locate(path differ.Path) Site {
	at, body := i.Block().DefRange(), i.Block().Body
	if i.Resource != nil {
		body = i.Resource.Body
	}
	for len(path) > 0 {
		name := path[0].Name()
		if attribute := body.Attributes[name]; attribute != nil {
			expr := locateWithin(attribute.Expr, path[1:])
			return Site{expr.Range(), []hclsyntax.Expression{expr}}
		}
		blocks := slices.DeleteFunc(slices.Clone(body.Blocks), func(block *hclsyntax.Block) bool {
			return config.EffectiveType(block) != name
		})
		if len(blocks) == 0 {
			break
		}
		if len(path) < 2 || path[1].Index() >= len(blocks) || blocks[path[1].Index()].Type == "dynamic" {
			return Site{blocks[0].DefRange(), expressionsIn(blocks)}
		}
		block := blocks[path[1].Index()]
		at, body, path = block.DefRange(), block.Body, path[2:]
	}
	return Site{Range: at}
}

func locateWithin(expr hclsyntax.Expression, path differ.Path) hclsyntax.Expression {
	if object, ok := expr.(*hclsyntax.ObjectConsExpr); ok && len(path) > 0 {
		for _, item := range object.Items {
			if key, _ := item.KeyExpr.Value(nil); key.RawEquals(cty.StringVal(path[0].Name())) {
				return locateWithin(item.ValueExpr, path[1:])
			}
		}
	}
	return expr
}

func expressionsIn(blocks hclsyntax.Blocks) (exprs []hclsyntax.Expression) {
	for _, block := range blocks {
		for _, name := range slices.Sorted(maps.Keys(block.Body.Attributes)) {
			exprs = append(exprs, block.Body.Attributes[name].Expr)
		}
		exprs = append(exprs, expressionsIn(block.Body.Blocks)...)
	}
	return exprs
}
