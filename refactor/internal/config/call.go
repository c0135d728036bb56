package config

import (
	"cmp"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func (d *decoder) call(block *hclsyntax.Block) {
	name := block.Labels[0]
	c := declare(d, d.module.Calls, name, block, &Call{Name: name, Block: block})
	if c == nil {
		return
	}
	if d.override {
		c.Overrides = append(c.Overrides, block)
	}
	if !d.override || argument(block, "source") != nil {
		c.Source = d.required(block, "source")
	}
	c.Version = cmp.Or(argument(block, "version"), c.Version)
	c.DependsOn = append(c.DependsOn, d.dependsOn(block)...)
	d.noBlocks(block, "lifecycle", "_")
	c.Arguments = overridden(&hclsyntax.Body{Attributes: c.Arguments}, d.ownBody(block, callMetaArguments)).Attributes
	lifecycle := d.single(block, "lifecycle")
	d.repetition(&c.Repetition, block, lifecycle)
	if lifecycle != nil {
		d.onlyArguments(lifecycle, "enabled")
		d.noBlocks(lifecycle)
	}
	if expr := argument(block, "providers"); expr != nil {
		d.passedProviders(c, expr)
	}
}

// passedProviders leaves the call as it is for an empty map, as the engines do.
func (d *decoder) passedProviders(c *Call, expr hclsyntax.Expression) {
	object, ok := expr.(*hclsyntax.ObjectConsExpr)
	if !ok {
		d.errorf(expr.Range(), "Invalid expression", "A map in braces is required.")
		return
	}
	passed := map[ProviderRef]ProviderUse{}
	for _, item := range object.Items {
		inChild := d.providerUse(item.KeyExpr).ProviderRef
		if _, repeated := passed[inChild]; repeated {
			d.errorf(item.KeyExpr.Range(), "Duplicate provider address", "This provider is already passed to the module.")
		}
		passed[inChild] = d.providerUse(item.ValueExpr)
	}
	if len(passed) > 0 {
		c.Providers = passed
	}
}
