package terragrunt

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// copied is a tree in which one folder has been copied over another, as
// Terragrunt does, but without reading anything before it is asked for.
type copied struct {
	source.Tree
	onto string
	over source.Tree
	from string
	// takes reports whether a path within from is copied.
	takes func(relative string) bool
	// origin, unless nil, names the file that a path within from is made from.
	origin func(relative string) string
}

// Mount returns tree with a folder of another tree copied to onto.
func Mount(tree source.Tree, onto string, other source.Tree, from string) source.Tree {
	c := &copied{Tree: tree, onto: onto, over: other, from: from, takes: func(string) bool { return true }}
	if other != tree {
		c.origin = func(name string) string { return path.Join(onto, name) } // it has no other name here
	}
	return c
}

// Origin returns the name of the file that a name in a unit's tree is a copy of.
func Origin(tree source.Tree, name string) string {
	c, ok := tree.(*copied)
	if !ok {
		return name
	}
	switch original, isCopy := c.original(name); {
	case !isCopy:
		return Origin(c.Tree, name)
	case c.origin != nil:
		return c.origin(original)
	default:
		return Origin(c.over, original)
	}
}

// original returns the name in over that a name is a copy of.
func (c *copied) original(name string) (string, bool) {
	relative, inside := strings.CutPrefix(name, c.onto+"/")
	switch {
	case name == c.onto:
		relative = "."
	case c.onto == "." && !strings.HasPrefix(name, ".."):
	case !inside:
		return "", false
	}
	if relative != "." && !c.takes(relative) {
		return "", false
	}
	original := path.Join(c.from, relative)
	_, err := c.over.Resolve(original)
	return original, !errors.Is(err, fs.ErrNotExist)
}

func (c *copied) ReadFile(name string) ([]byte, error) {
	if original, isCopy := c.original(name); isCopy {
		return c.over.ReadFile(original)
	}
	return c.Tree.ReadFile(name)
}

func (c *copied) Resolve(name string) (string, error) {
	if _, isCopy := c.original(name); isCopy || strings.HasPrefix(c.onto, name+"/") {
		return name, nil
	}
	return c.Tree.Resolve(name)
}

func (c *copied) Private(name string) bool {
	if original, isCopy := c.original(name); isCopy {
		return c.over.Private(original)
	}
	return c.Tree.Private(name)
}

func (c *copied) ReadDir(name string) ([]source.Entry, error) {
	entries, err := c.Tree.ReadDir(name)
	original, isCopy := c.original(name)
	if !isCopy || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return entries, err
	}
	added, err := c.over.ReadDir(original)
	if err != nil {
		return nil, err
	}
	byName := map[string]source.Entry{}
	for _, entry := range entries {
		byName[entry.Name] = entry
	}
	for _, entry := range added {
		if _, isCopy := c.original(path.Join(name, entry.Name)); isCopy {
			byName[entry.Name] = entry
		}
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b source.Entry) int { return cmp.Compare(a.Name, b.Name) }), nil
}

// Over returns the tree that the engine sees when the unit runs the module in
// dir: its own files lie over the module's, and generated files over both.
func (u *Unit) Over(tree source.Tree, dir string) source.Tree {
	working := tree
	if dir != u.Dir {
		working = &copied{Tree: tree, onto: dir, over: tree, from: u.Dir, takes: u.copies}
	}
	files := map[string]string{}
	for name, g := range u.generated {
		if _, err := working.Resolve(path.Join(dir, name)); err == nil && text(member(g.block, "if_exists")) == "skip" {
			continue
		}
		if files[name] = g.text; isConfig(name) && !strings.HasSuffix(name, ".json") {
			files[name] = signature + g.text
		}
	}
	if len(files) == 0 {
		return working
	}
	origin := func(name string) string { return Origin(tree, cmp.Or(u.generated[name].from, path.Join(dir, name))) }
	return &copied{Tree: working, onto: dir, over: source.Memory(files), from: ".", takes: func(string) bool { return true }, origin: origin}
}

var reachesOut = regexp.MustCompile(`module[\s"]|file\w*\s*\(|data[\s"]`)

// GeneratesReferences reports whether a generated file may call a module or read a file.
func (u *Unit) GeneratesReferences() bool { return u.generates(reachesOut) }

// Generated is an object of the files that the unit generates.
func (u *Unit) Generated() *term.Term {
	files := map[string]*term.Term{}
	for name, g := range u.generated {
		files[name] = term.String(g.text)
	}
	return term.Object(files)
}

func (u *Unit) copies(relative string) bool {
	matches := func(patterns []string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool {
			return doublestar.MatchUnvalidated(pattern, relative) || doublestar.MatchUnvalidated(pattern+"/**", relative)
		})
	}
	hidden := strings.HasPrefix(relative, ".") || strings.Contains(relative, "/.")
	return !matches(u.exclude) && (!hidden || relative == ".terraform.lock.hcl" || matches(u.include))
}

var declares = regexp.MustCompile(`(?m)^\s*(module|resource)[\s"]`)

// GeneratesConfiguration reports whether a generated file declares a resource or calls a module.
func (u *Unit) GeneratesConfiguration() bool { return u.generates(declares) }

func (u *Unit) generates(pattern *regexp.Regexp) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(u.generated)), func(g generated) bool { return pattern.MatchString(g.text) })
}
