package source

import (
	"context"
	"fmt"
	"path"
	"slices"
	"sync"
)

// openGit makes the old tree from the work tree and the base's version of what
// differs. Its cost thus follows the change, and ignored files are on both sides.
func (p *Pair) openGit(ctx context.Context, ref string) error {
	g := git{ctx: ctx, dir: p.Repository}
	base, err := g.findBase(ref)
	if err != nil {
		return err
	}
	s := &survey{disk: &disk{root: p.Top}, old: map[string]version{}, unseen: map[string]version{}}
	if err := s.add(g, "", base.commit); err != nil {
		return err
	}
	s.files = sortedSet(s.files)
	after := &storeTree{store: newLayer(s.disk, s.unseen), root: p.Top, top: "."}
	before := &storeTree{store: newLayer(after.store, s.old), root: p.Top, top: "."}
	after.private = func(name string) bool { return !s.listed(name) && !after.isFolder(name) }
	before.private = func(name string) bool {
		if _, differs := s.old[name]; differs {
			// It was tracked, but may be ignored now.
			_, k, _ := after.follow(name)
			return k == regular && after.Private(name)
		}
		return !s.listed(name) && !before.isFolder(name)
	}
	p.Old, p.New, p.Compared = before, after, base.words
	newFiles := sync.OnceValue(func() []string { return s.newFiles(after) })
	p.newFiles = func() ([]string, error) { return newFiles(), nil }
	p.oldFiles = sync.OnceValues(func() ([]string, error) { return s.oldFiles(before, newFiles()), nil })
	changed := sync.OnceValue(func() []string { return s.changed(p) })
	p.changed = func() ([]string, error) { return changed(), nil }

	if ref == "" && len(changed()) == 0 {
		if head, _ := g.commit("HEAD"); head == base.commit {
			return fmt.Errorf("%w: HEAD is %s and the work tree is clean; name the old tree with --base, such as --base HEAD~1", ErrNothingToCompare, base.words)
		}
	}
	return nil
}

// listed reports whether a file is tracked, or untracked and not ignored.
func (s *survey) listed(name string) bool {
	_, found := slices.BinarySearch(s.files, name)
	return found
}

func (s *survey) newFiles(after *storeTree) []string {
	folderLinks := nameSet{}
	for _, name := range slices.Concat(s.links, s.ignored) {
		if after.isFolder(name) {
			folderLinks[name] = true
		}
	}
	return sortedSet(slices.DeleteFunc(slices.Concat(s.files, s.ignored), func(name string) bool {
		return inCache(name) || folderLinks[name]
	}))
}

func (s *survey) oldFiles(before *storeTree, newFiles []string) []string {
	files := slices.DeleteFunc(slices.Clone(newFiles), func(name string) bool {
		_, differs := s.old[name]
		return differs
	})
	for name, v := range s.old {
		if (v.kind == regular || v.kind == symlink && !before.isFolder(name)) && !inCache(name) {
			files = append(files, name)
		}
	}
	return sortedSet(files)
}

func (s *survey) changed(p *Pair) []string {
	var changed []string
	for name, v := range s.old {
		if path.Base(name) != ".git" && (v.kind != symlink || !p.sameTarget(name)) {
			changed = append(changed, name)
		}
	}
	// A link can lead to a folder that holds another link, so repeat until none is added.
	touched, links := nameSet{}, slices.Clone(s.links)
	for done := 0; done < len(changed); {
		for _, name := range changed[done:] {
			for ; !touched[name]; name = path.Dir(name) {
				touched[name] = true
			}
		}
		done = len(changed)
		links = slices.DeleteFunc(links, func(link string) bool {
			before, _ := p.Old.Resolve(link)
			after, _ := p.New.Resolve(link)
			differs := before != after || touched[after]
			if differs {
				changed = append(changed, link)
			}
			return differs
		})
	}
	return sortedSet(changed)
}
