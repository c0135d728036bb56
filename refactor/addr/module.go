package addr

import (
	"cmp"
	"slices"
	"unique"
)

// Module is the path of a module instance, such as module.a[0].module.b.
// The zero value is the root module.
type Module struct {
	last unique.Handle[link]
}

// Root is the root module.
var Root = Module{}

// Step is one call on a module path.
type Step struct {
	Name string
	Key  Key
}

type link struct {
	parent Module
	step   Step
}

// IsRoot reports whether m is the root module.
func (m Module) IsRoot() bool { return m == Root }

// Child returns an instance of a call made by m.
func (m Module) Child(name string, key Key) Module {
	return Module{unique.Make(link{m, Step{name, key}})}
}

// Parent returns the module that calls m, which must not be the root.
func (m Module) Parent() Module { return m.last.Value().parent }

// Last returns the call that makes m, which must not be the root.
func (m Module) Last() Step { return m.last.Value().step }

// WithKey returns another instance of the call that makes m.
func (m Module) WithKey(key Key) Module {
	if m.Last().Key == key {
		return m
	}
	return m.Parent().Child(m.Last().Name, key)
}

// Depth counts the calls from the root down to m.
func (m Module) Depth() int {
	depth := 0
	for ; !m.IsRoot(); m = m.Parent() {
		depth++
	}
	return depth
}

// Steps lists the calls from the root down to m.
func (m Module) Steps() []Step {
	var steps []Step
	for ; !m.IsRoot(); m = m.Parent() {
		steps = append(steps, m.Last())
	}
	slices.Reverse(steps)
	return steps
}

// Join returns the path that leads through m and then through rel.
func (m Module) Join(rel Module) Module {
	switch {
	case m.IsRoot():
		return rel
	case rel.IsRoot():
		return m
	}
	return m.Join(rel.Parent()).Child(rel.Last().Name, rel.Last().Key)
}

// Within returns m relative to ancestor, if m is ancestor or lies inside it.
func (m Module) Within(ancestor Module) (Module, bool) {
	switch {
	case ancestor.IsRoot():
		return m, true
	case m == ancestor:
		return Root, true
	case m.IsRoot():
		return Root, false
	}
	rel, ok := m.Parent().Within(ancestor)
	if !ok {
		return Root, false
	}
	return rel.Child(m.Last().Name, m.Last().Key), true
}

// Static returns the path of calls, without their keys.
func (m Module) Static() Module {
	if m.IsRoot() {
		return m
	}
	if parent := m.Parent().Static(); parent != m.Parent() {
		return parent.Child(m.Last().Name, NoKey)
	}
	return m.WithKey(NoKey)
}

// Known reports whether no step has [AnyKey].
func (m Module) Known() bool {
	return m.IsRoot() || m.Last().Key != AnyKey && m.Parent().Known()
}

// String returns the path as the engine spells it; the root is "".
func (m Module) String() string {
	if m.IsRoot() {
		return ""
	}
	return m.Parent().prefix() + "module." + m.Last().Name + m.Last().Key.String()
}

func (m Module) prefix() string {
	if m.IsRoot() {
		return ""
	}
	return m.String() + "."
}

// Compare orders paths step by step, a parent before its children.
func (m Module) Compare(other Module) int {
	if m == other {
		return 0
	}
	depth, otherDepth := m.Depth(), other.Depth()
	for range depth - otherDepth {
		m = m.Parent()
	}
	for range otherDepth - depth {
		other = other.Parent()
	}
	if m == other {
		return cmp.Compare(depth, otherDepth)
	}
	for m.Parent() != other.Parent() {
		m, other = m.Parent(), other.Parent()
	}
	return cmp.Or(cmp.Compare(m.Last().Name, other.Last().Name), m.Last().Key.Compare(other.Last().Key))
}
