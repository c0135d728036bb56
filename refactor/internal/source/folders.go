package source

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// openFolders takes the old tree from a folder.
func (p *Pair) openFolders(ctx context.Context, old string) error {
	oldTop, err := realFolder(old)
	if err != nil {
		return fmt.Errorf("--old: %w", err)
	}
	p.widenTo(oldTop)
	before, after := newFolderSide(ctx, oldTop), newFolderSide(ctx, p.Top)
	before.scope, after.scope = p.Scope, p.Scope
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

// widenTo raises Top to the current folder or the repository's top, if that is
// what old is a version of. DIR then only narrows the scope, as it does with --base.
func (p *Pair) widenTo(old string) {
	for _, top := range []string{p.cwd, p.Repository} {
		scope, within := relative(top, p.Top)
		if top != "" && top != old && within && scope != "." && standsAbove(old, p.Top, scope) {
			p.Top, p.Scope, p.Repository = top, scope, repositoryOf(top)
			return
		}
	}
}

// standsAbove reports whether old is no version of dir, but of the folder from which scope leads to dir.
func standsAbove(old, dir, scope string) bool {
	holds := func(folder, name string) bool {
		_, err := os.Stat(filepath.Join(folder, filepath.FromSlash(name)))
		return err == nil
	}
	if filepath.Base(old) == filepath.Base(dir) {
		return false
	}
	if holds(old, scope) {
		return !holds(dir, scope)
	}
	// The change may add dir, beside others.
	entries, _ := os.ReadDir(dir) // it has been opened
	first, _, _ := strings.Cut(scope, "/")
	return holds(old, first) && !slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return holds(old, entry.Name()) })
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
