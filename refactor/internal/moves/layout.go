package moves

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
)

// Layout is what a configuration declares.
type Layout struct {
	// Blocks holds the managed resources and module calls of each module
	// instance by [addr.Instance.Block], also those that have no instances.
	Blocks map[addr.Instance]Block
}

func (l *Layout) hasOpaque() bool {
	for _, block := range l.Blocks {
		if block.Opaque {
			return true
		}
	}
	return false
}

// Block is a declared resource or module call.
type Block struct {
	Repeat  addr.KeyKind // Single, Count or ForEach, as declared
	Keys    []addr.Key   // its instances; only [addr.AnyKey] if they are not known
	Guarded bool         // the keys exist only for some inputs
	Opaque  bool         // a call whose source is not to be had: anything may be inside
	Remote  bool         // a call whose source is not a local path
}

func (b Block) isFamily() bool { return len(b.Keys) == 1 && b.Keys[0] == addr.AnyKey }

// Presence says whether a configuration declares an address.
type Presence uint8

// The answers, from weakest to strongest.
const (
	Absent   Presence = iota
	Possible          // for some inputs, or for all that is known
	Present
)

// Index answers questions about a [Layout] in constant time. It remembers what
// it has looked up, so it is not for concurrent use.
type Index struct {
	blocks  map[addr.Instance]Block
	keys    map[addr.Instance]map[addr.Key]bool
	modules map[addr.Module]located
}

// located is where the layout describes a module instance.
type located struct {
	module   addr.Module // with AnyKey where it belongs to a family
	presence Presence
	opaque   bool // it is, or lies inside, an opaque module
}

// NewIndex returns an index of layout, which must not change afterwards.
func NewIndex(layout *Layout) *Index {
	return &Index{
		blocks:  layout.Blocks,
		keys:    map[addr.Instance]map[addr.Key]bool{},
		modules: map[addr.Module]located{addr.Root: {presence: Present}},
	}
}

// Declares says whether address is declared: as a block, even one with no
// instances, if whole is set, and otherwise as an instance.
func (x *Index) Declares(address addr.Instance, whole bool) Presence {
	parent := x.locate(address.Container())
	if parent.presence == Absent {
		return Absent
	}
	if parent.opaque {
		return Possible
	}
	name := rehome(address, parent.module).Block()
	block, ok := x.blocks[name]
	switch {
	case !ok:
		return Absent
	case whole:
		return parent.presence
	}
	return min(parent.presence, x.hasKey(name, block, address.LastKey()))
}

func (x *Index) hasKey(name addr.Instance, block Block, key addr.Key) Presence {
	switch {
	case key == addr.AnyKey && block.Repeat != addr.Single && len(block.Keys) > 0,
		block.isFamily() && key.Kind() == block.Repeat:
		return Possible
	case !x.lists(name, block, key):
		return Absent
	case block.Guarded:
		return Possible
	}
	return Present
}

func (x *Index) lists(name addr.Instance, block Block, key addr.Key) bool {
	if len(block.Keys) <= fewChildren {
		return slices.Contains(block.Keys, key)
	}
	keys, ok := x.keys[name]
	if !ok {
		keys = make(map[addr.Key]bool, len(block.Keys))
		for _, k := range block.Keys {
			keys[k] = true
		}
		x.keys[name] = keys
	}
	return keys[key]
}

func (x *Index) locate(module addr.Module) located {
	if found, ok := x.modules[module]; ok {
		return found
	}
	parent, call := x.locate(module.Parent()), module.Last()
	block := x.blocks[addr.Instance{Module: parent.module.Child(call.Name, addr.NoKey)}]
	if block.isFamily() && call.Key.Kind() == block.Repeat {
		call.Key = addr.AnyKey
	}
	found := located{
		module:   rehome(addr.Instance{Module: module}, parent.module).Module.WithKey(call.Key),
		presence: x.Declares(addr.Instance{Module: module}, false),
		opaque:   parent.opaque || block.Opaque,
	}
	x.modules[module] = found
	return found
}

// instances lists the declared instances of the module at a path of calls.
func (x *Index) instances(scope addr.Module) []addr.Module {
	if scope.IsRoot() {
		return []addr.Module{addr.Root}
	}
	var modules []addr.Module
	for _, parent := range x.instances(scope.Parent()) {
		call := parent.Child(scope.Last().Name, addr.NoKey)
		for _, key := range x.blocks[addr.Instance{Module: call}].Keys {
			modules = append(modules, call.WithKey(key))
		}
	}
	return modules
}

// rehome returns the last step of address within another module instance.
func rehome(address addr.Instance, module addr.Module) addr.Instance {
	if address.Container() == module {
		return address
	}
	if address.IsModule() {
		module = module.Child(address.Module.Last().Name, address.Module.Last().Key)
	}
	address.Module = module
	return address
}
