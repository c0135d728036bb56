package addr

import (
	"cmp"
	"slices"
)

// Mode tells managed resources from the kinds that are only read.
type Mode uint8

// The resource modes.
const (
	Managed Mode = iota
	Data
	Ephemeral
)

// Resource names a resource block within its module.
type Resource struct {
	Mode Mode
	Type string
	Name string
}

// String returns the address that expressions use for the block.
func (r Resource) String() string {
	return [...]string{Managed: "", Data: "data.", Ephemeral: "ephemeral."}[r.Mode] + r.Type + "." + r.Name
}

// Compare orders resources by mode, type and name.
func (r Resource) Compare(other Resource) int {
	return cmp.Or(cmp.Compare(r.Mode, other.Mode), cmp.Compare(r.Type, other.Type), cmp.Compare(r.Name, other.Name))
}

// Instance addresses one resource instance or, when Resource is zero, one
// module instance with all that is in it.
//
// It is also the form of an end of a moved, import or removed block. There it
// is relative to the module that holds the block, and [NoKey] on the last step
// may mean every instance.
type Instance struct {
	Module   Module
	Resource Resource
	Key      Key
}

// IsModule reports whether the address ends in a module call.
func (i Instance) IsModule() bool { return i.Resource == Resource{} }

// LastKey returns the key of the last step, be that a resource or a call.
func (i Instance) LastKey() Key {
	if i.IsModule() && !i.Module.IsRoot() {
		return i.Module.Last().Key
	}
	return i.Key
}

// WithKey returns the address with another key on its last step.
func (i Instance) WithKey(key Key) Instance {
	if i.IsModule() {
		return Instance{Module: i.Module.WithKey(key)}
	}
	i.Key = key
	return i
}

// Keys returns the key of each step, from the first call to the last step.
func (i Instance) Keys() []Key {
	var keys []Key
	if !i.IsModule() {
		keys = append(keys, i.Key)
	}
	for m := i.Module; !m.IsRoot(); m = m.Parent() {
		keys = append(keys, m.Last().Key)
	}
	slices.Reverse(keys)
	return keys
}

// Container returns the module instance that declares the last step, which there must be.
func (i Instance) Container() Module {
	if i.IsModule() {
		return i.Module.Parent()
	}
	return i.Module
}

// Block returns the address without the key of its last step.
func (i Instance) Block() Instance { return i.WithKey(NoKey) }

// Static returns the address without any key.
func (i Instance) Static() Instance {
	return Instance{Module: i.Module.Static(), Resource: i.Resource}
}

// Known reports whether no step has [AnyKey], so that a block can spell it.
func (i Instance) Known() bool { return i.Key != AnyKey && i.Module.Known() }

// In returns the absolute form of an address that is relative to module.
func (i Instance) In(module Module) Instance {
	i.Module = module.Join(i.Module)
	return i
}

// Within returns the address relative to module, if it lies inside it.
func (i Instance) Within(module Module) (Instance, bool) {
	rel, ok := i.Module.Within(module)
	i.Module = rel
	return i, ok
}

// String returns the address as the engine spells it.
func (i Instance) String() string {
	if i.IsModule() {
		return i.Module.String()
	}
	return i.Module.prefix() + i.Resource.String() + i.Key.String()
}

// MarshalText returns the same text as [Instance.String].
func (i Instance) MarshalText() ([]byte, error) { return []byte(i.String()), nil }

// Compare orders addresses by module, resource and key.
func (i Instance) Compare(other Instance) int {
	if c := i.Module.Compare(other.Module); c != 0 {
		return c
	}
	if i.Resource != other.Resource {
		return i.Resource.Compare(other.Resource)
	}
	return i.Key.Compare(other.Key)
}
