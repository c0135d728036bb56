// Package treepath relates names in a tree, which are clean, slash-separated
// and relative to its top. Unlike those of fs.FS, they may start with "../".
//
// It goes by the text alone, and follows no symlink.
package treepath

import (
	"iter"
	"path"
	"strings"
)

// UpFrom yields a name and each folder above it, up to the top.
func UpFrom(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(name) && name != "." && path.Base(name) != ".." && path.Dir(name) != name {
			name = path.Dir(name)
		}
	}
}

// Within reports whether name is dir or lies below it.
func Within(dir, name string) bool {
	if dir == "." {
		return !Outside(name)
	}
	return strings.HasPrefix(name, dir) && (len(name) == len(dir) || name[len(dir)] == '/')
}

// Outside reports whether a name leaves the top.
func Outside(name string) bool { return name == ".." || strings.HasPrefix(name, "../") }

// CommonFolder returns the deepest folder that holds both dir and name.
func CommonFolder(dir, name string) string {
	for above := range UpFrom(dir) {
		if Within(above, name) {
			return above
		}
	}
	return "."
}

// Below returns the part of a name that follows a folder above it.
func Below(dir, name string) string { return strings.TrimPrefix(name, dir+"/") }
