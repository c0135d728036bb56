package config

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// stringLiteral returns the text of a string that has no sequences.
func stringLiteral(expr hclsyntax.Expression) (string, bool) {
	template, ok := expr.(*hclsyntax.TemplateExpr)
	if !ok || !template.IsStringLiteral() {
		return "", false
	}
	value := template.Parts[0].(*hclsyntax.LiteralValueExpr).Val
	if value.Type() != cty.String {
		return "", false
	}
	return value.AsString(), true
}

// unquote turns a reference in quotes, as Terraform 0.11 wrote it, into the
// reference. It returns any other expression as it is.
func unquote(expr hclsyntax.Expression) hclsyntax.Expression {
	if key, ok := expr.(*hclsyntax.ObjectConsKeyExpr); ok {
		expr = key.Wrapped
	}
	text, ok := stringLiteral(expr)
	if !ok {
		return expr
	}
	at := expr.Range()
	start := hcl.Pos{Byte: at.Start.Byte + 1, Line: at.Start.Line, Column: at.Start.Column + 1}
	traversal, diags := hclsyntax.ParseTraversalAbs([]byte(text), at.Filename, start)
	if diags.HasErrors() {
		return expr
	}
	return &hclsyntax.ScopeTraversalExpr{Traversal: traversal, SrcRange: at}
}

// list returns the elements of a list that is written out; expr may be nil.
func (d *decoder) list(expr hclsyntax.Expression) []hclsyntax.Expression {
	if tuple, ok := expr.(*hclsyntax.TupleConsExpr); ok {
		return tuple.Exprs
	}
	if expr != nil {
		d.errorf(expr.Range(), "Invalid expression", "A list in brackets is required.")
	}
	return nil
}

func (d *decoder) dependsOn(block *hclsyntax.Block) []hclsyntax.Expression {
	var references []hclsyntax.Expression
	for _, element := range d.list(argument(block, "depends_on")) {
		if !d.notOverriding("depends_on", element.Range()) {
			break
		}
		references = append(references, unquote(element))
	}
	return references
}

func (d *decoder) providerUse(expr hclsyntax.Expression) ProviderUse {
	var use ProviderUse
	expr = unquote(expr)
	if indexed, ok := expr.(*hclsyntax.IndexExpr); ok {
		expr, use.Key = indexed.Collection, indexed.Key
	}
	traversal, diags := hcl.AbsTraversalForExpr(expr)
	valid := !diags.HasErrors()
	for i, step := range traversal {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			use.Name = step.Name
		case hcl.TraverseAttr:
			use.Alias, valid = step.Name, valid && i == 1
		case hcl.TraverseIndex:
			valid = valid && i == 2 && use.Key == nil
			use.Key = &hclsyntax.LiteralValueExpr{Val: step.Key, SrcRange: step.SrcRange}
		}
	}
	if !valid {
		d.errorf(expr.Range(), "Invalid provider reference", "Expected a provider's name, or NAME.ALIAS.")
	}
	return use
}
