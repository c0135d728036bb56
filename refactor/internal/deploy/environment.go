package deploy

import (
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// environment is one way in which a root is run.
type environment struct {
	name     string
	declared bool    // by the settings, under that name
	aside    bool    // the user picked another one
	layers   []layer // over the automatic files
	backends []string
	// open holds the variables that files outside the layers may set as well.
	open map[string]bool
	// unknown says that its var files are not known at all.
	unknown   bool
	workspace string
}

// environmentsOf works out how a root's var files combine. automatic holds the
// values that the engine loads unasked, and established says that both sides have var files.
func environmentsOf(module *config.Module, files []*varFile, automatic map[string]*term.Term, established bool) []environment {
	needed := func(variable string) bool {
		return module.Variables[variable] != nil && module.Variables[variable].Required && automatic[variable] == nil
	}
	groups := groupFiles(files, needed)
	var environments []environment
	overridden := false
	for _, g := range groups {
		if slices.ContainsFunc(groups, g.underlies) {
			if alias := g.alias(); g.name == "" && alias != "" && g.suffices(module, needed) && g.isOverridden(groups) {
				environments = append(environments, environment{name: alias, layers: g.layers()})
			}
			continue
		}
		whole := &group{name: g.name}
		for _, other := range groups {
			if other == g || other.underlies(g) {
				whole.files = append(whole.files, other.files...)
			}
		}
		e := environment{name: g.name, layers: whole.layers(), open: map[string]bool{}}
		for _, other := range groups {
			if other != g && !other.underlies(g) && mayCombine(g, other, func(variable string) bool { return needed(variable) && !whole.sets(variable) }) {
				for _, variable := range other.variables() {
					e.open[variable] = !whole.sets(variable)
				}
			}
		}
		overridden = overridden || g.name != "" && g.setsAny(func(variable string) bool { return automatic[variable] != nil })
		environments = append(environments, e)
	}
	// Automatic files that suffice, and that others override, may be an environment
	// themselves. So may the defaults, where only one stage has a file, unless the
	// change is what gives the root that file.
	overridden = overridden || established && len(groups) == 1 && groups[0].isStaged() && len(groups[0].variables()) > 0
	if len(environments) == 0 || overridden && !slices.ContainsFunc(sortedKeys(module.Variables), needed) {
		environments = append(environments, environment{})
	}
	return environments
}

// matchWorkspaces gives each environment the workspace of its name. One that
// matches none may be in any; if all match, the other workspaces are added.
func matchWorkspaces(environments []environment, names map[string]bool) []environment {
	allMatch := true
	for i, e := range environments {
		if allMatch = allMatch && names[e.name]; names[e.name] {
			environments[i].workspace = e.name
		}
		delete(names, e.name)
	}
	for _, name := range sortedKeys(names) {
		if allMatch && name != defaultWorkspace {
			environments = append(environments, environment{name: name, workspace: name, unknown: true})
		}
	}
	return environments
}

// inWorkspaces puts a root's environments into the workspaces that either side names.
func inWorkspaces(environments []environment, own, other *workspaces) []environment {
	names := maps.Clone(own.names)
	maps.Copy(names, other.names)
	switch {
	case !own.used && !other.used:
		for i := range environments {
			environments[i].workspace = defaultWorkspace
		}
		return environments
	case len(names) == 0, len(names) == 1 && names[defaultWorkspace] && own.required == nil:
		// Code that only asks whether it is in the default workspace has others, of any name.
		return environments
	}
	if len(environments) > 1 || environments[0].name != "" {
		maps.DeleteFunc(names, func(name string, _ bool) bool { return !own.allows(name) })
		return matchWorkspaces(environments, names)
	}
	names[defaultWorkspace] = true
	var all []environment
	for _, name := range sortedKeys(names) {
		if e := environments[0]; own.allows(name) {
			e.name, e.workspace = name, name
			all = append(all, e)
		}
	}
	if len(all) == 0 {
		return environments
	}
	return all
}
