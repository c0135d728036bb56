package planjson

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// sandbox is a private copy of a folder. It is a copy, and not a set of links,
// because init rewrites the lock file and data sources such as archive_file
// write while they are read.
type sandbox struct {
	dir      string // the temporary folder
	original string
	top      string // the copy of original, at the same path below dir
}

func newSandbox(original string) (*sandbox, error) {
	original, err := realPath(original)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "tfshift-plan-")
	if err != nil {
		return nil, err
	}
	resolved, err := realPath(dir)
	if err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	return &sandbox{resolved, original, filepath.Join(resolved, "copy", original[len(filepath.VolumeName(original)):])}, nil
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

func (s *sandbox) remove() error { return os.RemoveAll(s.dir) }

// counterpart returns the place of an absolute path in the copy, or the path itself if it was not copied.
func (s *sandbox) counterpart(path string) string {
	if rel, err := filepath.Rel(s.original, path); err == nil && filepath.IsLocal(rel) {
		return filepath.Join(s.top, rel)
	}
	return path
}

// folder returns the path of a folder of the copy. It refuses one that a link leads out of.
func (s *sandbox) folder(name string) (string, error) {
	path := filepath.Join(s.top, filepath.FromSlash(name))
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	if rel, err := filepath.Rel(s.top, resolved); err != nil || !filepath.IsLocal(rel) {
		return "", errors.New(name + " lies outside the copy, where init would change your files")
	}
	return path, nil
}

// fill makes the copy for planning the given root, and lays files over it.
func (s *sandbox) fill(ctx context.Context, root string, files map[string][]byte) error {
	data := filepath.Join(s.original, filepath.FromSlash(root), dataDir())
	err := filepath.WalkDir(s.original, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err == nil && entry.IsDir() && path != data && s.isCache(path):
			return fs.SkipDir
		case err == nil:
			err = s.copy(path, entry, path == data)
		}
		if errors.Is(err, fs.ErrPermission) {
			return nil // the engine could not read it either
		}
		return err
	})
	for name, content := range files {
		err = errors.Join(err, s.write(name, content))
	}
	s.linkSurroundings()
	return err
}

func (s *sandbox) isCache(path string) bool {
	name := filepath.Base(path)
	return path == s.dir || path != s.original && (name == ".git" || name == ".terraform" || name == ".terragrunt-cache")
}

func (s *sandbox) copy(path string, entry fs.DirEntry, isData bool) error {
	target := s.counterpart(path)
	switch {
	case entry.IsDir():
		return os.MkdirAll(target, 0o700)
	case entry.Type().IsRegular():
		return copyFile(path, target)
	case entry.Type()&fs.ModeSymlink == 0:
		return nil
	case isData:
		return errors.New(path + " is a link, through which init would change your files")
	}
	link, err := os.Readlink(path)
	if err != nil {
		return err
	}
	if filepath.IsAbs(link) {
		link = s.counterpart(link)
	}
	return os.Symlink(link, target)
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	// Modes count towards the hash of an archive, so the umask must not apply.
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Chmod(info.Mode().Perm()), target.Close())
}

// write replaces a file of the copy, or deletes it if content is nil. It follows no link out of the copy.
func (s *sandbox) write(name string, content []byte) error {
	root, err := os.OpenRoot(s.top)
	if err != nil {
		return err
	}
	defer root.Close()
	name = filepath.FromSlash(name)
	if err := root.RemoveAll(name); err != nil || content == nil {
		return err
	}
	if err := root.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	return root.WriteFile(name, content, 0o600)
}

// linkSurroundings lets relative paths that leave the copy, such as that of a
// local state, reach what they would from the original. Where a link cannot be
// made, the engine reports the missing file.
func (s *sandbox) linkSurroundings() {
	original, copied := s.original, s.top
	for original != filepath.Dir(original) {
		original, copied = filepath.Dir(original), filepath.Dir(copied)
		entries, _ := os.ReadDir(original)
		for _, entry := range entries {
			_ = os.Symlink(filepath.Join(original, entry.Name()), filepath.Join(copied, entry.Name()))
		}
	}
}
