package transfer

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/graph"
)

// Removals holds the removed blocks of a graph by the address that they name.
type Removals struct {
	Blocks map[addr.Instance][]*config.Removed
	kind   engine.Kind
}

// RemovalsOf collects the removed blocks of every module.
func RemovalsOf(g *graph.Graph) Removals {
	r := Removals{map[addr.Instance][]*config.Removed{}, g.Root.Target.Kind}
	for _, source := range g.Sources {
		for _, block := range source.Config.Removed {
			from := block.From.In(source.Path)
			r.Blocks[from] = append(r.Blocks[from], block)
		}
	}
	return r
}

// Disposal says what becomes of an object that is left at an undeclared address,
// and by which block, if any. It is config.Unstated where that depends on the engine.
func (r Removals) Disposal(at addr.Instance) (config.Disposal, *config.Removed) {
	if len(r.Blocks) == 0 {
		return config.Destroy, nil
	}
	covering := slices.Clone(r.Blocks[at.Static()])
	for module := at.Module.Static(); !module.IsRoot(); module = module.Parent() {
		covering = append(covering, r.Blocks[addr.Instance{Module: module}]...)
	}
	if len(covering) == 0 {
		return config.Destroy, nil
	}
	first := r.meaning(covering[0])
	for _, block := range covering[1:] {
		switch other := r.meaning(block); {
		case other == first:
		case r.kind == engine.Terraform: // where blocks disagree, forgetting wins
			return config.Forget, block
		default:
			return config.Unstated, block
		}
	}
	return first, covering[0]
}

func (r Removals) meaning(block *config.Removed) config.Disposal {
	switch {
	case block.Disposal != config.Unstated || r.kind == engine.Either:
		return block.Disposal
	case r.kind == engine.OpenTofu:
		return config.Forget
	}
	return config.Destroy
}

// LostProvider reports whether a graph lacks the provider configuration that an
// old instance is bound to in the state, without which it cannot even be forgotten.
func LostProvider(old *graph.Instance, after *graph.Graph) bool {
	ref := old.Provider.Ref
	for module := old.Module; module != nil; module = module.Parent {
		block := module.Source.Config.Providers[ref]
		if block == nil || module.Parent != nil && len(block.Body.Attributes)+len(block.Body.Blocks) == 0 {
			continue
		}
		source := after.Source(module.Source.Path)
		return (module.Parent != nil || ref.Alias != "") && (source == nil || source.Config.Providers[ref] == nil)
	}
	return false
}

// RemovedBlock returns the text of a block that forgets. Without its lifecycle
// block it does so on OpenTofu alone.
func RemovedBlock(from addr.Instance, lifecycle bool) string {
	text := "removed {\n  from = " + from.String() + "\n"
	if lifecycle {
		text += "\n  lifecycle {\n    destroy = false\n  }\n"
	}
	return text + "}\n"
}
