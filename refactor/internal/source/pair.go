package source

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Options says which trees to compare.
type Options struct {
	// Dir is the new tree. The default is the repository's top, or the current
	// folder outside git or with Old.
	Dir string
	// Base is the git revision of the old tree. The default is the merge base
	// with the default branch.
	Base string
	// Old is the old tree as a folder, in place of Base: the old version of Dir,
	// or of the current folder or the repository's top if those hold Dir.
	Old string
}

// Pair is the two sides of a comparison. It is safe for concurrent use.
type Pair struct {
	Old, New Tree
	// Top is the folder on disk that "." of New is.
	Top string
	// Scope is Options.Dir as a name in the trees.
	Scope string
	// Repository is the top of the git work tree on disk, or "".
	Repository string
	// Compared names the old tree for the report. It is "" after OpenWorking.
	Compared string
	// ApplyIn is the folder on disk from which PatchPath counts.
	ApplyIn string

	cwd                         string
	oldFiles, newFiles, changed func() ([]string, error)
}

// Open opens the old and the new tree. They read lazily, under ctx.
func Open(ctx context.Context, opts Options) (*Pair, error) {
	if opts.Base != "" && opts.Old != "" {
		return nil, errors.New("--base and --old both name the old tree; give only one")
	}
	p, err := locatePair(opts.Dir, opts.Old == "")
	switch {
	case err != nil:
		return nil, err
	case opts.Old != "":
		err = p.openFolders(ctx, opts.Old)
	case p.Repository == "":
		err = fmt.Errorf("%s is not in a git repository, so there is no old tree to compare with; name one with --old DIR", cmp.Or(opts.Dir, "the current folder"))
	default:
		err = p.openGit(ctx, opts.Base)
	}
	if err != nil {
		return nil, err
	}
	return p, nil
}

func locatePair(dir string, wholeRepository bool) (*Pair, error) {
	cwd, err := realFolder(".")
	if err != nil {
		return nil, err
	}
	scope, err := realFolder(cmp.Or(dir, "."))
	if err != nil {
		return nil, err
	}
	p := &Pair{Top: scope, Scope: ".", Repository: repositoryOf(scope), cwd: cwd}
	if wholeRepository && p.Repository != "" {
		p.Top = p.Repository
		if dir != "" {
			p.Scope, _ = relative(p.Top, scope)
		}
	}
	// git apply counts from the top of the repository that it runs in.
	p.ApplyIn = cmp.Or(repositoryOf(cwd), cwd)
	if _, within := relative(p.ApplyIn, p.Top); !within {
		p.ApplyIn = cmp.Or(p.Repository, p.Top)
	}
	return p, nil
}

func realFolder(dir string) (string, error) {
	info, err := os.Stat(dir)
	if err == nil && !info.IsDir() {
		err = errNotFolder
	}
	if err != nil {
		return "", fmt.Errorf("cannot open %s: %w", dir, cause(err))
	}
	return realPath(dir)
}

// repositoryOf returns the top of the work tree that holds a folder, or "".
func repositoryOf(dir string) string {
	for !isRepository(dir) {
		if dir == filepath.Dir(dir) {
			return ""
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

func isRepository(dir string) bool {
	// In a linked work tree or a submodule, .git is a file.
	return slices.ContainsFunc([]string{".git", filepath.Join(".git", "HEAD")}, func(marker string) bool {
		info, err := os.Stat(filepath.Join(dir, marker))
		return err == nil && !info.IsDir()
	})
}

// OldFiles is NewFiles for the old tree.
func (p *Pair) OldFiles() ([]string, error) { return p.oldFiles() }

// NewFiles lists the files at or below Top, sorted, for discovery. It leaves
// out caches, folders that git ignores, other repositories that are not
// submodules, the other side's folder, and what lies behind a symlink to a
// folder. Single ignored files are listed. The caller must not change the list.
func (p *Pair) NewFiles() ([]string, error) { return p.newFiles() }

// Changed lists, sorted, the files at or below Top whose content or existence
// differs, and the symlinks behind which anything differs. For a folder
// symlink, and for a submodule that is not checked out, the list holds the
// folder's own name. The caller must not change the list.
func (p *Pair) Changed() ([]string, error) { return p.changed() }

// Same reports whether a name is absent from both sides, a file with the same
// bytes on both, or a folder with the same entries (whatever their content).
// What cannot be read is not the same.
func (p *Pair) Same(name string) bool {
	before, oldErr := p.Old.ReadFile(name)
	after, newErr := p.New.ReadFile(name)
	if errors.Is(oldErr, errNotFile) && errors.Is(newErr, errNotFile) {
		oldEntries, oldErr := p.Old.ReadDir(name)
		newEntries, newErr := p.New.ReadDir(name)
		return oldErr == nil && newErr == nil && slices.Equal(oldEntries, newEntries)
	}
	if oldErr != nil || newErr != nil {
		return errors.Is(oldErr, fs.ErrNotExist) && errors.Is(newErr, fs.ErrNotExist)
	}
	return bytes.Equal(before, after)
}

// DiskPath returns where a name of the new tree lies on disk.
func (p *Pair) DiskPath(name string) string { return filepath.Join(p.Top, filepath.FromSlash(name)) }

// PatchPath returns the path of a file, which need not exist yet, for the
// headers of a diff. Symlinks are resolved, since git apply does not follow them.
func (p *Pair) PatchPath(name string) string {
	patchPath, _ := relative(p.ApplyIn, p.realDiskPath(name))
	return patchPath
}

// Applies reports whether git apply, run in the current folder, would patch a
// file. It skips one outside that folder silently, and must then run in ApplyIn.
func (p *Pair) Applies(name string) bool {
	_, within := relative(p.cwd, p.realDiskPath(name))
	return within && p.ApplyIn == cmp.Or(repositoryOf(p.cwd), p.cwd)
}

func (p *Pair) realDiskPath(name string) string {
	if resolved, _, err := locate(p.New, name); err == nil {
		name = resolved
	}
	return p.DiskPath(name)
}
