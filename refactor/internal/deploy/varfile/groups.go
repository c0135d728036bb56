package varfile

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/deploy/layout"
	"github.com/tfshift/tfshift/refactor/internal/treepath"
)

// group is the var files that are named after one environment.
type group struct {
	name  string
	files []*File
}

func (g *group) sets(variable string) bool {
	return slices.ContainsFunc(g.files, func(f *File) bool { return f.Values[variable] != nil })
}

func (g *group) variables() []string {
	var variables []string
	for _, f := range g.files {
		variables = slices.AppendSeq(variables, maps.Keys(f.Values))
	}
	return variables
}

// setsAny reports whether the group sets a variable for which test holds.
func (g *group) setsAny(test func(variable string) bool) bool {
	return slices.ContainsFunc(g.variables(), test)
}

func (g *group) names() []string {
	names := make([]string, len(g.files))
	for i, f := range g.files {
		names[i] = f.Name
	}
	return names
}

// alias is the environment that a group of shared files may be as well, or "".
func (g *group) alias() string {
	for _, f := range g.files {
		if f.Alias != f.Environment {
			return f.Alias
		}
	}
	return ""
}

func (g *group) suffices(module *config.Module, needed func(string) bool) bool {
	return !slices.ContainsFunc(slices.Sorted(maps.Keys(module.Variables)), func(variable string) bool { return needed(variable) && !g.sets(variable) })
}

func (g *group) isOverridden(groups []*group) bool {
	return slices.ContainsFunc(groups, func(other *group) bool { return other != g && other.setsAny(g.sets) })
}

func (g *group) isStaged() bool { return g.files[0].staged }

// groupFiles returns the groups in name order, so that each comes after those that underlie it.
func groupFiles(files []*File, needed func(string) bool) []*group {
	files = withPeers(files, needed)
	byFolder := map[string][]*File{}
	for _, f := range files {
		byFolder[path.Dir(f.Name)] = append(byFolder[path.Dir(f.Name)], f)
	}
	bases := baseFiles(files, needed)
	byName := map[string]*group{}
	slices.SortStableFunc(files, func(a, b *File) int { return cmp.Compare(a.specificity(), b.specificity()) })
	for _, f := range files {
		name := f.Environment
		switch folder, beside := path.Dir(name), byFolder[path.Dir(f.Name)]; {
		case folder != "." && !f.shared && (f.staged || len(beside) > 1) && areParts(beside):
			name = folder
		case bases[f]:
			name = ""
		case slices.ContainsFunc(beside, f.isNamesake):
			name = path.Join(folder, f.stem())
		}
		if byName[name] == nil {
			byName[name] = &group{name: name}
		}
		byName[name].files = append(byName[name].files, f)
	}
	var groups []*group
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		groups = append(groups, byName[name])
	}
	return groups
}

func (f *File) stem() string {
	return strings.TrimSuffix(strings.TrimSuffix(path.Base(f.Name), ".json"), ".tfvars")
}

// isNamesake reports whether only case or separators tell two names apart, as with eu_west and eu-west.
func (f *File) isNamesake(other *File) bool {
	return f.Environment == other.Environment && f.stem() != other.stem() && slices.Equal(layout.Words(f.stem()), layout.Words(other.stem()))
}

// withPeers returns a copy of the files in which each that stands beside the
// others, though its name could mean that it lies below them, has its alias.
func withPeers(files []*File, needed func(string) bool) []*File {
	files = slices.Clone(files)
	plain := slices.DeleteFunc(slices.Clone(files), func(f *File) bool { return f.Alias != f.Environment || f.Environment == "" })
	for i, f := range files {
		if f.Alias == f.Environment {
			continue
		}
		above := slices.DeleteFunc(slices.Clone(plain), func(other *File) bool { return !treepath.Within(cmp.Or(f.Environment, "."), other.Environment) })
		if len(above) > 0 && !slices.ContainsFunc(above, func(other *File) bool { return !f.standsBeside(other, needed) }) {
			peer := *f
			peer.Environment, peer.shared = f.Alias, false
			files[i] = &peer
		}
	}
	return files
}

// standsBeside reports whether f can be used in the place of other, and would be of little use below it.
func (f *File) standsBeside(other *File, needed func(string) bool) bool {
	overridden := 0
	for variable := range other.Values {
		if f.Values[variable] != nil {
			overridden++
		} else if needed(variable) {
			return false
		}
	}
	return 2*overridden > len(f.Values)
}

// baseFiles finds the files that lie below all others whatever their name: one
// that alone supplies what no stage can do without, and one that is of no use
// by itself and sets nothing that another sets.
func baseFiles(files []*File, needed func(string) bool) map[*File]bool {
	setters := map[string]int{}
	for _, f := range files {
		for variable := range f.Values {
			setters[variable]++
		}
	}
	hasStages := slices.ContainsFunc(files, func(f *File) bool { return f.staged })
	required := slices.DeleteFunc(slices.Sorted(maps.Keys(setters)), func(variable string) bool { return !needed(variable) })
	bases := map[*File]bool{}
	for _, f := range files {
		supplies := slices.ContainsFunc(required, func(variable string) bool { return f.Values[variable] != nil && setters[variable] == 1 })
		lacks := slices.ContainsFunc(required, func(variable string) bool { return f.Values[variable] == nil })
		overlaps := slices.ContainsFunc(slices.Sorted(maps.Keys(f.Values)), func(variable string) bool { return setters[variable] > 1 })
		bases[f] = !f.staged && (hasStages && supplies || lacks && !overlaps)
	}
	return bases
}

// areParts reports whether the files of one folder complete each other, as
// prod/network.tfvars and prod/dns.tfvars do: none sets what another does.
func areParts(files []*File) bool {
	seen := map[string]bool{}
	for _, f := range files {
		if layout.Stages.In(path.Base(f.Name)) {
			return false
		}
		for variable := range f.Values {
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
