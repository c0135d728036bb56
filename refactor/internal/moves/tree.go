package moves

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
)

// path spells an address as names and keys in turn. It ends in a name for a
// whole block and in a key for an instance, so that one thing lies inside
// another exactly when the other's path is a prefix of its own.
type path []step

// step is a name or a key. The name of a module call has no type.
type step struct {
	name addr.Resource
	key  addr.Key
}

var anyKey = step{key: addr.AnyKey}

func (s step) isResource() bool { return s.name.Type != "" }

// hasKey reports whether the step is a key of count or for_each, known or not.
func (s step) hasKey() bool { return s.key != addr.NoKey }

// usualSteps is the size of a path that is worth keeping on the stack.
const usualSteps = 6

func pathOf(address addr.Instance, whole bool) path { return appendPath(nil, address, whole) }

// appendPath is [pathOf] into a buffer, which must be empty.
func appendPath(buffer path, address addr.Instance, whole bool) path {
	at := 2 * address.Module.Depth()
	size := at
	if !address.IsModule() {
		size += 2
	}
	p := slices.Grow(buffer, size)[:size]
	if !address.IsModule() {
		p[at], p[at+1] = step{name: address.Resource}, step{key: address.Key}
	}
	for m := address.Module; !m.IsRoot(); m = m.Parent() {
		at -= 2
		p[at], p[at+1] = step{name: addr.Resource{Name: m.Last().Name}}, step{key: m.Last().Key}
	}
	if whole {
		return p[:size-1]
	}
	return p
}

func (p path) join(rest path) path { return slices.Concat(p, rest) }

// node holds a value for one path of a tree.
type node[T any] struct {
	step   step
	parent *node[T]
	// The children form a list, in order of creation.
	first, last, next *node[T]
	index             *index[T] // once there are many
	value             T
}

// index finds a child by one string, which is quicker to hash than a step.
type index[T any] struct {
	byKey  map[addr.Key]*node[T]
	byName map[string]*node[T]
	// namesakes holds the children whose name an earlier one has, with another type.
	namesakes map[addr.Resource]*node[T]
}

// fewChildren is the most children that are searched without an index.
const fewChildren = 8

func (n *node[T]) children(yield func(*node[T]) bool) {
	for child := n.first; child != nil && yield(child); {
		child = child.next
	}
}

func (n *node[T]) child(s step) *node[T] {
	switch {
	case n.index == nil:
		for child := range n.children {
			if child.step == s {
				return child
			}
		}
		return nil
	case s.name.Name == "":
		return n.index.byKey[s.key]
	}
	if child := n.index.byName[s.name.Name]; child == nil || child.step == s {
		return child
	}
	return n.index.namesakes[s.name]
}

func (x *index[T]) enter(child *node[T]) {
	switch name := child.step.name; {
	case name.Name == "":
		x.byKey[child.step.key] = child
	case x.byName[name.Name] == nil:
		x.byName[name.Name] = child
	default:
		x.namesakes[name] = child
	}
}

// ensure returns the node at p below n, creating it if need be.
func (n *node[T]) ensure(p path) *node[T] {
	for _, s := range p {
		child := n.child(s)
		if child == nil {
			child = n.add(s)
		}
		n = child
	}
	return n
}

func (n *node[T]) add(s step) *node[T] {
	child := &node[T]{step: s, parent: n}
	if n.last == nil {
		n.first = child
	} else {
		n.last.next = child
	}
	n.last = child
	if n.index != nil {
		n.index.enter(child)
		return child
	}
	siblings := 0
	for range n.children {
		siblings++
	}
	if siblings > fewChildren {
		n.index = &index[T]{map[addr.Key]*node[T]{}, map[string]*node[T]{}, map[addr.Resource]*node[T]{}}
		for sibling := range n.children {
			n.index.enter(sibling)
		}
	}
	return child
}

// graft returns the node that is to n as inner is to an ancestor of its own, creating it if need be.
func (n *node[T]) graft(inner, ancestor *node[T]) *node[T] {
	if inner == ancestor {
		return n
	}
	return n.graft(inner.parent, ancestor).ensure(path{inner.step})
}

// pathFrom returns the steps that lead down to n from an ancestor.
func (n *node[T]) pathFrom(ancestor *node[T]) path {
	size := 0
	for at := n; at != ancestor; at = at.parent {
		size++
	}
	p := make(path, size)
	for ; n != ancestor; n = n.parent {
		size--
		p[size] = n.step
	}
	return p
}

// along visits each node whose path matches a prefix of p, with the length of
// that prefix. [addr.AnyKey], in p or in the tree, matches every key.
func (n *node[T]) along(p path, visit func(n *node[T], depth int)) {
	n.descend(p, 0, visit)
}

func (n *node[T]) descend(p path, depth int, visit func(*node[T], int)) {
	visit(n, depth)
	switch {
	case depth == len(p):
	case p[depth] == anyKey:
		for child := range n.children {
			child.descend(p, depth+1, visit)
		}
	default:
		if child := n.child(p[depth]); child != nil {
			child.descend(p, depth+1, visit)
		}
		if depth%2 == 0 {
			return
		}
		if child := n.child(anyKey); child != nil {
			child.descend(p, depth+1, visit)
		}
	}
}
