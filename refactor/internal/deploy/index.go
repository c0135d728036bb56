package deploy

import (
	"path"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/terragrunt"
)

const lockFile = ".terraform.lock.hcl"

// view is one side's tree, with its files sorted by what their names say they are.
type view struct {
	tree  source.Tree
	isNew bool
	// configs holds the configuration files of each folder that has any.
	configs map[string][]string
	// unitFiles holds the folders with a Terragrunt file, and stacks those with a stack file.
	unitFiles map[string]bool
	stacks    []string
	// units holds those of them that are run, and what the stacks generate.
	units map[string]*unit
	// included holds the folders whose Terragrunt file is there for others to include.
	included map[string]bool
	// owned holds the var and backend files at or below each module's folder,
	// and loose those that may be meant for a module elsewhere.
	owned map[string][]string
	loose []string
	// marks holds the lock files, version files and local states.
	marks map[string]bool
}

func newView(tree source.Tree, files []string, isNew bool, ignores func(string) bool) *view {
	v := &view{tree: tree, isNew: isNew, configs: map[string][]string{}, unitFiles: map[string]bool{}, units: map[string]*unit{}, included: map[string]bool{}, owned: map[string][]string{}, marks: map[string]bool{}}
	var values []string
	for _, name := range files {
		base := name[strings.LastIndexByte(name, '/')+1:]
		switch {
		case !mayMatter(base) || strings.Contains(name, terragrunt.StackFolder+"/"):
		case config.IsConfigFile(base):
			v.configs[path.Dir(name)] = append(v.configs[path.Dir(name)], name)
		case base == terragrunt.UnitFile, base == terragrunt.UnitFileJSON:
			v.unitFiles[path.Dir(name)] = true
		case base == terragrunt.StackFile:
			v.stacks = append(v.stacks, path.Dir(name))
		case base == lockFile, base == "terraform.tfstate", slices.Contains(versionFiles, base):
			v.marks[name] = true
		case mayHoldValues(name) && !ignores(name):
			values = append(values, name)
		}
	}
	v.sortByOwner(values)
	return v
}

func (v *view) sortByOwner(values []string) {
	holdsModules := map[string]bool{}
	for dir := range v.configs {
		for above := range upFrom(dir) {
			holdsModules[above] = holdsModules[above] || above != dir
		}
	}
	for _, name := range values {
		owner, found := v.ownerOf(name)
		if found {
			v.owned[owner] = append(v.owned[owner], name)
		}
		// A module at the top of a repository does not own all that lies below it.
		if !found || holdsModules[owner] && owner != path.Dir(name) && !v.unitFiles[owner] {
			v.loose = append(v.loose, name)
		}
	}
}

// mayMatter passes over most files of a large repository by their extension.
func mayMatter(base string) bool {
	switch path.Ext(base) {
	case ".tf", ".tofu", ".json", ".hcl", ".tfvars", ".tfbackend", ".tfstate", ".conf", ".config", ".backend", base:
		return true
	}
	return false
}

func (v *view) ownerOf(name string) (dir string, found bool) {
	for dir := range upFrom(path.Dir(name)) {
		if v.configs[dir] != nil || v.unitFiles[dir] {
			return dir, true
		}
	}
	return "", false
}

// configFiles lists a folder's configuration, also where the index does not
// reach: behind a symlink, outside the top, or where git ignores it.
func (v *view) configFiles(dir string) []string {
	if files := v.configs[dir]; files != nil {
		return files
	}
	entries, _ := v.tree.ReadDir(dir) // loading the module reports what is wrong
	var files []string
	for _, entry := range entries {
		if !entry.IsDir && config.IsConfigFile(entry.Name) {
			files = append(files, path.Join(dir, entry.Name))
		}
	}
	return files
}

// isBackendFile reports whether a file is named like an argument of -backend-config.
func isBackendFile(name string) bool {
	switch path.Ext(name) {
	case ".tfbackend", ".backend":
		return true
	case ".hcl", ".conf", ".config", ".tfvars":
		return strings.Contains(path.Base(name), "backend") || slices.Contains([]string{"backend", "backends", "backend-config", "backend-configs"}, path.Base(path.Dir(name)))
	}
	return false
}

// mayHoldValues accepts var files, backend files, and those such as env/prod.hcl
// or prod.json, of which only the content can tell.
func mayHoldValues(name string) bool {
	if config.IsVarFile(name) || isBackendFile(name) {
		return true
	}
	folder := path.Base(path.Dir(name))
	switch path.Ext(name) {
	case ".hcl", ".conf", ".config":
		return isData(name) && (hasWord(path.Base(name), stageWords) || containerWords[folder] || stageWords[folder])
	case ".json":
		return stageWords[strings.TrimSuffix(path.Base(name), ".json")]
	}
	return false
}
