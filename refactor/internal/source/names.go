package source

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/treepath"
)

// isCache reports whether a folder of this name holds a tool's files, not the user's.
func isCache(base string) bool {
	return base == ".git" || base == ".terraform" || base == ".terragrunt-cache" || base == "node_modules"
}

// nameSet holds names of files and folders.
type nameSet map[string]bool

// covers reports whether the set holds a name or a folder above it.
func (s nameSet) covers(name string) bool {
	for ; name != "." && len(s) > 0; name = path.Dir(name) {
		if s[name] {
			return true
		}
	}
	return false
}

// sortedSet sorts names and drops repeats. Most lists here are git's long
// sorted one with a few names added, so only those are sorted, and merged in.
func sortedSet(names []string) []string {
	n := min(1, len(names))
	for n < len(names) && names[n-1] <= names[n] {
		n++
	}
	sorted, rest := names[:n], names[n:]
	slices.Sort(rest)
	merged := make([]string, 0, len(names))
	for _, name := range rest {
		i, _ := slices.BinarySearch(sorted, name)
		merged, sorted = append(append(merged, sorted[:i]...), name), sorted[i:]
	}
	return slices.Compact(append(merged, sorted...))
}

func inCache(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		if isCache(part) {
			return true
		}
	}
	return false
}

// relative names a path on disk from a folder, and reports whether it lies within.
func relative(dir, target string) (name string, within bool) {
	rel, err := filepath.Rel(dir, target)
	if err != nil {
		return filepath.ToSlash(target), false
	}
	name = filepath.ToSlash(rel)
	return name, !treepath.Outside(name)
}

func realPath(dir string) (string, error) {
	resolved, err := filepath.EvalSymlinks(dir)
	if err != nil || filepath.IsAbs(resolved) {
		return resolved, err
	}
	// A leading ".." counts from the real current folder, not from $PWD.
	cwd, err := filepath.Abs(".")
	if err != nil {
		return "", err
	}
	cwd, err = filepath.EvalSymlinks(cwd)
	return filepath.Join(cwd, resolved), err
}
