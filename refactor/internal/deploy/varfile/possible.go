package varfile

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/deploy/layout"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/treepath"
)

// Variables are those that a root declares on either side, each with whether it is required on either.
type Variables map[string]bool

// VariablesOf returns the variables of a root's modules.
func VariablesOf(modules ...*config.Module) Variables {
	variables := Variables{}
	for _, module := range modules {
		for name, variable := range module.Variables {
			variables[name] = variables[name] || variable.Required
		}
	}
	return variables
}

// setBy counts the variables that a file sets.
func (v Variables) setBy(f *File) int {
	known := 0
	for name := range f.Values {
		if _, declared := v[name]; declared {
			known++
		}
	}
	return known
}

// MayBeGiven reports whether, by their paths, [Finder.Possible] may list any of some files for the root in dir.
func (r *Finder) MayBeGiven(ix *layout.Index, dir string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return r.isFar(ix, dir, name) }) ||
		slices.ContainsFunc(r.Mentions().patterns(dir), func(p pattern) bool { return slices.ContainsFunc(names, p.matches) })
}

func (r *Finder) isFar(ix *layout.Index, dir, name string) bool {
	_, isLoose := slices.BinarySearch(ix.Loose, name)
	return isLoose && layout.IsVarFile(name) && r.distance(name, dir) == far
}

// Possible lists the var files that a root may be given besides its own: those
// that only look like samples, those that scripts name, and those that fit it
// though they lie far from it.
func (r *Finder) Possible(ix *layout.Index, dir string, own Belongings, variables Variables, automatic map[string]*term.Term) []*File {
	possible := slices.Clone(own.likeSamples)
	consider := func(name string, fits func(*File) bool) {
		isKnown := slices.ContainsFunc(slices.Concat(own.Vars, own.Backends, possible), func(f *File) bool { return f.Name == name })
		if isKnown || path.Dir(name) == dir && IsAutomatic(name) || ix.Ignores(name) || !layout.MayBeVarFile(name) {
			return
		}
		f := describe(name, dir)
		f.Values, _ = r.Values(ix.Tree, name) // one that does not load fits nothing
		if variables.setBy(f) > 0 && (2*variables.setBy(f) > len(f.Values) || fits(f)) {
			possible = append(possible, f)
		}
	}
	for _, p := range r.Mentions().patterns(dir) {
		for _, name := range p.files(ix.Tree) {
			if r.isMeantBy(p, ix, dir, name) {
				consider(name, func(*File) bool { return p.forRoot })
			}
		}
	}
	given := &group{files: own.Vars}
	lacking := slices.DeleteFunc(slices.Sorted(maps.Keys(variables)), func(name string) bool {
		return !variables[name] || automatic[name] != nil || given.sets(name)
	})
	completes := func(f *File) bool {
		return len(lacking) > 0 && !slices.ContainsFunc(lacking, func(name string) bool { return f.Values[name] == nil })
	}
	for _, name := range ix.Loose {
		if r.isFar(ix, dir, name) && !ix.IsPlainSample(treepath.CommonFolder(dir, name), name) {
			consider(name, completes)
		}
	}
	return possible
}

// isMeantBy reports whether a script may pass a file that matches its pattern to the root in dir.
func (r *Finder) isMeantBy(p pattern, ix *layout.Index, dir, name string) bool {
	if owner, owned := ix.OwnerOf(name); owned && owner != dir && owner != "." && !p.forRoot {
		return false
	}
	own := strings.Split(dir, "/")
	isAnothers := func(word string) bool {
		return r.Places[word] && !layout.Containers[word] && !slices.Contains(own, word) && (!layout.Stages[word] || layout.Stages.In(dir))
	}
	substituted := path.Join(p.substituted(name)...)
	return substituted == "" || !ix.IsPlainSample(".", substituted) && !slices.ContainsFunc(namesInPath(substituted, own), isAnothers)
}

// PossibleEnvironments returns the environments that possible files add to those
// of a root's own files. They take the place of none, since they may not be real.
func PossibleEnvironments(module *config.Module, own, possible []*File, automatic map[string]*term.Term, isTaken func(name string) bool) []Environment {
	if len(possible) == 0 {
		return nil
	}
	var added []Environment
	for _, e := range Environments(module, slices.Concat(own, possible), automatic, false) {
		i := slices.IndexFunc(possible, func(f *File) bool { return slices.Contains(e.Files, f.Name) })
		if i < 0 {
			continue
		}
		if e.Name == "" || isTaken(e.Name) {
			e.Name = strings.TrimPrefix(e.Name+"+"+possible[i].stem(), "+")
		}
		added = append(added, e)
	}
	return added
}
