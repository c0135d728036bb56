// Package layout sorts the files of a tree by what their names say they are.
//
// It holds the naming conventions that discovery relies on, and parses nothing.
// So it only offers candidates: their content decides what they are.
package layout

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/terragrunt"
	"github.com/tfshift/tfshift/refactor/internal/treepath"
)

// Index is a tree, with its files sorted by what their names say they are.
type Index struct {
	Tree source.Tree
	// Configs holds the configuration files of each folder that has any.
	Configs map[string][]string
	// UnitFiles holds the folders with a Terragrunt file, and Stacks those with a stack file.
	UnitFiles map[string]bool
	Stacks    []string
	// Owned holds, sorted, the var and backend files at or below each module's
	// folder, and Loose those that may be meant for a module elsewhere.
	Owned map[string][]string
	Loose []string
	// Marks holds the lock files, version files and local states.
	Marks map[string]bool
	// Scripts holds the shell scripts, Makefiles and pipelines.
	Scripts []string
	// Ignores reports whether the settings leave a file out.
	Ignores func(string) bool

	// inert holds the folders above var files, with whether their code only declares variables and locals.
	inert map[string]bool
}

// NewIndex sorts the files of a tree, which come in name order. It leaves out the var files that are ignored.
func NewIndex(tree source.Tree, files []string, ignores func(string) bool) *Index {
	ix := &Index{
		Tree: tree, Ignores: ignores,
		Configs: map[string][]string{}, UnitFiles: map[string]bool{}, Owned: map[string][]string{}, Marks: map[string]bool{},
	}
	var values []string
	for _, name := range files {
		base := name[strings.LastIndexByte(name, '/')+1:]
		switch {
		case isScript(name, base):
			ix.Scripts = append(ix.Scripts, name)
		case !mayMatter(base) || strings.Contains(name, terragrunt.StackFolder+"/"):
		case config.IsConfigFile(base):
			ix.Configs[path.Dir(name)] = append(ix.Configs[path.Dir(name)], name)
		case base == terragrunt.UnitFile, base == terragrunt.UnitFileJSON:
			ix.UnitFiles[path.Dir(name)] = true
		case base == terragrunt.StackFile:
			ix.Stacks = append(ix.Stacks, path.Dir(name))
		case base == LockFile, base == LocalState, slices.Contains(VersionFiles, base):
			ix.Marks[name] = true
		case mayHoldValues(name) && !ignores(name):
			values = append(values, name)
		}
	}
	ix.sortByOwner(values)
	return ix
}

func (ix *Index) sortByOwner(values []string) {
	ix.findInert(values)
	holdsModules := map[string]bool{}
	for dir := range ix.Configs {
		for above := range treepath.UpFrom(dir) {
			holdsModules[above] = holdsModules[above] || above != dir
		}
	}
	for _, name := range values {
		owner, found := ix.OwnerOf(name)
		if found {
			ix.Owned[owner] = append(ix.Owned[owner], name)
		}
		// A module at the top of a repository does not own all that lies below it.
		if !found || holdsModules[owner] && owner != path.Dir(name) && !ix.UnitFiles[owner] {
			ix.Loose = append(ix.Loose, name)
		}
	}
}

// activeBlock matches the start of a block that gives a module something to do.
var activeBlock = regexp.MustCompile(`(?m)^\W*(resource|module|data|output|terraform|provider)\b|"(resource|module)"`)

// findInert finds the folders that keep var files beside declarations which
// other roots link to or copy. Nothing runs there, so they own no file.
func (ix *Index) findInert(values []string) {
	ix.inert = map[string]bool{}
	isActive := func(name string) bool {
		text, err := ix.Tree.ReadFile(name)
		return err != nil || activeBlock.Match(text)
	}
	for _, name := range values {
		owner, found := ix.OwnerOf(name)
		if _, known := ix.inert[owner]; found && !known && Containers.In(path.Base(owner)) {
			ix.inert[owner] = !slices.ContainsFunc(ix.Configs[owner], isActive)
		}
	}
}

// OwnerOf returns the nearest folder above a file that holds a module or unit.
func (ix *Index) OwnerOf(name string) (dir string, found bool) {
	for dir := range treepath.UpFrom(path.Dir(name)) {
		if ix.Configs[dir] != nil && !ix.inert[dir] || ix.UnitFiles[dir] {
			return dir, true
		}
	}
	return "", false
}

// ConfigFiles lists a folder's configuration, also where the index does not
// reach: behind a symlink, outside the top, or where git ignores it.
func (ix *Index) ConfigFiles(dir string) []string {
	if files := ix.Configs[dir]; files != nil {
		return files
	}
	entries, _ := ix.Tree.ReadDir(dir) // loading the module reports what is wrong
	var files []string
	for _, entry := range entries {
		if !entry.IsDir && config.IsConfigFile(entry.Name) {
			files = append(files, path.Join(dir, entry.Name))
		}
	}
	return files
}
