package varfile

import (
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Environment is one way in which a root's var files are used.
type Environment struct {
	// Name is "" for a root that is run with its shared files alone, or with none.
	Name string
	// Files go over the automatic ones, lowest precedence first.
	Files []string
	// Open holds the variables that other files may set as well.
	Open map[string]bool
}

// Environments works out how a root's var files combine. automatic holds the
// values that the engine loads unasked, and established says that both sides have var files.
func Environments(module *config.Module, files []*File, automatic map[string]*term.Term, established bool) []Environment {
	needed := func(variable string) bool {
		return module.Variables[variable] != nil && module.Variables[variable].Required && automatic[variable] == nil
	}
	groups := groupFiles(files, needed)
	var environments []Environment
	overridden := false
	for _, g := range groups {
		if !slices.ContainsFunc(groups, g.underlies) {
			environments = append(environments, g.environment(groups, needed))
			overridden = overridden || g.name != "" && g.setsAny(func(variable string) bool { return automatic[variable] != nil })
		} else if alias := g.alias(); g.name == "" && alias != "" && g.suffices(module, needed) && g.isOverridden(groups) {
			environments = append(environments, Environment{Name: alias, Files: g.names()})
		}
	}
	// Automatic files that suffice, and that others override, may be an environment
	// themselves. So may the defaults, where only one stage has a file, unless the
	// change is what gives the root that file.
	overridden = overridden || established && len(groups) == 1 && groups[0].isStaged() && len(groups[0].variables()) > 0
	if len(environments) == 0 || overridden && !slices.ContainsFunc(slices.Sorted(maps.Keys(module.Variables)), needed) {
		environments = append(environments, Environment{})
	}
	return environments
}

// environment lays a group over those that underlie it, and leaves open what the others may add.
func (g *group) environment(groups []*group, needed func(string) bool) Environment {
	whole := &group{name: g.name}
	for _, other := range groups {
		if other == g || other.underlies(g) {
			whole.files = append(whole.files, other.files...)
		}
	}
	lacks := func(variable string) bool { return needed(variable) && !whole.sets(variable) }
	e := Environment{Name: g.name, Files: whole.names(), Open: map[string]bool{}}
	for _, other := range groups {
		if other != g && !other.underlies(g) && mayCombine(g, other, lacks) {
			for _, variable := range other.variables() {
				e.Open[variable] = !whole.sets(variable)
			}
		}
	}
	return e
}
