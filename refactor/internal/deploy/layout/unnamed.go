package layout

import (
	"path"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/treepath"
)

// maxUnnamedDepth is how many folders may lie between a module and a file such as envs/prod/eu.
const maxUnnamedDepth = 2

// Unnamed lists the files of a module that may hold values though the index
// does not say so. They lie in its folder, or in one such as env or prod below it.
// Most files of a repository could be one, so they are listed only on demand.
func (ix *Index) Unnamed(dir string) []string {
	var names []string
	for queue := []string{dir}; len(queue) > 0; queue = queue[1:] {
		entries, _ := ix.Tree.ReadDir(queue[0]) // loading the module reports what is wrong
		for _, entry := range entries {
			switch name := path.Join(queue[0], entry.Name); {
			case !entry.IsDir && ix.IsUnnamed(dir, name):
				names = append(names, name)
			case entry.IsDir && ix.mayHoldUnnamed(dir, name):
				queue = append(queue, name)
			}
		}
	}
	return names
}

// IsUnnamed reports whether [Index.Unnamed] lists a file below dir, if it exists.
func (ix *Index) IsUnnamed(dir, name string) bool {
	if strings.HasPrefix(path.Base(name), ".") || isOtherFormat(name) || ix.Ignores(name) {
		return false
	}
	switch _, indexed := slices.BinarySearch(ix.Owned[dir], name); {
	case mayHoldValues(name):
		return !indexed && ix.Tree.Private(name) // in a folder that git ignores
	case !IsData(name):
		return false
	case path.Dir(name) == dir:
		return path.Ext(name) != ".json" // which is nearly always data there
	}
	return ix.mayHoldUnnamed(dir, path.Dir(name))
}

func (ix *Index) mayHoldUnnamed(dir, folder string) bool {
	if owner, _ := ix.OwnerOf(folder + "/*"); owner != dir {
		return false
	}
	steps := strings.Split(strings.ToLower(treepath.Below(dir, folder)), "/")
	return len(steps) <= maxUnnamedDepth && (Containers[steps[0]] || Stages[steps[0]])
}
