package source

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"github.com/tfshift/tfshift/refactor/internal/treepath"
)

// OpenWorking opens one tree as both sides, for commands that have no old
// tree. It works without git, but Top is the repository's if there is one.
func OpenWorking(ctx context.Context, dir string) (*Pair, error) {
	p, err := locatePair(dir, true)
	if err != nil {
		return nil, err
	}
	p.openWorking(ctx)
	return p, nil
}

// OpenAround opens, as both sides, all that may call the module in a folder,
// and returns that folder's name in it. That is the repository. Outside git it
// is the folder beside the nearest one named modules, or else the module's own.
func OpenAround(ctx context.Context, dir string) (p *Pair, module string, err error) {
	folder, err := realFolder(cmp.Or(dir, "."))
	if err != nil {
		return nil, "", err
	}
	if p, err = locatePair(cmp.Or(repositoryOf(folder), besideModules(folder)), true); err != nil {
		return nil, "", err
	}
	p.openWorking(ctx)
	module, _ = relative(p.Top, folder)
	return p, module, nil
}

func besideModules(folder string) string {
	for above := filepath.Dir(folder); above != filepath.Dir(above); above = filepath.Dir(above) {
		if filepath.Base(above) == "modules" {
			return filepath.Dir(above)
		}
	}
	return folder
}

func (p *Pair) openWorking(ctx context.Context) {
	side := newFolderSide(ctx, p.Top)
	side.scope = p.Scope
	p.Old, p.New = side.tree, side.tree
	p.oldFiles, p.newFiles = side.files, side.files
	p.changed = func() ([]string, error) { return nil, nil }
}

// Edited returns the pair whose Old is p's New, and whose New is an edited copy
// of that. names are the real names of the files that count as changed, added or deleted.
func (p *Pair) Edited(edited Tree, names []string) *Pair {
	next := *p
	next.Old, next.New, next.oldFiles = p.New, edited, p.newFiles
	next.Compared = "the tree as it stands"
	names = slices.Sorted(slices.Values(names))
	isEdited := func(name string) bool {
		_, found := slices.BinarySearch(names, name)
		return found
	}
	next.newFiles = sync.OnceValues(func() ([]string, error) {
		files, err := p.newFiles()
		files = slices.DeleteFunc(slices.Clone(files), isEdited)
		for _, name := range names {
			if _, absent := edited.Resolve(name); absent == nil && !treepath.Outside(name) {
				files = append(files, name)
			}
		}
		slices.Sort(files)
		return files, err
	})
	next.changed = sync.OnceValues(func() ([]string, error) {
		files, err := p.newFiles()
		changed := slices.DeleteFunc(slices.Clone(names), treepath.Outside)
		for _, name := range files {
			if !mayLinkToConfiguration(name) {
				continue
			}
			if target, broken := p.New.Resolve(name); broken == nil && target != name && isEdited(target) {
				changed = append(changed, name)
			}
		}
		slices.Sort(changed)
		return slices.Compact(changed), err
	})
	return &next
}

// mayLinkToConfiguration spares most files of a large repository a look at the disk.
func mayLinkToConfiguration(name string) bool {
	return slices.Contains([]string{".tf", ".tofu", ".tfvars", ".hcl", ".json"}, path.Ext(name))
}
