package source

import "errors"

// ErrOutside is the error for a path that leaves the repository, by its own
// spelling or through a symlink. What lies there is never read.
var ErrOutside = errors.New("outside the repository")

// ErrNothingToCompare is the error for a default base that is the work tree itself.
var ErrNothingToCompare = errors.New("nothing to compare")

// Tree is one side of a comparison. It is safe for concurrent use.
//
// Names are clean, slash-separated and relative to the tree's top, which is
// ".". Unlike those of fs.FS they may start with "../", since a folder given
// with --old can call modules beside it. Symlinks are followed. A name that is
// absent gives an error that is fs.ErrNotExist.
type Tree interface {
	// ReadFile returns a file's bytes, which the caller must not change.
	ReadFile(name string) ([]byte, error)
	// ReadDir lists a folder in name order.
	ReadDir(name string) ([]Entry, error)
	// Resolve returns the name of the real file or folder behind any symlinks.
	Resolve(name string) (string, error)
	// Private reports whether a file's content must stay out of reports,
	// because git ignores it or it lies outside what is being compared.
	Private(name string) bool
}

// Entry is a file or folder within a folder.
type Entry struct {
	Name  string
	IsDir bool
}
