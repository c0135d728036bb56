package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Constant stands in the body of a resource for a one-line literal, such as
// "text", ["a", "b"] or the key of an object. hcl's own nodes for those take
// some twenty times their source, and are most of a large tree.
type Constant struct {
	hclsyntax.LiteralValueExpr
	// Shared is Val, at one address for all constants of a file that are spelled alike.
	Shared *cty.Value
}

// metaArguments are the arguments and blocks of a resource that are read as syntax.
var metaArguments = []string{"provider", "depends_on", "count", "for_each", "lifecycle", "provisioner", "connection", "dynamic"}

type constantFolder struct {
	src []byte
	// values and keys hold the constants so far by their text, since a bare word is a string only as a key.
	values, keys map[string]*cty.Value
}

func foldConstants(file *hclsyntax.Body, src []byte) {
	f := constantFolder{src, map[string]*cty.Value{}, map[string]*cty.Value{}}
	for _, block := range file.Blocks {
		if block.Type == "resource" {
			f.body(block.Body)
		}
	}
}

func (f constantFolder) body(body *hclsyntax.Body) {
	for name, attribute := range body.Attributes {
		if !slices.Contains(metaArguments, name) {
			attribute.Expr = f.fold(attribute.Expr)
		}
	}
	for _, block := range body.Blocks {
		if !slices.Contains(metaArguments, block.Type) {
			f.body(block.Body)
		}
	}
}

func (f constantFolder) fold(expr hclsyntax.Expression) hclsyntax.Expression {
	if at := expr.Range(); at.Start.Line == at.End.Line && isLiteral(expr) {
		return f.constant(expr, f.values)
	}
	switch expr := expr.(type) {
	case *hclsyntax.TupleConsExpr:
		for i, element := range expr.Exprs {
			expr.Exprs[i] = f.fold(element)
		}
	case *hclsyntax.ObjectConsExpr:
		for i, item := range expr.Items {
			expr.Items[i].ValueExpr = f.fold(item.ValueExpr)
			if isLiteral(item.KeyExpr) {
				expr.Items[i].KeyExpr = f.constant(item.KeyExpr, f.keys)
			}
		}
	}
	return expr
}

func (f constantFolder) constant(literal hclsyntax.Expression, known map[string]*cty.Value) hclsyntax.Expression {
	text := literal.Range().SliceBytes(f.src)
	shared := known[string(text)]
	if shared == nil {
		value, diags := literal.Value(nil)
		if diags.HasErrors() {
			return literal
		}
		shared, known[string(text)] = &value, &value
	}
	return &Constant{hclsyntax.LiteralValueExpr{Val: *shared, SrcRange: literal.Range()}, shared}
}

func isLiteral(expr hclsyntax.Expression) bool {
	switch expr := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		return true
	case *hclsyntax.TemplateExpr:
		return expr.IsStringLiteral()
	case *hclsyntax.ObjectConsKeyExpr:
		quoted, isQuoted := expr.Wrapped.(*hclsyntax.TemplateExpr)
		return isQuoted && quoted.IsStringLiteral() || !expr.ForceNonLiteral && hcl.ExprAsKeyword(expr.Wrapped) != ""
	case *hclsyntax.TupleConsExpr:
		return !slices.ContainsFunc(expr.Exprs, func(element hclsyntax.Expression) bool { return !isLiteral(element) })
	case *hclsyntax.ObjectConsExpr:
		return !slices.ContainsFunc(expr.Items, func(item hclsyntax.ObjectConsItem) bool {
			return !isLiteral(item.KeyExpr) || !isLiteral(item.ValueExpr)
		})
	}
	return false
}
