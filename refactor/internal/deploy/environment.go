package deploy

import (
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/deploy/varfile"
	"github.com/tfshift/tfshift/refactor/internal/deploy/workspace"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// environment is one way in which a root is run.
type environment struct {
	name     string
	declared bool            // by the settings, under that name
	aside    bool            // the user picked another one
	layers   []varfile.Layer // over the automatic files
	backends []string
	// open holds the variables that files outside the layers may set as well.
	open map[string]bool
	// unknown says that its var files are not known at all.
	unknown   bool
	workspace string
}

// environmentsOf returns the ways in which a root's var files are used.
func environmentsOf(l *loaded, automatic map[string]*term.Term, established bool) []environment {
	return withLayers(varfile.Environments(l.Top(), l.Vars, automatic, established))
}

// possibleEnvironments returns what some files that a root may be given add to its known environments.
func possibleEnvironments(l *loaded, files []*varfile.File, automatic map[string]*term.Term, known []environment, own, other *workspace.Usage) []environment {
	isTaken := func(name string) bool {
		return slices.ContainsFunc(known, func(e environment) bool { return e.name == name })
	}
	added := withLayers(varfile.PossibleEnvironments(l.Top(), l.Vars, files, automatic, isTaken))
	if len(added) == 0 {
		return nil
	}
	return inWorkspaces(added, own, other)[:len(added)] // the known ones stand for the other workspaces
}

func withLayers(found []varfile.Environment) []environment {
	var environments []environment
	for _, e := range found {
		environments = append(environments, environment{name: e.Name, layers: varfile.FileLayers(e.Files), open: e.Open})
	}
	return environments
}

// matchWorkspaces gives each environment the workspace of its name. One that
// matches none may be in any; if all match, the other workspaces are added.
func matchWorkspaces(environments []environment, names map[string]bool) []environment {
	allMatch := true
	for i, e := range environments {
		if names[e.name] {
			environments[i].workspace = e.name
		} else {
			allMatch = false
		}
		delete(names, e.name)
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if allMatch && name != workspace.Default {
			environments = append(environments, environment{name: name, workspace: name, unknown: true})
		}
	}
	return environments
}

// inWorkspaces puts a root's environments into the workspaces that either side names.
func inWorkspaces(environments []environment, own, other *workspace.Usage) []environment {
	names := map[string]bool{}
	maps.Copy(names, own.Names)
	maps.Copy(names, other.Names)
	switch {
	case !own.Used && !other.Used:
		for i := range environments {
			environments[i].workspace = workspace.Default
		}
		return environments
	case len(names) == 0, len(names) == 1 && names[workspace.Default] && !own.IsRestricted():
		// Code that only asks whether it is in the default workspace has others, of any name.
		return environments
	}
	if len(environments) > 1 || environments[0].name != "" {
		maps.DeleteFunc(names, func(name string, _ bool) bool { return !own.Allows(name) })
		return matchWorkspaces(environments, names)
	}
	names[workspace.Default] = true
	var all []environment
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if e := environments[0]; own.Allows(name) {
			e.name, e.workspace = name, name
			all = append(all, e)
		}
	}
	if len(all) == 0 {
		return environments
	}
	return all
}
