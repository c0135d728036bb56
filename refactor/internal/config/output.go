package config

import (
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

func (d *decoder) output(block *hclsyntax.Block) {
	name := block.Labels[0]
	o := declare(d, d.module.Outputs, name, block, &Output{Name: name, Type: cty.DynamicPseudoType, Block: block})
	if o == nil {
		return
	}
	if !d.override || argument(block, "value") != nil {
		o.Value = d.required(block, "value")
	}
	if expr := argument(block, "type"); expr != nil {
		o.Type, o.Defaults = d.constraint(expr)
	}
	d.setBool(&o.Sensitive, argument(block, "sensitive"))
	o.DependsOn = append(o.DependsOn, d.dependsOn(block)...)
	o.Conditions = append(o.Conditions, d.conditions(block, "precondition")...)
}
