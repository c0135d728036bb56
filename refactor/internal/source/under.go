package source

import (
	"path"
	"strings"
)

// Under returns a tree that holds another in the folder top, and nothing else.
// It is equal to any other that is made from the same arguments.
func Under(top string, tree Tree) Tree {
	if top == "" {
		return tree
	}
	return nested{top, tree}
}

type nested struct {
	top  string
	tree Tree
}

// inner gives a name beside top as one that leaves the inner tree.
func (n nested) inner(name string) string {
	if rest, within := strings.CutPrefix(name+"/", n.top+"/"); within {
		return path.Join(".", rest)
	}
	return path.Join("..", name)
}

func (n nested) ReadFile(name string) ([]byte, error) { return n.tree.ReadFile(n.inner(name)) }
func (n nested) ReadDir(name string) ([]Entry, error) { return n.tree.ReadDir(n.inner(name)) }
func (n nested) Private(name string) bool             { return n.tree.Private(n.inner(name)) }

func (n nested) Resolve(name string) (string, error) {
	resolved, err := n.tree.Resolve(n.inner(name))
	return path.Join(n.top, resolved), err
}
