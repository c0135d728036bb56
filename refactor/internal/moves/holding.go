package moves

import "github.com/tfshift/tfshift/refactor/addr"

// holding is what the state has at one path.
type holding struct {
	entries []int       // positions of the entries at exactly this path
	below   int         // how many are here or further down
	owned   int         // for a module instance, how many are not in a child module
	module  addr.Module // for a module instance, its address once that has been asked for
}

// put keeps entries, which the caller must not use again.
func put(n *node[holding], entries []int) {
	count(n, len(entries))
	if n.value.entries != nil {
		entries = append(n.value.entries, entries...)
	}
	n.value.entries = entries
}

func take(n *node[holding]) []int {
	entries := n.value.entries
	n.value.entries = nil
	count(n, -len(entries))
	return entries
}

func count(n *node[holding], change int) {
	owner := n
	if n.parent.step.isResource() {
		owner = n.parent.parent
	}
	owner.value.owned += change
	for ; n != nil; n = n.parent {
		n.value.below += change
	}
}

// filled lists the nodes at or below n that hold entries. With ownOnly it
// leaves out child modules.
func filled(n *node[holding], ownOnly bool) []*node[holding] {
	var nodes []*node[holding]
	var visit func(*node[holding])
	visit = func(at *node[holding]) {
		if len(at.value.entries) > 0 {
			nodes = append(nodes, at)
		}
		for child := range at.children {
			if child.value.below > 0 && (!ownOnly || at != n || child.step.isResource()) {
				visit(child)
			}
		}
	}
	visit(n)
	return nodes
}

// lookup returns the node at p below n, if any. Unless exact is set, it also
// returns the nodes of families and opaque modules that may hold objects at p.
func lookup(n *node[holding], p path, exact bool) (found *node[holding], doubtful []*node[holding]) {
	var visit func(at *node[holding], rest path, sure bool)
	visit = func(at *node[holding], rest path, sure bool) {
		switch {
		case at == nil || at.value.below == 0:
			return
		case len(rest) == 0 && sure:
			found = at
			return
		case len(rest) == 0:
			doubtful = append(doubtful, filled(at, false)...)
			return
		case len(at.value.entries) > 0:
			doubtful = append(doubtful, at)
		}
		visit(at.child(rest[0]), rest[1:], sure)
		switch {
		case exact || !rest[0].hasKey():
		case rest[0] != anyKey:
			visit(at.child(anyKey), rest[1:], false)
		default:
			for child := range at.children {
				if child.step.hasKey() && child.step != anyKey {
					visit(child, rest[1:], false)
				}
			}
		}
	}
	visit(n, p, true)
	return found, doubtful
}

// addressOf returns the address of a node that is an instance.
func addressOf(n *node[holding]) addr.Instance {
	if n.parent == nil {
		return addr.Instance{}
	}
	name, module := n.parent.step, addressOf(n.parent.parent).Module
	if name.isResource() {
		return addr.Instance{Module: module, Resource: name.name, Key: n.step.key}
	}
	if n.value.module.IsRoot() {
		n.value.module = module.Child(name.name.Name, n.step.key)
	}
	return addr.Instance{Module: n.value.module}
}
