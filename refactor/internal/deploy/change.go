package deploy

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/settings"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/terragrunt"
)

// change answers what differs between the two trees.
type change struct {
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

func newChange(pair *source.Pair, names []string) *change {
	c := &change{pair: pair, names: names, modules: map[string][]string{}, unlisted: pair.Top != pair.Repository && pair.Old != pair.New}
	for _, name := range names {
		if config.IsConfigFile(name) {
			c.modules[path.Dir(name)] = append(c.modules[path.Dir(name)], name)
		}
		if ext := path.Ext(name); isData(name) {
			c.data = true
		} else if !slices.Contains(c.endings, ext+`"`) {
			c.endings = append(c.endings, ext+`"`)
		}
	}
	return c
}

// notData are the files that tools and people read, and a configuration does not.
var notData = []string{lockFile, settings.Name, terragrunt.UnitFile, terragrunt.UnitFileJSON, terragrunt.StackFile, "README.md", "CHANGELOG.md"}

func isData(name string) bool {
	return !config.IsConfigFile(name) && !config.IsVarFile(name) && !slices.Contains(notData, path.Base(name))
}

// differs reports whether a file differs, or lies behind a link or submodule that does.
func (c *change) differs(name string) bool {
	if outside(name) {
		return !c.pair.Same(name)
	}
	for above := range upFrom(name) {
		if _, found := slices.BinarySearch(c.names, above); found {
			return true
		}
	}
	return false
}

// under lists the changed names below a folder.
func (c *change) under(dir string) []string {
	if dir == "." {
		return c.names
	}
	first, _ := slices.BinarySearch(c.names, dir+"/")
	end, _ := slices.BinarySearch(c.names, dir+"0") // the byte after the slash
	return c.names[first:end]
}

// differsBelow reports whether a file, or anything in a folder, may differ.
func (c *change) differsBelow(name string) bool {
	if outside(name) {
		_, err := c.pair.New.ReadDir(name)
		return err == nil || c.differs(name)
	}
	return c.differs(name) || len(c.under(name)) > 0
}

// hasEnding reports whether the name of a changed file of code or prose ends in tail.
func (c *change) hasEnding(tail string) bool {
	return slices.Contains(c.endings, path.Ext(tail)+`"`) && slices.ContainsFunc(c.names, func(name string) bool { return strings.HasSuffix(name, tail) })
}

// touches reports whether the configuration in a folder differs in more than comments and layout.
func (d *discovery) touches(dir string) bool {
	files := d.change.modules[dir]
	if d.new.configs[dir] == nil {
		// Such a folder may not be among those whose changes are listed.
		files = slices.Concat(d.old.configFiles(dir), d.new.configFiles(dir))
	}
	return slices.ContainsFunc(files, func(name string) bool {
		before, oldErr := d.old.tree.ReadFile(name)
		after, newErr := d.new.tree.ReadFile(name)
		switch {
		case oldErr != nil || newErr != nil:
			return true
		case bytes.Equal(before, after):
			return slices.Contains(d.change.modules[dir], name) // as one that is about to be edited is
		}
		return path.Ext(name) == ".json" || !config.SameCode(before, after)
	})
}

// touchesSurroundings reports whether a var, backend, lock or version file that
// may apply to a folder differs.
func (d *discovery) touchesSurroundings(dir string) bool {
	return slices.ContainsFunc(d.surroundings, func(name string) bool {
		switch base := path.Base(name); {
		case base == lockFile:
			return path.Dir(name) == dir
		case strings.HasSuffix(base, "-version"), base == toolVersions:
			return within(path.Dir(name), dir)
		}
		return slices.ContainsFunc(d.views(), func(v *view) bool {
			_, isOwned := slices.BinarySearch(v.owned[dir], name)
			_, isLoose := slices.BinarySearch(v.loose, name)
			return isOwned || isLoose && d.mayServe(name, dir)
		})
	})
}

func isSurrounding(name string) bool {
	base := path.Base(name)
	return base == lockFile || slices.Contains(versionFiles, base) || mayHoldValues(name)
}
