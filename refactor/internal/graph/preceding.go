package graph

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Preceding returns a stand-in for the old side of g where there is no old tree.
// It has no sources, and an instance for each object, whose arguments are all its attributes.
func (g *Graph) Preceding(objects map[addr.Instance]*term.Term) *Graph {
	before := Empty(g.Root)
	before.Private, before.byAddress = true, make(map[addr.Instance]*Instance, len(objects))
	providers := map[string]Provider{}
	for _, address := range slices.SortedFunc(maps.Keys(objects), addr.Instance.Compare) {
		name, _, _ := strings.Cut(address.Resource.Type, "_")
		if _, known := providers[name]; !known {
			providers[name] = g.soleProvider(name)
		}
		instance := &Instance{
			Addr: address, Args: objects[address], Provider: providers[name],
			Exists: term.True, Families: term.EmptyTuple, Triggers: term.EmptyTuple,
			Resource: &config.Resource{Addr: address.Resource, Block: &hclsyntax.Block{}},
		}
		before.Instances, before.byAddress[address] = append(before.Instances, instance), instance
	}
	return before
}

// soleProvider returns the default configuration of a provider. If there are
// others, its settings are unknown, since a plan does not say which one an old object had.
func (g *Graph) soleProvider(name string) Provider {
	provider := g.Top.provider(config.ProviderUse{ProviderRef: config.ProviderRef{Name: name}}, g.Top.self)
	for _, source := range g.Sources {
		for ref := range source.Config.Providers {
			if ref.Name == name && (ref.Alias != "" || source.Parent != nil) {
				provider.Settings = term.Symbol(name+" in "+g.Root.Dir, term.Result{})
			}
		}
	}
	return provider
}
