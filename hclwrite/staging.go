package hclwrite

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// temporaryName matches only the names that prepare makes.
var temporaryName = regexp.MustCompile(`^\.tfshift-[A-Z2-7]{26,}\.tmp$`)

// staging owns the temporary files and new folders of one Write.
type staging struct {
	made  []string
	ready map[string]bool // folders that exist and have been swept
}

// prepare puts a file's new content beside it, on the same file system, so
// that a rename can replace it. For a deletion that proves the folder writable.
func (s *staging) prepare(f *file) error {
	dir := filepath.Dir(f.path)
	if err := s.prepareFolder(dir); err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	if f.info != nil {
		mode = f.info.Mode()
	}
	f.temporary = filepath.Join(dir, ".tfshift-"+rand.Text()+".tmp")
	out, err := os.OpenFile(f.temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode.Perm())
	if err != nil {
		return err
	}
	s.made = append(s.made, f.temporary)
	_, err = out.Write(f.After)
	if err == nil && f.info != nil {
		keepOwner(out, f.info)
		err = out.Chmod(mode) // the umask has narrowed it
	}
	return errors.Join(err, out.Sync(), out.Close())
}

func (s *staging) prepareFolder(dir string) error {
	if s.ready[dir] {
		return nil
	}
	if s.ready == nil {
		s.ready = map[string]bool{}
	}
	s.ready[dir] = true
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return s.makeFolder(dir)
	}
	for _, entry := range entries {
		if temporaryName.MatchString(entry.Name()) {
			_ = os.Remove(filepath.Join(dir, entry.Name())) // one that stays does no harm
		}
	}
	return err
}

func (s *staging) makeFolder(dir string) error {
	err := os.Mkdir(dir, 0o777)
	if errors.Is(err, fs.ErrNotExist) && dir != filepath.Dir(dir) {
		if err = s.makeFolder(filepath.Dir(dir)); err == nil {
			err = os.Mkdir(dir, 0o777)
		}
	}
	if err == nil {
		s.made = append(s.made, dir)
	}
	return err
}

// undo puts back files that were replaced before a later one failed.
func (s *staging) undo(files []*file) error {
	var failures []error
	for _, f := range slices.Backward(files) {
		f.After = f.Before
		err := s.prepare(f)
		if err == nil {
			err = f.replace()
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("%s was already written and cannot be put back: %w", f.Name, err))
		}
	}
	return errors.Join(failures...)
}

// discard removes what was made and not used. Removal fails, as it should,
// for a file that has been renamed and for a folder that holds one.
func (s *staging) discard() {
	for _, name := range slices.Backward(s.made) {
		_ = os.Remove(name)
	}
}
