package source

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/treepath"
)

// maxLinks bounds the symlinks behind one name, as the Linux kernel does.
const maxLinks = 40

var (
	errLoop      = errors.New("too many levels of symlinks")
	errNotFile   = errors.New("not a regular file")
	errNotFolder = errors.New("not a folder")
)

// storeTree follows symlinks itself, so that they lead to the files of the
// same side and never out of the store.
type storeTree struct {
	store   store
	root    string // where the store lies on disk
	top     string // the store's name for the tree's "."
	private func(resolved string) bool
}

// Dir returns the tree of a folder on disk. Nothing outside the folder is
// read, and nothing inside it is private.
func Dir(dir string) Tree {
	if resolved, err := realPath(dir); err == nil {
		dir = resolved // otherwise each read reports the failure
	}
	return &storeTree{store: &disk{root: dir}, root: dir, top: ".", private: func(string) bool { return false }}
}

func (t *storeTree) ReadFile(name string) ([]byte, error) {
	stored, k, err := t.follow(name)
	if err == nil && k != regular {
		err = errNotFile
	}
	if err != nil {
		return nil, readError(name, err)
	}
	data, err := t.store.content(stored)
	return data, readError(name, err)
}

func (t *storeTree) ReadDir(name string) ([]Entry, error) {
	stored, k, err := t.follow(name)
	if err == nil && k != folder {
		err = errNotFolder
	}
	if err != nil {
		return nil, readError(name, err)
	}
	children, err := t.store.children(stored)
	if err != nil {
		return nil, readError(name, err)
	}
	entries := make([]Entry, 0, len(children))
	for _, child := range slices.Sorted(maps.Keys(children)) {
		k := children[child]
		if k == symlink {
			// A broken link is listed as a file, so that reading it says why.
			_, k, _ = t.follow(path.Join(name, child))
		}
		entries = append(entries, Entry{Name: child, IsDir: k == folder})
	}
	return entries, nil
}

func (t *storeTree) Resolve(name string) (string, error) {
	stored, _, err := t.follow(name)
	if err != nil {
		return "", readError(name, err)
	}
	if t.top == "." {
		return stored, nil
	}
	resolved, _ := relative(filepath.FromSlash(t.top), filepath.FromSlash(stored))
	return resolved, nil
}

func (t *storeTree) Private(name string) bool {
	resolved, err := t.Resolve(name)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	return t.private(resolved)
}

func (t *storeTree) isFolder(name string) bool {
	_, k, _ := t.follow(name)
	return k == folder
}

// linkText returns a symlink's target as it is written, or "" for anything else.
func (t *storeTree) linkText(name string) string {
	dir, k, _ := t.follow(path.Dir(name))
	if k != folder {
		return ""
	}
	stored := path.Join(dir, path.Base(name))
	if k, _ := t.store.kind(stored); k != symlink {
		return ""
	}
	target, _ := t.store.content(stored)
	return string(target)
}

// follow returns the store's name for what lies behind a name, and its kind.
func (t *storeTree) follow(name string) (string, kind, error) {
	if absolute(name) {
		return "", absent, ErrOutside
	}
	rest := strings.Split(t.top+"/"+filepath.ToSlash(name), "/")
	at, k := ".", folder
	for links := 0; len(rest) > 0; {
		if k != folder {
			return "", absent, fs.ErrNotExist
		}
		next := path.Join(at, rest[0])
		rest = rest[1:]
		if treepath.Outside(next) {
			return "", absent, ErrOutside
		}
		var err error
		if k, err = t.store.kind(next); err != nil {
			return "", absent, err
		}
		if k != symlink {
			at = next
			continue
		}
		links++
		if links > maxLinks {
			return "", absent, errLoop
		}
		var target string
		if at, target, err = t.target(next); err != nil {
			return "", absent, err
		}
		k, rest = folder, append(strings.Split(target, "/"), rest...)
	}
	if k == absent {
		return "", absent, fs.ErrNotExist
	}
	return at, k, nil
}

// target returns where a symlink points, and the folder from which that counts.
func (t *storeTree) target(link string) (from, target string, err error) {
	data, err := t.store.content(link)
	if err != nil {
		return "", "", err
	}
	target = string(data)
	if !absolute(target) {
		return path.Dir(link), filepath.ToSlash(target), nil
	}
	if name, within := relative(t.root, target); within {
		return ".", name, nil
	}
	// The store's root may itself be reached through a symlink, as /tmp is on macOS.
	if dir, err := filepath.EvalSymlinks(filepath.Dir(target)); err == nil {
		if name, within := relative(t.root, filepath.Join(dir, filepath.Base(target))); within {
			return ".", name, nil
		}
	}
	return "", "", ErrOutside
}

func absolute(name string) bool {
	return path.IsAbs(filepath.ToSlash(name)) || filepath.VolumeName(name) != ""
}

func readError(name string, err error) error {
	if err == nil {
		return nil
	}
	return &fs.PathError{Op: "read", Path: name, Err: err}
}
