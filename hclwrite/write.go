package hclwrite

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var (
	// ErrStale is the error for a file that is no longer what Change.Before says.
	ErrStale = errors.New("it has changed since it was read")
	// ErrForbidden is the error for a file outside the allowed folders, or in .git.
	ErrForbidden = errors.New("it lies outside the folders that may be written")
)

// Write makes changes on disk, where each Name is a path that must lead into
// one of the allowed folders. Modes and symlinks are kept, and missing folders made.
//
// Every file is prepared and checked before any is replaced, and each is
// replaced in one step. An error, or the end of ctx, leaves all as they were
// unless its message says otherwise. A kill leaves each file wholly old or
// wholly new, and perhaps hidden temporary files, which no engine loads and
// the next Write to that folder removes.
func Write(ctx context.Context, changes []Change, allowed []string) error {
	files, err := locateAll(changes, allowed)
	if err != nil {
		return err
	}
	var s staging
	defer s.discard()
	for _, f := range files {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := s.prepare(f); err != nil {
			return f.failure(err)
		}
	}
	// Preparing takes time, in which an editor may have saved.
	for _, f := range files {
		if err := f.verify(); err != nil {
			return f.failure(err)
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	for i, f := range files {
		if err := f.replace(); err != nil {
			return errors.Join(f.failure(err), s.undo(files[:i]))
		}
	}
	return nil
}

// file is a change on its way to disk.
type file struct {
	Change
	path      string      // with symlinks resolved
	info      fs.FileInfo // of the file that is replaced, if any
	temporary string      // holds After, once prepared
}

// locateAll puts deletions last, so that a kill cannot lose text that moves between files.
func locateAll(changes []Change, allowed []string) ([]*file, error) {
	folders := make([]string, len(allowed))
	for i, dir := range allowed {
		var err error
		if folders[i], err = resolve(dir); err != nil {
			return nil, err
		}
	}
	var writes, deletions []*file
	seen := map[string]string{}
	for _, change := range slices.DeleteFunc(slices.Clone(changes), Change.empty) {
		f := &file{Change: change}
		if err := f.locate(folders); err != nil {
			return nil, f.failure(err)
		}
		if other, twice := seen[f.path]; twice {
			return nil, f.failure(fmt.Errorf("it is the same file as %s, which also changes", other))
		}
		seen[f.path] = f.Name
		if f.After == nil {
			deletions = append(deletions, f)
		} else {
			writes = append(writes, f)
		}
	}
	return append(writes, deletions...), nil
}

func (f *file) locate(folders []string) (err error) {
	if f.path, err = resolve(f.Name); err != nil {
		return err
	}
	if !slices.ContainsFunc(folders, f.liesIn) {
		return ErrForbidden
	}
	if info, err := os.Lstat(f.Name); err == nil && info.Mode()&fs.ModeSymlink != 0 && (f.Before == nil || f.After == nil) {
		return errors.New("it is a symlink, so it can be neither created nor deleted")
	}
	return f.verify()
}

func (f *file) liesIn(dir string) bool {
	rel, err := filepath.Rel(dir, f.path)
	return err == nil && filepath.IsLocal(rel) &&
		!slices.Contains(strings.Split(strings.ToLower(rel), string(filepath.Separator)), ".git")
}

// resolve returns an absolute path, with the symlinks followed in as much of it as exists.
func resolve(name string) (string, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(name)
	if !errors.Is(err, fs.ErrNotExist) || name == filepath.Dir(name) {
		return resolved, err
	}
	dir, err := resolve(filepath.Dir(name))
	return filepath.Join(dir, filepath.Base(name)), err
}

func (f *file) verify() error {
	info, err := os.Lstat(f.path)
	missing := errors.Is(err, fs.ErrNotExist)
	switch {
	case missing && f.Before == nil:
		return nil
	case err != nil && !missing:
		return err
	case missing || f.Before == nil || !info.Mode().IsRegular() || info.Size() != int64(len(f.Before)):
		return ErrStale
	}
	f.info = info
	current, err := os.ReadFile(f.path)
	if err == nil && !bytes.Equal(current, f.Before) {
		return ErrStale
	}
	return err
}

func (f *file) replace() error {
	if f.After == nil {
		return os.Remove(f.path)
	}
	return os.Rename(f.temporary, f.path)
}

// failure names the user's file in place of a temporary one.
func (f *file) failure(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot write %s: %w", f.Name, err)
}
