// Package impact tells which folders a change can reach, through module calls
// and through the files that modules read.
//
// It parses few folders, and errs one way only: a computed source may lead to
// any module, and a computed path to any data file. A folder that it finds
// unaffected is never evaluated.
package impact

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/deploy/layout"
	"github.com/tfshift/tfshift/refactor/internal/deploy/static"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/memo"
	"github.com/tfshift/tfshift/refactor/internal/source"
)

// Level is how a change bears on a folder.
type Level uint8

// The levels, least first.
const (
	Unaffected Level = iota
	Possible         // it may read a changed file, or call a changed module
	Certain
)

// Map is the calls between the folders of both trees. It is safe for concurrent use.
type Map struct {
	change   *Change
	loader   *config.Loader
	old, new *layout.Index

	outlines  map[string]*outline
	callers   map[string][]string
	suspected map[string]bool

	called memo.Map[string, bool]
	reads  memo.Map[*config.Module, *reads]
}

// NewMap outlines some folders, and all that they may call.
func NewMap(change *Change, loader *config.Loader, before, after *layout.Index, dirs []string) *Map {
	m := &Map{change: change, loader: loader, old: before, new: after, outlines: map[string]*outline{}, callers: map[string][]string{}}
	m.outlineAll(dirs)
	m.suspected = m.suspects()
	return m
}

func (m *Map) views() []*layout.Index { return []*layout.Index{m.old, m.new} }

// Folders lists the folders on the map, sorted.
func (m *Map) Folders() []string { return slices.Sorted(maps.Keys(m.outlines)) }

// Has reports whether a folder is on the map.
func (m *Map) Has(dir string) bool { return m.outlines[dir] != nil }

// Touched reports whether a folder's own configuration differs in more than comments and layout.
func (m *Map) Touched(dir string) bool {
	if o := m.outlines[dir]; o != nil {
		return o.touched
	}
	return m.touches(dir)
}

// Suspected reports whether calls from a folder may lead to something that differs.
func (m *Map) Suspected(dir string) bool { return m.suspected[dir] }

// Broken returns the errors of a folder on the map, if outlining it took parsing.
func (m *Map) Broken(dir string) hcl.Diagnostics { return m.outlines[dir].broken }

// MayBeCalled is [Map.IsCalled] without parsing, and errs towards true.
func (m *Map) MayBeCalled(dir string) bool { return len(m.callers[dir]) > 0 }

// IsCalled reports whether a module on either side calls the one in dir.
func (m *Map) IsCalled(dir string) bool {
	return m.MayBeCalled(dir) && m.called.Get(dir, func() bool {
		return slices.ContainsFunc(m.callers[dir], func(caller string) bool {
			return slices.ContainsFunc(m.views(), func(v *layout.Index) bool { return m.calls(v, caller, dir) })
		})
	})
}

func (m *Map) calls(v *layout.Index, caller, dir string) bool {
	if resolved, _ := v.Tree.Resolve(caller); resolved == dir {
		return caller != dir // a symlink that a call leads through
	}
	module, _ := m.loader.Load(v.Tree, caller, engine.OpenTofu)
	if module == nil {
		return false
	}
	for _, call := range module.Calls {
		if callee, isLocal := static.CalleeOf(caller, call); isLocal && callee == dir {
			return true
		}
	}
	return false
}

// On returns how the change bears on the modules of a closure, which are read from tree and run in dir.
func (m *Map) On(tree source.Tree, c *static.Closure, dir string) Level {
	reached := c.Dirs
	if c.Diags.HasErrors() {
		// What does not load may still be seen to call something.
		reached = slices.Sorted(maps.Keys(spread(reached, func(dir string) []string { return cmp.Or(m.outlines[dir], &outline{}).calls })))
	}
	switch {
	case slices.ContainsFunc(reached, m.Touched):
		return Certain
	case c.Diags.HasErrors() && m.suspected[dir], c.Dynamic && m.change.AnyModule(), m.readsChange(tree, c, dir):
		return Possible
	}
	return Unaffected
}
