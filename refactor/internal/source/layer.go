package source

import (
	"maps"
	"path"

	"github.com/tfshift/tfshift/refactor/internal/memo"
)

// version is what a layer holds under a name. Its zero value is absence.
type version struct {
	kind kind
	read func() ([]byte, error) // of a file or a symlink
	err  error                  // why a submodule's folder cannot be entered
}

// layer is a store that differs from the one below it under a few names.
type layer struct {
	below    store
	versions map[string]version
	filled   map[string]map[string]kind // folders, and the children that the layer gives them
	thinned  nameSet                    // folders below which the layer hides something
	listings memo.Fallible[string, map[string]kind, error]
}

func newLayer(below store, versions map[string]version) store {
	if len(versions) == 0 {
		return below
	}
	l := &layer{below: below, versions: versions, filled: map[string]map[string]kind{}, thinned: nameSet{}}
	for name, v := range versions {
		for k := v.kind; name != "."; name = path.Dir(name) {
			dir := path.Dir(name)
			if v.kind == absent {
				l.thinned[dir] = true
				continue
			}
			if l.filled[dir] == nil {
				l.filled[dir] = map[string]kind{}
			}
			l.filled[dir][path.Base(name)], k = k, folder
		}
	}
	return l
}

func (l *layer) kind(name string) (kind, error) {
	if v, ok := l.versions[name]; ok && (v.kind != absent || l.filled[name] == nil) {
		return v.kind, v.err
	}
	if l.filled[name] != nil || name == "." {
		return folder, nil
	}
	k, err := kindAt(l.below, name)
	if k == folder && err == nil && l.thinned[name] {
		// As in git, a folder exists by virtue of what it holds.
		if children, err := l.children(name); len(children) == 0 {
			return absent, err
		}
	}
	return k, err
}

func (l *layer) content(name string) ([]byte, error) {
	if v, ok := l.versions[name]; ok {
		return v.read()
	}
	return l.below.content(name)
}

func (l *layer) children(name string) (map[string]kind, error) {
	return l.listings.Get(name, func() (map[string]kind, error) {
		children := map[string]kind{}
		// A submodule that cannot be entered below may be a plain folder here.
		if k, err := kindAt(l.below, name); k == folder && err == nil {
			below, err := l.below.children(name)
			if err != nil {
				return nil, err
			}
			maps.Copy(children, below)
		}
		for child := range children {
			full := path.Join(name, child)
			if _, ok := l.versions[full]; ok || l.thinned[full] {
				if k, err := l.kind(full); k == absent && err == nil {
					delete(children, child)
				}
			}
		}
		maps.Copy(children, l.filled[name])
		return children, nil
	})
}
