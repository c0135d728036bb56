package graph

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/eval"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// files is the disk as the engine would see it, with remote modules unpacked.
// It implements [eval.Files].
type files struct {
	builder *builder
	mounts  map[string]source.Tree
}

// Files returns what expressions that run in a root's folder can read, and a
// function that reports whether any of that was private.
func Files(env *Environment, tree source.Tree, dir string) (eval.Files, func() bool) {
	b := &builder{Graph: &Graph{Root: Root{Tree: tree, Dir: dir}}, env: env}
	return &files{builder: b}, func() bool { return b.Private }
}

func (f *files) mount(dir string, tree source.Tree) {
	if f.mounts == nil {
		f.mounts = map[string]source.Tree{}
	}
	f.mounts[dir] = tree
}

func (f *files) find(name string) (source.Tree, string) {
	for dir := name; len(f.mounts) > 0 && strings.Contains(dir, ".terraform/"); dir = path.Dir(dir) {
		if tree := f.mounts[dir]; tree != nil {
			return tree, path.Join(".", strings.TrimPrefix(name, dir))
		}
	}
	return f.builder.Root.Tree, name
}

func (f *files) Dir() string { return f.builder.Root.Dir }

func (f *files) ReadFile(name string) ([]byte, error) {
	tree, name := f.find(name)
	data, err := tree.ReadFile(name)
	if err == nil && tree.Private(name) {
		f.builder.Private = true
	}
	return data, err
}

// maxGlobDepth bounds how far ** descends, which ends a symlink loop, and
// maxGlobVisits how often it enters one folder, since two loops multiply.
const maxGlobDepth, maxGlobVisits = 32, 1000

func (f *files) Glob(dir, pattern string) ([]string, error) {
	base, pattern := doublestar.SplitPattern(path.Clean(pattern))
	if !doublestar.ValidatePattern(pattern) {
		return nil, doublestar.ErrBadPattern
	}
	depth := strings.Count(pattern, "/")
	if strings.Contains(pattern, "**") {
		depth = maxGlobDepth
	}
	tree, top := f.find(path.Join(dir, base))
	var names []string
	visits := map[string]int{}
	var walk func(folder string, depth int) error
	walk = func(folder string, depth int) error {
		if resolved, err := tree.Resolve(path.Join(top, folder)); err == nil {
			if visits[resolved]++; visits[resolved] > maxGlobVisits {
				ops.Exceed("symlinks lead fileset into one folder more than %d times", maxGlobVisits)
			}
		}
		entries, err := tree.ReadDir(path.Join(top, folder))
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		for _, entry := range entries {
			switch name := path.Join(folder, entry.Name); {
			case err != nil:
			case entry.IsDir && depth > 0:
				err = walk(name, depth-1)
			case !entry.IsDir && doublestar.MatchUnvalidated(pattern, name):
				names = append(names, path.Join(base, name))
			}
		}
		return err
	}
	return names, walk(".", depth)
}

// Fingerprint leaves configuration files out unless the suffix asks for them:
// a path that is wholly unknown would otherwise make every edit a change.
func (f *files) Fingerprint(prefix, suffix string) *term.Term {
	if prefix == "." {
		prefix = ""
	}
	return f.digestChanged(prefix, func(name string) bool {
		return strings.HasSuffix(name, suffix) && (suffix != "" || isContent(name))
	})
}

func isContent(name string) bool {
	return !config.IsConfigFile(path.Base(name)) && path.Ext(name) != ".md"
}

// anyChange differs between the two trees if any file does.
func (f *files) anyChange() *term.Term {
	return f.digestChanged("", func(string) bool { return true })
}

// digestChanged digests this side's content of the changed files that have a prefix and count.
func (f *files) digestChanged(prefix string, counts func(name string) bool) *term.Term {
	hash := sha256.New()
	for _, name := range f.mayDiffer(prefix) {
		if !counts(name) {
			continue
		}
		tree, name := f.find(name)
		if data, err := tree.ReadFile(name); err == nil {
			fmt.Fprintf(hash, "%q %x\n", name, sha256.Sum256(data))
		}
	}
	return term.Symbol("(files)", term.Result{}, term.String(fmt.Sprintf("%x", hash.Sum(nil))))
}

// namedIn stands for the changed files and folders that a data source's
// arguments name, since local_file, archive_file and external read them.
func (f *files) namedIn(args *term.Term) *term.Term {
	var found []*term.Term
	var visit func(argument string, value *term.Term)
	visit = func(argument string, value *term.Term) {
		value = value.Bare()
		if value.IsSequence() || value.IsMapping() {
			for i, member := range value.Args() {
				if value.IsMapping() {
					argument = value.Keys()[i]
				}
				visit(argument, member)
			}
			return
		}
		isPath := strings.Contains(argument, "dir") || strings.Contains(argument, "file") || argument == "chart"
		name, whole := eval.TreeName(f.Dir(), value)
		switch {
		case strings.HasPrefix(argument, "output"):
		case whole && (isPath || f.isChanged(name)) && (name != f.Dir() || argument != "working_dir"):
			found = append(found, f.digestChanged(strings.TrimPrefix(name+"/", "./"), func(string) bool { return true }),
				f.digestChanged(name, func(changed string) bool { return changed == name }))
		case isPath && value.Op() == term.OpTemplate:
			found = append(found, f.Fingerprint(name, ""))
		}
	}
	visit("", args)
	return tupleOf(found)
}

func (f *files) isChanged(name string) bool {
	_, changed := slices.BinarySearch(f.builder.env.Changed, name)
	return changed
}
