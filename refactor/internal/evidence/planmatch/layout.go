package planmatch

import (
	"slices"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/moves"
)

func (m *matching) target() engine.Target {
	if m.After == nil {
		return engine.Target{}
	}
	return m.After.Root.Target
}

// layoutOf returns the blocks that must be declared for there to be these instances.
func layoutOf(instances []addr.Instance) *moves.Layout {
	layout := &moves.Layout{Blocks: map[addr.Instance]moves.Block{}}
	seen := map[addr.Instance]bool{}
	for _, address := range instances {
		for !seen[address] && address != (addr.Instance{}) {
			block := layout.Blocks[address.Block()]
			block.Repeat, block.Keys = address.LastKey().Kind(), append(block.Keys, address.LastKey())
			seen[address], layout.Blocks[address.Block()] = true, block
			address = addr.Instance{Module: address.Container()}
		}
	}
	for _, block := range layout.Blocks {
		slices.SortFunc(block.Keys, addr.Key.Compare)
	}
	return layout
}

// layout returns what the new tree declares. The plan has the real keys, and
// its configuration the blocks that have no instances.
func (m *matching) layout() *moves.Layout {
	instances := make([]addr.Instance, len(m.new))
	for i, c := range m.new {
		instances[i] = c.Addr
	}
	layout := layoutOf(instances)
	if root := m.Plan.Calls[addr.Root]; root != nil {
		declare(layout, root.Module, addr.Root)
	}
	if m.Tree != nil {
		for address, block := range m.Tree.Layout.Blocks {
			if len(layout.Blocks[address].Keys) == 0 && address.Known() && !slices.Contains(block.Keys, addr.AnyKey) {
				layout.Blocks[address] = block
			}
		}
	}
	return layout
}

// declare adds the blocks of a plan's configuration, in each instance of their module.
func declare(layout *moves.Layout, module *tfjson.ConfigModule, path addr.Module) {
	if module == nil {
		return
	}
	block := func(address addr.Instance, count, forEach *tfjson.Expression) moves.Block {
		block, hasInstances := layout.Blocks[address]
		switch {
		case hasInstances:
		case count != nil:
			block.Repeat = addr.Count
		case forEach != nil, !address.IsModule():
			block.Repeat = addr.ForEach
		default:
			block.Keys = []addr.Key{addr.NoKey}
		}
		return block
	}
	for _, r := range module.Resources {
		if r != nil && r.Mode == tfjson.ManagedResourceMode {
			address := addr.Instance{Module: path, Resource: addr.Resource{Type: r.Type, Name: r.Name}}
			layout.Blocks[address] = block(address, r.CountExpression, r.ForEachExpression)
		}
	}
	for name, call := range module.ModuleCalls {
		if call == nil {
			continue
		}
		address := addr.Instance{Module: path.Child(name, addr.NoKey)}
		called := block(address, call.CountExpression, call.ForEachExpression)
		called.Remote = !strings.HasPrefix(call.Source, "./") && !strings.HasPrefix(call.Source, "../")
		layout.Blocks[address] = called
		for _, key := range called.Keys {
			declare(layout, call.Module, path.Child(name, key))
		}
	}
}
