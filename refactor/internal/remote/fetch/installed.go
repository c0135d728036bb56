package fetch

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/tfshift/tfshift/refactor/internal/source"
)

const (
	modulesFolder = ".terraform/modules"
	manifestFile  = modulesFolder + "/modules.json"
)

// record is what the engine notes of a module that it has installed.
type record struct{ Key, Source, Version, Dir string }

// readManifest returns nothing for a root that has not been initialised, or whose manifest is broken.
func readManifest(root string) []record {
	var manifest struct{ Modules []record }
	if data, err := source.Dir(root).ReadFile(manifestFile); err != nil || json.Unmarshal(data, &manifest) != nil {
		return nil
	}
	return manifest.Modules
}

// unpacked returns the package of a record, if it has one of its own.
func (rec record) unpacked(root string) (copyOnDisk, bool) {
	top := modulesFolder + "/" + rec.Key
	dir, within := strings.CutPrefix(path.Clean(filepath.ToSlash(rec.Dir))+"/", top+"/")
	resolved, err := source.Dir(root).Resolve(top)
	pkg := copyOnDisk{top: filepath.Join(root, filepath.FromSlash(top)), Dir: path.Join(".", dir), Version: rec.Version}
	return pkg, within && err == nil && resolved == top
}

// installed returns a release from what init left in a root, where that is
// provably the release. A clone serves any tag or commit that it holds, from its
// objects. Any other package must have the version, and be as it was unpacked.
func (s *Store) installed(ctx context.Context, r Request, root string) (copyOnDisk, bool) {
	for _, rec := range readManifest(root) {
		have, err := Parse(rec.Source, rec.Version)
		pkg, found := rec.unpacked(root)
		if err != nil || !found || have.kind != r.kind || have.pkg != r.pkg || !s.untracked(ctx, root) {
			continue
		}
		if r.kind == gitRepository {
			if pkg, err := s.fromGit(ctx, r, filepath.Join(pkg.top, ".git"), true); err == nil {
				return pkg, true
			}
		} else if have.subdir == r.subdir && r.admits(have.Release) && untouched(pkg.top, filepath.Join(root, manifestFile)) {
			pkg.floating = !r.LooksPinned()
			return pkg, true
		}
	}
	return copyOnDisk{}, false
}

// admits reports whether init would be content with a release that is installed.
func (r Release) admits(installed Release) bool {
	if r.kind != registry || r.LooksPinned() {
		return r.version == installed.version
	}
	have, err := version.NewVersion(installed.version)
	constraints, _ := version.NewConstraint(r.version) // none, if the call has no version
	return err == nil && constraints.Check(have)
}

// untracked reports whether git holds nothing of a root's .terraform. What a
// pull request puts there could pass for any release.
func (s *Store) untracked(ctx context.Context, root string) bool {
	if s.Repository == "" {
		return true
	}
	tracked, err := process{dir: root, protocols: "none"}.git(ctx, "ls-files", "--", ":(icase).terraform")
	return err == nil && tracked == ""
}

// untouched reports whether nothing in a package is newer than the manifest, which the engine writes last.
func untouched(dir, manifest string) bool {
	written, err := os.Stat(manifest)
	if err != nil {
		return false
	}
	err = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.Name() == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		info, err := entry.Info()
		if err == nil && info.ModTime().After(written.ModTime()) {
			return errors.New("edited")
		}
		return err
	})
	return err == nil
}
