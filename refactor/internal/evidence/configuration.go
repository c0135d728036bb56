package evidence

import (
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfshift/tfshift/refactor/addr"
)

// Configuration is the blocks that a plan says it was made from, by their static addresses.
type Configuration struct {
	// Calls has an entry for the root too. The Module of each is set.
	Calls map[addr.Module]*tfjson.ModuleCall
	// Resources holds those of every mode.
	Resources map[addr.Instance]*tfjson.ConfigResource
}

func indexConfiguration(config *tfjson.Config) Configuration {
	c := Configuration{map[addr.Module]*tfjson.ModuleCall{}, map[addr.Instance]*tfjson.ConfigResource{}}
	if config != nil {
		c.add(addr.Root, &tfjson.ModuleCall{Module: config.RootModule})
	}
	return c
}

func (c Configuration) add(path addr.Module, call *tfjson.ModuleCall) {
	if call == nil || call.Module == nil {
		return
	}
	c.Calls[path] = call
	for _, resource := range call.Module.Resources {
		if resource == nil {
			continue
		}
		if address, err := addr.Parse(resource.Address); err == nil {
			c.Resources[address.In(path)] = resource
		}
	}
	for name, inner := range call.Module.ModuleCalls {
		c.add(path.Child(name, addr.NoKey), inner)
	}
}

// ProviderOf returns the provider configuration of a resource, or nil if the plan does not show it.
func (p *Plan) ProviderOf(address addr.Instance) *tfjson.ProviderConfig {
	resource := p.Resources[address.Static()]
	if resource == nil {
		return nil
	}
	return p.Config.ProviderConfigs[resource.ProviderConfigKey]
}

// isSingle reports whether a resource has no count or for_each, nor has any call on the way to it.
func (c Configuration) isSingle(block addr.Instance) bool {
	for path := block.Module; !path.IsRoot(); path = path.Parent() {
		if call := c.Calls[path]; call.CountExpression != nil || call.ForEachExpression != nil {
			return false
		}
	}
	resource := c.Resources[block]
	return resource.CountExpression == nil && resource.ForEachExpression == nil
}
