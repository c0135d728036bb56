package config

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

var reservedVariables = []string{"source", "version", "providers", "count", "for_each", "lifecycle", "depends_on", "locals"}

func (d *decoder) variable(block *hclsyntax.Block) {
	name := block.Labels[0]
	if IsReservedVariable(name) {
		d.errorf(headerOf(block), "Invalid variable name", "%q has a meaning of its own in module blocks.", name)
	}
	v := declare(d, d.module.Variables, name, block,
		&Variable{Name: name, Type: cty.DynamicPseudoType, Required: true, Nullable: true, Block: block})
	if v == nil {
		return
	}
	d.noBlocks(block, "validation")
	d.setBool(&v.Nullable, argument(block, "nullable"))
	d.setBool(&v.Sensitive, argument(block, "sensitive"))
	d.setBool(&v.Ephemeral, argument(block, "ephemeral"))
	d.setString(&v.Deprecated, argument(block, "deprecated"))
	v.Validations = append(v.Validations, d.conditions(block, "validation")...)
	if expr := argument(block, "type"); expr != nil {
		v.Type, v.Defaults = d.constraint(expr)
		v.Typed = true
	}
	at := headerOf(block)
	if expr := argument(block, "default"); expr != nil {
		value, diags := expr.Value(nil)
		if !d.passes(diags) {
			return
		}
		v.Default, v.Required, at = value, false, expr.Range()
	}
	if !v.Required {
		d.convertDefault(v, at)
	}
}

func (d *decoder) convertDefault(v *Variable, at hcl.Range) {
	value := v.Default
	if v.Defaults != nil && !value.IsNull() {
		value = v.Defaults.Apply(value)
	}
	value, err := convert.Convert(value, v.Type)
	switch {
	case err != nil:
		d.errorf(at, "Invalid default value for variable", "It does not fit the type of %q: %s.", v.Name, err)
	case value.IsNull() && !v.Nullable:
		d.errorf(at, "Invalid default value for variable", "%q is not nullable, so its default cannot be null.", v.Name)
	default:
		v.Default = value
	}
}

// constraint reads a type. Bare list and map are still accepted, and releases
// before 0.15 accept those two and string in quotes.
func (d *decoder) constraint(expr hclsyntax.Expression) (cty.Type, *typeexpr.Defaults) {
	keyword, quoted := stringLiteral(expr)
	if !quoted {
		keyword = hcl.ExprAsKeyword(expr)
	}
	switch keyword {
	case "string":
		return cty.String, nil
	case "list":
		return cty.List(cty.DynamicPseudoType), nil
	case "map":
		return cty.Map(cty.DynamicPseudoType), nil
	}
	ty, defaults, diags := typeexpr.TypeConstraintWithDefaults(expr)
	if !d.passes(diags) {
		return cty.DynamicPseudoType, nil
	}
	return ty, defaults
}

// IsReservedVariable reports whether a word has a meaning of its own in a module block.
func IsReservedVariable(name string) bool { return slices.Contains(reservedVariables, name) }
