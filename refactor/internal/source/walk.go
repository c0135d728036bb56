package source

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tfshift/tfshift/refactor/internal/treepath"
)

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
		case treepath.Outside(name):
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
		out, err := git{ctx: ctx, dir: repository}.run("status", "--porcelain", "-z", "--no-renames",
			"--ignored=matching", "--untracked-files=normal", "--ignore-submodules=all", "--", dir)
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
