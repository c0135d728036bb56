package impact

import (
	"path"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/deploy/layout"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/treepath"
)

// Change answers what differs between the two trees.
type Change struct {
	pair  *source.Pair
	names []string // sorted
	// modules holds the configuration files that differ, by folder.
	modules map[string][]string
	// data says that a file differs that a computed path may lead to. The others
	// are read only by modules that spell out one of their endings, or list a folder.
	data    bool
	endings []string
	// unlisted says that files outside the top can be read, and may differ.
	unlisted bool
}

// NewChange takes the sorted names of the files that differ.
func NewChange(pair *source.Pair, names []string) *Change {
	c := &Change{pair: pair, names: names, modules: map[string][]string{}, unlisted: pair.Top != pair.Repository && pair.Old != pair.New}
	for _, name := range names {
		if config.IsConfigFile(name) {
			c.modules[path.Dir(name)] = append(c.modules[path.Dir(name)], name)
		}
		if ext := path.Ext(name); layout.IsData(name) {
			c.data = true
		} else if !slices.Contains(c.endings, ext+`"`) {
			c.endings = append(c.endings, ext+`"`)
		}
	}
	return c
}

// Differs reports whether a file differs, or lies behind a link or submodule that does.
func (c *Change) Differs(name string) bool {
	if treepath.Outside(name) {
		return !c.pair.Same(name)
	}
	for above := range treepath.UpFrom(name) {
		if _, found := slices.BinarySearch(c.names, above); found {
			return true
		}
	}
	return false
}

// Under lists the changed names below a folder.
func (c *Change) Under(dir string) []string {
	if dir == "." {
		return c.names
	}
	first, _ := slices.BinarySearch(c.names, dir+"/")
	end, _ := slices.BinarySearch(c.names, dir+"0") // the byte after the slash
	return c.names[first:end]
}

// differsBelow reports whether a file, or anything in a folder, may differ.
func (c *Change) differsBelow(name string) bool {
	if treepath.Outside(name) {
		_, err := c.pair.New.ReadDir(name)
		return err == nil || c.Differs(name)
	}
	return c.Differs(name) || len(c.Under(name)) > 0
}

// hasEnding reports whether the name of a changed file of code or prose ends in tail.
func (c *Change) hasEnding(tail string) bool {
	return slices.Contains(c.endings, path.Ext(tail)+`"`) && slices.ContainsFunc(c.names, func(name string) bool { return strings.HasSuffix(name, tail) })
}

// Any reports whether any file differs.
func (c *Change) Any() bool { return len(c.names) > 0 }

// AnyModule reports whether any configuration file differs.
func (c *Change) AnyModule() bool { return len(c.modules) > 0 }
