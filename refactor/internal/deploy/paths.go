package deploy

import (
	"iter"
	"maps"
	"path"
	"slices"
	"strings"
)

// upFrom yields a name and each folder above it, up to the top.
func upFrom(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(name) && name != "." && path.Base(name) != ".." && path.Dir(name) != name {
			name = path.Dir(name)
		}
	}
}

// within reports whether name is dir or lies below it.
func within(dir, name string) bool {
	if dir == "." {
		return !outside(name)
	}
	return strings.HasPrefix(name, dir) && (len(name) == len(dir) || name[len(dir)] == '/')
}

// outside reports whether a name leaves the top.
func outside(name string) bool { return name == ".." || strings.HasPrefix(name, "../") }

// commonFolder returns the deepest folder that holds both dir and name.
func commonFolder(dir, name string) string {
	for above := range upFrom(dir) {
		if within(above, name) {
			return above
		}
	}
	return "."
}

// below returns the part of a name that follows a folder above it.
func below(dir, name string) string { return strings.TrimPrefix(name, dir+"/") }

// folderInWords names a folder within a sentence.
func folderInWords(dir string) string {
	if dir == "." {
		return "the top folder"
	}
	return dir
}

func sortedKeys[V any](byName map[string]V) []string { return slices.Sorted(maps.Keys(byName)) }
