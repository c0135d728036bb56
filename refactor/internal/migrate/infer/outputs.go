package infer

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Output says where the value of an old output, or of a part of one, now is.
type Output struct {
	Old, New Path
	// Keyed says that the collection which New goes through is a map.
	Keyed bool
	// Through names the function that gives the old value from the new, or is "".
	Through string
}

// outputs finds where each old output's value now is, among the values that are new or have changed.
func (s *search) outputs(declared []Output) []Output {
	both := [2][]map[string]*term.Term{make([]map[string]*term.Term, len(s.samples)), s.evaluate().outputs}
	for i, sample := range s.samples {
		if sample.graph != nil {
			both[before][i] = sample.graph.Outputs
		}
	}
	oldValues, newValues, counts := s.expose(before, both), s.expose(after, both), s.faithful()
	old, current := oldValues.digests(s.aligned.hasher(before)), newValues.digests(s.aligned.hasher(after))
	only := newValues.onlyElements(s.env.Providers).digests(s.aligned.hasher(after))
	ambiguousBefore, ambiguousAfter := ambiguous(oldValues, old), ambiguous(newValues, current)
	fresh := slices.DeleteFunc(newValues.paths(), func(path Path) bool { return ambiguousAfter[path] || agree(old[path], current[path], counts) })
	outputs := slices.Clone(declared)
	for _, path := range oldValues.paths() {
		if path.HasIndex() || ambiguousBefore[path] || agree(old[path], current[path], counts) || slices.ContainsFunc(outputs, func(o Output) bool { return o.Old.Leads(path) }) {
			continue
		}
		found := Output{Old: path, New: fittest(path, fresh, func(candidate Path) bool { return agree(old[path], current[candidate], counts) })}
		if found.New == "" {
			found.Through = "one"
			found.New = fittest(path, fresh, func(candidate Path) bool { return agree(old[path], only[candidate], counts) })
		}
		tradedFrom := func(other Path) bool { return other != path && agree(old[other], current[path], counts) }
		if found.New == "" || !path.Leads(found.New) && isCorrected(path, oldValues, newValues, tradedFrom) {
			continue
		}
		found.Keyed = slices.ContainsFunc(newValues[found.New], isKeyed)
		if found.Through == "" && s.becomesSensitive(found) {
			found.Through = "nonsensitive"
		}
		outputs = append(outputs, found)
	}
	return outputs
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

// becomesSensitive reports whether a value that anyone could see has been folded in with a secret.
func (s *search) becomesSensitive(o Output) bool {
	was, _ := o.Old.Cut()
	is, within := o.New.Cut()
	return within != "" && s.sides[after].Config.Outputs[is].Sensitive && !s.sides[before].Config.Outputs[was].Sensitive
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
func agree(old, current []term.Digest, counts []bool) bool {
	shown := false
	for i, digest := range old {
		if !counts[i] || digest == (term.Digest{}) {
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
	shared := sharedWords(string(candidate), string(old))
	if _, _, loops := candidate.Around(); loops || candidate.HasIndex() {
		return -1 / (1 + shared)
	}
	return shared
}

// faithful tells the samples that the formulas translate no worse than any other.
func (s *search) faithful() []bool {
	misses := make([]int, len(s.samples))
	for i, differing := range s.evaluate().differences {
		for at := range differing {
			if at.agreed && !at.soft() {
				misses[i]++
			}
		}
	}
	counts := make([]bool, len(misses))
	for i, n := range misses {
		counts[i] = n == slices.Min(misses)
	}
	return counts
}
