package deploy

import (
	"cmp"
	"path"
	"slices"
	"strings"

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

// group is the var files that are named after one environment.
type group struct {
	name  string
	files []*varFile
}

func (g *group) sets(variable string) bool {
	return slices.ContainsFunc(g.files, func(f *varFile) bool { return f.values[variable] != nil })
}

// setsAny reports whether the group sets a variable for which test holds.
func (g *group) setsAny(test func(variable string) bool) bool {
	for _, f := range g.files {
		for variable := range f.values {
			if test(variable) {
				return true
			}
		}
	}
	return false
}

func (g *group) isStaged() bool { return g.files[0].staged }

// environmentsOf works out how a root's var files combine. automatic holds the
// values that the engine loads unasked.
func environmentsOf(module *config.Module, files []*varFile, automatic map[string]*term.Term) []environment {
	needed := func(variable string) bool {
		return module.Variables[variable] != nil && module.Variables[variable].Required && automatic[variable] == nil
	}
	groups := groupFiles(files, needed)
	var environments []environment
	overridden := false
	for _, g := range groups {
		if slices.ContainsFunc(groups, g.underlies) {
			continue
		}
		whole := &group{name: g.name}
		for _, other := range groups {
			if other == g || other.underlies(g) {
				whole.files = append(whole.files, other.files...)
			}
		}
		e := environment{name: g.name, open: map[string]bool{}}
		for _, f := range whole.files {
			e.layers = append(e.layers, layer{file: f.name})
		}
		for _, other := range groups {
			if other != g && !other.underlies(g) && mayCombine(g, other, func(variable string) bool { return needed(variable) && !whole.sets(variable) }) {
				other.setsAny(func(variable string) bool { e.open[variable] = !whole.sets(variable); return false })
			}
		}
		overridden = overridden || g.name != "" && g.setsAny(func(variable string) bool { return automatic[variable] != nil })
		environments = append(environments, e)
	}
	// Automatic files that suffice, and that others override, may be an environment themselves.
	if len(environments) == 0 || overridden && !slices.ContainsFunc(sortedKeys(module.Variables), needed) {
		environments = append(environments, environment{})
	}
	return environments
}

// groupFiles returns the groups in name order, so that each comes after those that underlie it.
func groupFiles(files []*varFile, needed func(string) bool) []*group {
	staged := &group{files: slices.DeleteFunc(slices.Clone(files), func(f *varFile) bool { return !f.staged })}
	byFolder := map[string][]*varFile{}
	for _, f := range files {
		byFolder[path.Dir(f.name)] = append(byFolder[path.Dir(f.name)], f)
	}
	supplies := map[*varFile]bool{} // what no stage can do without, and none sets
	suppliers := map[string]int{}
	for _, f := range files {
		for variable := range f.values {
			suppliers[variable]++
		}
	}
	for _, f := range files {
		for variable := range f.values {
			supplies[f] = supplies[f] || !f.staged && len(staged.files) > 0 && needed(variable) && suppliers[variable] == 1
		}
	}
	byName := map[string]*group{}
	files = slices.Clone(files)
	slices.SortStableFunc(files, func(a, b *varFile) int { return cmp.Compare(a.specificity(), b.specificity()) })
	for _, f := range files {
		name := f.environment
		if folder := path.Dir(name); folder != "." && !f.shared && (f.staged || len(byFolder[path.Dir(f.name)]) > 1) && areParts(byFolder[path.Dir(f.name)]) {
			name = folder
		} else if supplies[f] {
			name = ""
		}
		if byName[name] == nil {
			byName[name] = &group{name: name}
		}
		byName[name].files = append(byName[name].files, f)
	}
	var groups []*group
	for _, name := range sortedKeys(byName) {
		groups = append(groups, byName[name])
	}
	return groups
}

// areParts reports whether the files of one folder complete each other, as
// prod/network.tfvars and prod/dns.tfvars do: none sets what another does.
func areParts(files []*varFile) bool {
	seen := map[string]bool{}
	for _, f := range files {
		if slices.ContainsFunc(words(path.Base(f.name)), func(word string) bool { return stageWords[word] }) {
			return false
		}
		for variable := range f.values {
			if seen[variable] {
				return false
			}
			seen[variable] = true
		}
	}
	return true
}

// underlies reports whether g is a layer below other, as common.tfvars is below
// prod.tfvars, and that below prod/eu.tfvars.
func (g *group) underlies(other *group) bool {
	return g != other && (g.name == "" || strings.HasPrefix(other.name, g.name+"/"))
}

// mayCombine reports whether g may be run together with other, and not in its place.
func mayCombine(g, other *group, lacks func(string) bool) bool {
	switch {
	case strings.HasPrefix(g.name, other.name+"-"):
		return true
	case g.isStaged() && other.isStaged():
		return strings.HasPrefix(other.name, g.name+"-") && other.setsAny(lacks) ||
			path.Dir(g.name) == path.Dir(other.name) && path.Dir(g.name) != "." && areParts(slices.Concat(g.files, other.files))
	}
	return g.isStaged() != other.isStaged() || other.setsAny(lacks) || !other.setsAny(g.sets)
}
