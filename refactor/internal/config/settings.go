package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// settings decodes a terraform block.
func (d *decoder) settings(block *hclsyntax.Block) {
	m := d.module
	for _, attr := range inOrder(block.Body.Attributes) {
		if attr.Name == "required_version" {
			var constraint string
			d.setString(&constraint, attr.Expr)
			m.RequiredVersions = append(m.RequiredVersions, constraint)
			continue
		}
		m.Unmodelled = append(m.Unmodelled, &hclsyntax.Block{
			Type: attr.Name, TypeRange: attr.NameRange, OpenBraceRange: attr.EqualsRange, CloseBraceRange: attr.Expr.Range(),
			Body: &hclsyntax.Body{Attributes: hclsyntax.Attributes{attr.Name: attr}, SrcRange: attr.SrcRange},
		})
	}
	for _, nested := range block.Body.Blocks {
		switch {
		case nested.Type == "backend" && len(nested.Labels) != 1:
			d.errorf(nested.DefRange(), "Wrong number of labels", "A backend block takes 1.")
		case nested.Type == "backend", nested.Type == "cloud":
			if d.override || d.unique("backend or cloud block", headerOf(nested)) {
				m.Backend = nested
			}
		case nested.Type == "required_providers":
			if d.override || d.unique("required_providers block", headerOf(nested)) {
				for _, attr := range inOrder(nested.Body.Attributes) {
					m.Requirements[attr.Name] = d.requirement(attr)
				}
			}
		default:
			m.Unmodelled = append(m.Unmodelled, nested)
		}
	}
}

func setsRequiredVersion(file *File) bool {
	return slices.ContainsFunc(file.Body.Blocks, func(block *hclsyntax.Block) bool {
		return block.Type == "terraform" && argument(block, "required_version") != nil
	})
}

func (d *decoder) requirement(attr *hclsyntax.Attribute) Requirement {
	r := Requirement{Source: attr.Name, Range: attr.SrcRange}
	if object, ok := attr.Expr.(*hclsyntax.ObjectConsExpr); ok {
		for _, item := range object.Items {
			var key string
			d.setString(&key, item.KeyExpr)
			switch key {
			case "source":
				d.setString(&r.Source, item.ValueExpr)
			case "version":
				d.setString(&r.Version, item.ValueExpr)
			case "configuration_aliases":
				for _, element := range d.list(item.ValueExpr) {
					r.Aliases = append(r.Aliases, d.providerUse(element).Alias)
				}
			}
		}
	} else {
		d.setString(&r.Version, attr.Expr)
	}
	r.Source = normalSource(r.Source)
	return r
}
