// Package outputs finds where the values of a module's old outputs are in its new version.
//
// It compares what both versions give out for the same samples of inputs, so names
// only break ties. It says nothing of an output whose value is nowhere to be found,
// cannot be told from another's, or has been corrected under the same name.
package outputs

import (
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/migrate/naming"
	"github.com/tfshift/tfshift/refactor/internal/provider"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Move says where the value of an old output, or of a part of one, now is.
type Move struct {
	Old, New Path
	// Keyed says that the collection which New goes through is a map.
	Keyed bool
	// Through gives the old value from the new.
	Through Function
	// Unordered says that a list in the value has become a set.
	Unordered bool
}

// Function is one that a reader has to call.
type Function string

// The functions.
const (
	Directly     Function = ""
	One          Function = "one"
	ToSet        Function = "toset"
	ToNumber     Function = "tonumber"
	ToBool       Function = "tobool"
	Nonsensitive Function = "nonsensitive"
	// Try gives null for an attribute of an object that is null.
	Try Function = "try"
)

// Call returns what to write before and after the value.
func (f Function) Call() (opening, closing string) {
	if f == Try {
		return "try(", ", null)"
	}
	return string(f) + "(", ")"
}

// Version is what one version of a module gives out.
type Version struct {
	Config *config.Module
	// Samples holds the outputs by name, for each sample of inputs. It has nil where evaluation failed.
	Samples []map[string]*term.Term
	// Hasher gives a value the digest that it has in the other version.
	Hasher *term.Hasher
}

// Evidence is two versions of a module, evaluated for the same samples.
type Evidence struct {
	Old, New Version
	// Counts tells the samples in which the two are expected to agree.
	Counts []bool
	// IsMadeUp tells the keys that come from a sample, and not from the module.
	IsMadeUp  func(key string) bool
	Providers *provider.Table
}

// Find returns the declared moves, and one for each other old value that is among those which are new or have changed.
func Find(e Evidence, declared []Move) []Move {
	oldValues, newValues := e.expose(e.Old, e.New), e.expose(e.New, e.Old)
	old, current := oldValues.digests(e.Old.Hasher), newValues.digests(e.New.Hasher)
	ambiguousBefore, ambiguousAfter := ambiguous(oldValues, old), ambiguous(newValues, current)
	hasStayed := func(path Path) bool { return e.agree(old[path], current[path]) }
	fresh := slices.DeleteFunc(newValues.paths(), func(path Path) bool { return ambiguousAfter[path] || hasStayed(path) })
	elements := e.onlyElements(newValues, fresh).digests(e.New.Hasher)
	moves := slices.Clone(declared)
	for _, path := range oldValues.paths() {
		isCovered := slices.ContainsFunc(moves, func(m Move) bool { return m.Old.leads(path) })
		if path.HasIndex() || ambiguousBefore[path] || hasStayed(path) || isCovered {
			continue
		}
		move := Move{Old: path, New: fittest(path, fresh, func(candidate Path) bool { return e.agree(old[path], current[candidate]) })}
		if move.New == "" {
			move.Through = One
			move.New = fittest(path, fresh, func(candidate Path) bool { return e.agree(old[path], elements[candidate]) })
		}
		if isGone := e.Old.Config.Outputs[string(path)] != nil && newValues[path] == nil; isGone && move.New == "" {
			if veiled := e.behindVeil(path, oldValues[path], fresh, newValues); veiled.New != "" {
				moves = append(moves, veiled)
			}
			continue
		}
		tradedFrom := func(other Path) bool { return other != path && e.agree(old[other], current[path]) }
		if move.New != "" && (path.leads(move.New) || !isCorrected(path, oldValues, newValues, tradedFrom)) {
			moves = append(moves, e.qualified(move, oldValues[path], newValues[move.New]))
		}
	}
	return moves
}

// fittest returns the best of the new paths that have an old one's value, or "".
func fittest(old Path, candidates []Path, hasItsValue func(Path) bool) (best Path) {
	for _, candidate := range candidates {
		if hasItsValue(candidate) && (best == "" || fitness(candidate, old) > fitness(best, old)) {
			best = candidate
		}
	}
	return best
}

// ambiguous returns the paths that differ from another only in which instance of a
// block they read, where the other module has no such instances to tell them by.
func ambiguous(values exposed, loose map[Path][]term.Digest) map[Path]bool {
	exact := values.digests(term.NewLooseHasher(func(ref *term.Term) term.Digest { return term.DigestOf(ref.Target().Addr.String()) }))
	alike := map[term.Digest][]Path{}
	for path, digests := range loose {
		key := term.DigestOf("", digests...)
		alike[key] = append(alike[key], path)
	}
	found := map[Path]bool{}
	for _, paths := range alike {
		for _, path := range paths {
			found[path] = slices.ContainsFunc(paths, func(other Path) bool {
				return (path.HasIndex() || !other.HasIndex()) && !slices.Equal(exact[path], exact[other])
			})
		}
	}
	return found
}

// agree reports whether two values are the same in the samples that count, in which the old one must show.
func (e Evidence) agree(old, current []term.Digest) bool {
	shown := false
	for i, digest := range old {
		if !e.Counts[i] || digest == (term.Digest{}) {
			continue
		}
		shown = true
		if current == nil || current[i] != digest {
			return false
		}
	}
	return shown
}

// fitness ranks the new paths that have an old one's value. A name is better than a position or a loop.
func fitness(candidate, old Path) float64 {
	shared := naming.Shared(string(candidate), string(old))
	if _, _, loops := candidate.Around(); loops || candidate.HasIndex() {
		return -1 / (1 + shared)
	}
	return shared
}

// isCorrected reports whether an output that has kept its path now has another value on purpose, so that its readers
// should follow. Only where it has taken another output's value, and its name fits that no better, have the two traded places.
func isCorrected(path Path, old, current exposed, tradedFrom func(Path) bool) bool {
	if current[path] == nil {
		return false
	}
	name, _ := path.Cut()
	return !slices.ContainsFunc(old.paths(), tradedFrom) || aptness(name, current[path]) > aptness(name, old[path])
}

// aptness counts the words that a name shares with the resources that some values read.
func aptness(name string, values []*term.Term) float64 {
	var labels []string
	term.Walk(together(values), term.Refers, func(t *term.Term) bool {
		if t.Op() == term.OpRef {
			labels = append(labels, t.Target().Addr.Resource.Name)
		}
		return true
	})
	return naming.Shared(name, strings.Join(labels, "_"))
}
