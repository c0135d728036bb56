package source

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
)

// Overlay returns base with some files replaced, added or, where their bytes
// are nil, deleted. An edit is seen under every name that leads to the file.
func Overlay(base Tree, files map[string][]byte) Tree {
	o := &overlay{base: base, files: map[string][]byte{}, added: map[string]map[string]bool{}}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		resolved, _, err := locate(o.base, name)
		if err != nil {
			continue // reading the name gives the same error
		}
		o.files[resolved] = files[name]
		for at := resolved; files[name] != nil && at != "." && path.Base(at) != ".."; at = path.Dir(at) {
			dir := path.Dir(at)
			if o.added[dir] == nil {
				o.added[dir] = map[string]bool{}
			}
			o.added[dir][path.Base(at)] = at != resolved
		}
	}
	return o
}

// Memory returns a tree that holds just these files.
func Memory(files map[string]string) Tree {
	contents := make(map[string][]byte, len(files))
	for name, text := range files {
		contents[name] = []byte(text)
	}
	return Overlay(emptyTree{}, contents)
}

type overlay struct {
	base  Tree
	files map[string][]byte          // by resolved name
	added map[string]map[string]bool // folder, then child, then whether that is a folder
}

// locate resolves as much of a name as a tree holds.
func locate(t Tree, name string) (resolved string, exists bool, err error) {
	resolved, err = t.Resolve(name)
	if !errors.Is(err, fs.ErrNotExist) || name == "." {
		return resolved, err == nil, err
	}
	dir, _, err := locate(t, path.Dir(name))
	return path.Join(dir, path.Base(name)), false, err
}

func (o *overlay) Resolve(name string) (string, error) {
	resolved, exists, err := locate(o.base, name)
	if err != nil {
		return "", err
	}
	if data, edited := o.files[resolved]; edited {
		exists = data != nil
	}
	if !exists && o.added[resolved] == nil {
		return "", readError(name, fs.ErrNotExist)
	}
	return resolved, nil
}

func (o *overlay) ReadFile(name string) ([]byte, error) {
	resolved, err := o.Resolve(name)
	switch {
	case err != nil:
		return nil, err
	case o.files[resolved] != nil:
		return o.files[resolved], nil
	case o.added[resolved] != nil:
		return nil, readError(name, errNotFile)
	}
	return o.base.ReadFile(name)
}

func (o *overlay) ReadDir(name string) ([]Entry, error) {
	resolved, err := o.Resolve(name)
	if err != nil {
		return nil, err
	}
	if o.files[resolved] != nil {
		return nil, readError(name, errNotFolder)
	}
	inBase, err := o.base.ReadDir(name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	isDir := map[string]bool{}
	for _, entry := range inBase {
		if data, edited := o.files[path.Join(resolved, entry.Name)]; !edited || data != nil {
			isDir[entry.Name] = entry.IsDir
		}
	}
	maps.Copy(isDir, o.added[resolved])
	entries := make([]Entry, 0, len(isDir))
	for _, child := range slices.Sorted(maps.Keys(isDir)) {
		entries = append(entries, Entry{Name: child, IsDir: isDir[child]})
	}
	return entries, nil
}

func (o *overlay) Private(name string) bool { return o.base.Private(name) }

type emptyTree struct{}

func (emptyTree) ReadFile(name string) ([]byte, error) { return nil, readError(name, errNotFile) }
func (emptyTree) Private(string) bool                  { return false }

func (e emptyTree) ReadDir(name string) ([]Entry, error) {
	_, err := e.Resolve(name)
	return nil, err
}

func (emptyTree) Resolve(name string) (string, error) {
	switch {
	case name == ".":
		return name, nil
	case absolute(name):
		return "", readError(name, ErrOutside)
	}
	return "", readError(name, fs.ErrNotExist)
}
