// Package disk shows a tree's files as the engine would find them from a root,
// with remote modules unpacked.
//
// Where it is not known which file will be read, it gives a term that differs
// between the two trees if any file that could be meant does. It reads nothing
// outside the tree and its mounted packages.
package disk

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/source"
)

// View is the disk as a root's expressions see it. It implements [eval.Files], and
// belongs to one goroutine.
type View struct {
	tree    source.Tree
	dir     string
	changed []string
	private *bool
	mounts  map[string]source.Tree
}

// New returns the view from a folder of a tree. changed names the files that differ
// in the other tree, sorted. *private is set once a file that must not be printed is read.
func New(tree source.Tree, dir string, changed []string, private *bool) *View {
	return &View{tree: tree, dir: dir, changed: changed, private: private, mounts: map[string]source.Tree{}}
}

// Mount puts a remote package at a folder below .terraform.
func (v *View) Mount(dir string, pkg source.Tree) { v.mounts[dir] = pkg }

// find returns the tree that holds a file, and its name there.
func (v *View) find(name string) (source.Tree, string) {
	for dir := name; len(v.mounts) > 0 && strings.Contains(dir, ".terraform/"); dir = path.Dir(dir) {
		if tree := v.mounts[dir]; tree != nil {
			return tree, path.Join(".", strings.TrimPrefix(name, dir))
		}
	}
	return v.tree, name
}

// Dir returns the folder from which relative paths start.
func (v *View) Dir() string { return v.dir }

// ReadFile returns the content of a file.
func (v *View) ReadFile(name string) ([]byte, error) {
	tree, name := v.find(name)
	data, err := tree.ReadFile(name)
	if err == nil && tree.Private(name) {
		*v.private = true
	}
	return data, err
}

// maxGlobDepth bounds how far ** descends, which ends a symlink loop, and
// maxGlobVisits how often it enters one folder, since two loops multiply.
const maxGlobDepth, maxGlobVisits = 32, 1000

// Glob lists the files below dir that match a pattern of fileset.
func (v *View) Glob(dir, pattern string) ([]string, error) {
	base, pattern := doublestar.SplitPattern(path.Clean(pattern))
	if !doublestar.ValidatePattern(pattern) {
		return nil, doublestar.ErrBadPattern
	}
	depth := strings.Count(pattern, "/")
	if strings.Contains(pattern, "**") {
		depth = maxGlobDepth
	}
	tree, top := v.find(path.Join(dir, base))
	var names []string
	visits := map[string]int{}
	var walk func(folder string, depth int) error
	walk = func(folder string, depth int) error {
		if resolved, err := tree.Resolve(path.Join(top, folder)); err == nil {
			visits[resolved]++
			if visits[resolved] > maxGlobVisits {
				ops.Exceed("symlinks lead fileset into one folder more than %d times", maxGlobVisits)
			}
		}
		entries, err := tree.ReadDir(path.Join(top, folder))
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil {
			return err
		}
		for _, entry := range entries {
			switch name := path.Join(folder, entry.Name); {
			case entry.IsDir && depth > 0:
				if err := walk(name, depth-1); err != nil {
					return err
				}
			case !entry.IsDir && doublestar.MatchUnvalidated(pattern, name):
				names = append(names, path.Join(base, name))
			}
		}
		return nil
	}
	err := walk(".", depth)
	return names, err
}
