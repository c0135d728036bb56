package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/tfshift/tfshift/refactor/internal/memo"
)

// MaxFileSize is the size in bytes of the largest file that a tree reads.
const MaxFileSize = 256 << 20

// ErrTooLarge is the error for a file over MaxFileSize.
var ErrTooLarge = fmt.Errorf("larger than the limit of %d MiB", MaxFileSize>>20)

type kind int

const (
	absent kind = iota
	regular
	folder
	symlink
	special // a pipe, socket or device
)

// store holds files without following symlinks. Its names never climb, and
// every parent of a name that it is asked about is one of its real folders.
type store interface {
	kind(name string) (kind, error)
	// content is a regular file's bytes, or a symlink's target.
	content(name string) ([]byte, error)
	children(name string) (map[string]kind, error)
}

// disk is the store of a folder on disk.
type disk struct {
	root     string
	kinds    memo.Fallible[string, kind, error]
	contents memo.Fallible[string, []byte, error]
	listings memo.Fallible[string, map[string]kind, error]
}

func (d *disk) path(name string) string { return filepath.Join(d.root, filepath.FromSlash(name)) }

func (d *disk) kind(name string) (kind, error) {
	return d.kinds.Get(name, func() (kind, error) {
		info, err := os.Lstat(d.path(name))
		if errors.Is(err, fs.ErrNotExist) {
			return absent, nil
		}
		if err != nil {
			return absent, cause(err)
		}
		return kindOf(info.Mode()), nil
	})
}

func (d *disk) content(name string) ([]byte, error) {
	return d.contents.Get(name, func() ([]byte, error) {
		info, err := os.Lstat(d.path(name))
		switch {
		case err != nil:
			return nil, cause(err)
		case kindOf(info.Mode()) == symlink:
			target, err := os.Readlink(d.path(name))
			return []byte(target), cause(err)
		case info.Size() > MaxFileSize:
			return nil, ErrTooLarge
		}
		data, err := os.ReadFile(d.path(name))
		return data, cause(err)
	})
}

func (d *disk) children(name string) (map[string]kind, error) {
	return d.listings.Get(name, func() (map[string]kind, error) {
		entries, err := os.ReadDir(d.path(name))
		kinds := make(map[string]kind, len(entries))
		for _, entry := range entries {
			kinds[entry.Name()] = kindOf(entry.Type())
		}
		return kinds, cause(err)
	})
}

func kindOf(mode fs.FileMode) kind {
	switch {
	case mode.IsRegular():
		return regular
	case mode.IsDir():
		return folder
	case mode&fs.ModeSymlink != 0:
		return symlink
	}
	return special
}

// kindAt is s.kind for a name whose parents may not be folders of s.
func kindAt(s store, name string) (kind, error) {
	if name == "." {
		return folder, nil
	}
	if parent, err := kindAt(s, path.Dir(name)); parent != folder {
		return absent, err
	}
	return s.kind(name)
}

// cause drops the absolute path from an error, which has no place in a report.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
