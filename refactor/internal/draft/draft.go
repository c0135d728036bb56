// Package draft holds a patch in memory while it is being made.
//
// Every stage reads the tree as the earlier ones left it, and one buffer feeds
// both the diff and the write. It refuses to edit a generated file.
package draft

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/source"
)

// Draft is a tree with edits that have not been written.
type Draft struct {
	disk  source.Tree
	files map[string][]byte // by real name; nil for a deleted file
	tree  source.Tree
}

// New returns a draft with no edits.
func New(disk source.Tree) *Draft {
	return &Draft{disk: disk, files: map[string][]byte{}, tree: disk}
}

// Fork returns a copy to try edits on.
func (d *Draft) Fork() *Draft { return &Draft{d.disk, maps.Clone(d.files), d.tree} }

// Tree returns the tree with the edits so far. Later edits do not change it.
func (d *Draft) Tree() source.Tree {
	if d.tree == nil {
		d.tree = source.Overlay(d.disk, maps.Clone(d.files))
	}
	return d.tree
}

// Put sets the whole content of a file; nil deletes it.
func (d *Draft) Put(name string, content []byte) {
	d.files[d.real(name)], d.tree = content, nil
}

// real returns the name behind any symlinks, also for a file that is yet to be made.
func (d *Draft) real(name string) string {
	if resolved, err := d.disk.Resolve(name); err == nil {
		return resolved
	}
	if dir := path.Dir(name); path.Base(dir) != ".." && dir != "." {
		return path.Join(d.real(dir), path.Base(name))
	}
	return name
}

func (d *Draft) read(name string) ([]byte, error) {
	content, edited := d.files[d.real(name)]
	switch {
	case !edited:
		return d.disk.ReadFile(name)
	case content == nil:
		return nil, fs.ErrNotExist
	}
	return content, nil
}

// Refusal says why a file must not be edited, in a clause, or is "".
func (d *Draft) Refusal(file *config.File) string {
	switch {
	case file.Generator != "":
		return "it is written by " + file.Generator
	case d.disk.Private(file.Name):
		return "git ignores it, or it lies outside what is compared"
	}
	return ""
}

// Edit splices edits into a file, which must have been loaded from the draft as it stands.
func (d *Draft) Edit(file *config.File, edits []hclwrite.Edit) error {
	if refusal := d.Refusal(file); refusal != "" {
		return fmt.Errorf("cannot edit %s: %s", file.Name, refusal)
	}
	if current, err := d.read(file.Name); err != nil || !bytes.Equal(current, file.Bytes) {
		return fmt.Errorf("cannot edit %s: it has been edited under another name", file.Name)
	}
	splice := hclwrite.SpliceHCL
	if file.JSON {
		splice = hclwrite.Splice
	}
	content, err := splice(file.Bytes, edits)
	if err != nil {
		return fmt.Errorf("cannot edit %s: %w", file.Name, err)
	}
	d.Put(file.Name, content)
	return nil
}

// Changes returns the files that differ from the disk, by their real names in the tree.
func (d *Draft) Changes() ([]hclwrite.Change, error) {
	var changes []hclwrite.Change
	for _, name := range slices.Sorted(maps.Keys(d.files)) {
		before, err := d.disk.ReadFile(name)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			before = nil
		case err != nil:
			return nil, err
		case before == nil:
			before = []byte{}
		}
		if after := d.files[name]; !bytes.Equal(before, after) || (before == nil) != (after == nil) {
			changes = append(changes, hclwrite.Change{Name: name, Before: before, After: after})
		}
	}
	return changes, nil
}
