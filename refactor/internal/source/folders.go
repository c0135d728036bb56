package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// isCache reports whether a folder of this name holds a tool's files, not the user's.
func isCache(base string) bool {
	return base == ".git" || base == ".terraform" || base == ".terragrunt-cache" || base == "node_modules"
}

// folderSide is a side that is read from a folder alone.
type folderSide struct {
	tree  *storeTree
	scope string // a folder that is searched even if git ignores it
	other string // the other side's folder, which is not searched
	// ignored holds what git ignores below this side's top, and perhaps the
	// other's, because a copy of a tree has lost its ignore rules.
	ignored []func() nameSet
	files   func() ([]string, error)
	links   []string // symlinks to folders, set by files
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

func newFolderSide(ctx context.Context, dir string) *folderSide {
	repository := repositoryOf(dir)
	root := cmp.Or(repository, filepath.VolumeName(dir)+string(filepath.Separator))
	top, _ := relative(root, dir)
	s := &folderSide{ignored: []func() nameSet{lazyIgnored(ctx, repository, top)}}
	s.files = sync.OnceValues(func() ([]string, error) {
		files, err := s.walk(".", nil)
		slices.Sort(files)
		return files, err
	})
	ignoredAnywhere := lazyIgnored(ctx, repository, ".")
	s.tree = &storeTree{store: &disk{root: root}, root: root, top: top, private: func(name string) bool {
		switch {
		case slices.Contains(strings.Split(name, "/"), ".git"):
			return true
		case repository != "" && strings.Contains(path.Base(name), ".tfvars") && s.ignored[0]() == nil:
			return true // without git's word, assume what is usual
		case climbs(name):
			return repository == "" || ignoredAnywhere().covers(path.Join(top, name))
		}
		return s.ignores(name)
	}}
	return s
}

// lazyIgnored finds what git ignores below a folder of a repository, by names
// that count from that folder. The set is nil where git cannot say.
func lazyIgnored(ctx context.Context, repository, dir string) func() nameSet {
	return sync.OnceValue(func() nameSet {
		if repository == "" {
			return nil
		}
		out, err := git{ctx: ctx, dir: repository}.run("status", "--porcelain", "-z", "--no-renames", "--ignored=matching", "--untracked-files=normal", "--ignore-submodules=all", "--", dir)
		if err != nil {
			return nil
		}
		ignored := nameSet{}
		for _, record := range records(out) {
			if name, ok := strings.CutPrefix(record, "!! "); ok {
				if name, within := relative(dir, name); within {
					ignored[name] = true
				}
			}
		}
		return ignored
	})
}

func (s *folderSide) ignores(name string) bool {
	return slices.ContainsFunc(s.ignored, func(set func() nameSet) bool { return set().covers(name) })
}

func (s *folderSide) walk(dir string, files []string) ([]string, error) {
	children, err := s.tree.store.children(path.Join(s.tree.top, dir))
	if err != nil {
		return nil, readError(dir, err)
	}
	for child, k := range children {
		name := path.Join(dir, child)
		switch {
		case isCache(child) || name == s.other:
		case k == symlink && s.tree.isFolder(name):
			s.links = append(s.links, name)
		case k != folder:
			files = append(files, name)
		case s.searches(name):
			if files, err = s.walk(name, files); err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}

func (s *folderSide) searches(dir string) bool {
	scope := nameSet{s.scope: true}
	return !s.ignores(dir) || nameSet{dir: true}.covers(s.scope) || scope.covers(dir) && s.ignores(s.scope)
}

func (t *storeTree) isFolder(name string) bool {
	_, k, _ := t.follow(name)
	return k == folder
}

func (p *Pair) openFolders(ctx context.Context, old string) error {
	oldTop, err := realFolder(old)
	if err != nil {
		return fmt.Errorf("--old: %w", err)
	}
	before, after := newFolderSide(ctx, oldTop), newFolderSide(ctx, p.Top)
	before.other, _ = relative(oldTop, p.Top)
	after.other, _ = relative(p.Top, oldTop)
	before.ignored = append(before.ignored, after.ignored...)
	if p.Repository == "" {
		after.ignored = before.ignored // in a repository, ceasing to ignore a folder is a change
	}
	p.Old, p.New, p.Compared = before.tree, after.tree, "the folder "+old
	p.oldFiles, p.newFiles = before.files, after.files
	p.changed = sync.OnceValues(func() ([]string, error) {
		oldFiles, oldErr := before.files()
		newFiles, newErr := after.files()
		if err := errors.Join(oldErr, newErr); err != nil {
			return nil, err
		}
		names := sortedSet(slices.Concat(oldFiles, newFiles, before.links, after.links))
		return slices.DeleteFunc(names, func(name string) bool { return p.sameBelow(name, nameSet{}) }), nil
	})
	return nil
}

// sameBelow is Same for a name and everything below it. A symlink that fails
// in the same way on both sides is no change.
func (p *Pair) sameBelow(name string, seen nameSet) bool {
	before, oldErr := p.Old.Resolve(name)
	after, newErr := p.New.Resolve(name)
	if oldErr != nil || newErr != nil {
		return errors.Is(oldErr, cause(newErr)) && newErr != nil && p.sameTarget(name)
	}
	visit := before + "\x00" + after
	if seen[visit] {
		return true
	}
	seen[visit] = true
	entries, _ := p.New.ReadDir(after)
	return p.Same(name) && !slices.ContainsFunc(entries, func(entry Entry) bool {
		return !isCache(entry.Name) && !p.sameBelow(path.Join(name, entry.Name), seen)
	})
}

func (p *Pair) sameTarget(link string) bool {
	return p.Old.(*storeTree).linkText(link) == p.New.(*storeTree).linkText(link)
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
