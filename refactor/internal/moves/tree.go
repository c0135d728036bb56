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

func pathOf(address addr.Instance, whole bool) path {
	size := 0
	for m := address.Module; !m.IsRoot(); m = m.Parent() {
		size += 2
	}
	p := make(path, size, size+2)
	for m := address.Module; !m.IsRoot(); m = m.Parent() {
		size -= 2
		p[size].name.Name, p[size+1].key = m.Last().Name, m.Last().Key
	}
	if !address.IsModule() {
		p = append(p, step{name: address.Resource}, step{key: address.Key})
	}
	if whole {
		return p[:len(p)-1]
	}
	return p
}

func (p path) join(middle, rest path) path { return slices.Concat(p, middle, rest) }

// address is the inverse of [pathOf] for an instance.
func (p path) address() addr.Instance {
	var address addr.Instance
	for i := 0; i < len(p); i += 2 {
		if p[i].isResource() {
			address.Resource, address.Key = p[i].name, p[i+1].key
		} else {
			address.Module = address.Module.Child(p[i].name.Name, p[i+1].key)
		}
	}
	return address
}

// node holds a value for one path of a tree.
type node[T any] struct {
	step     step
	parent   *node[T]
	children []*node[T] // in order of creation
	index    map[step]*node[T]
	value    T
}

// fewChildren is the most children that are searched without an index.
const fewChildren = 8

func (n *node[T]) child(s step) *node[T] {
	if n.index != nil {
		return n.index[s]
	}
	for _, child := range n.children {
		if child.step == s {
			return child
		}
	}
	return nil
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
	n.children = append(n.children, child)
	switch {
	case n.index != nil:
		n.index[s] = child
	case len(n.children) > fewChildren:
		n.index = map[step]*node[T]{}
		for _, c := range n.children {
			n.index[c.step] = c
		}
	}
	return child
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
		for _, child := range n.children {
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
