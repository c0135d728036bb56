package impact

import (
	"sync/atomic"

	"github.com/tfshift/tfshift/refactor/internal/source"
)

// Watched is a tree that notes whether anything read from it differs between the sides.
type Watched struct {
	source.Tree
	change  *Change
	touched atomic.Bool
}

// Watch returns a tree that reads from one side of the change.
func (c *Change) Watch(tree source.Tree) *Watched { return &Watched{Tree: tree, change: c} }

// Touched reports whether anything that has been read so far differs.
func (w *Watched) Touched() bool { return w.touched.Load() }

func (w *Watched) note(differs bool) {
	if differs {
		w.touched.Store(true)
	}
}

// ReadFile implements [source.Tree].
func (w *Watched) ReadFile(name string) ([]byte, error) {
	w.note(w.change.Differs(name))
	return w.Tree.ReadFile(name)
}

// ReadDir implements [source.Tree].
func (w *Watched) ReadDir(name string) ([]source.Entry, error) {
	w.note(w.change.differsBelow(name))
	return w.Tree.ReadDir(name)
}

// Resolve implements [source.Tree].
func (w *Watched) Resolve(name string) (string, error) {
	resolved, err := w.Tree.Resolve(name)
	w.note(w.change.Differs(name) || err == nil && resolved != name && w.change.Differs(resolved))
	return resolved, err
}
