package infer

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// exposed holds the digest of each output, and of each attribute within one, in each sample.
// Its keys are paths, joined by dots.
type exposed map[string][]term.Digest

// exposed also returns the paths that differ from another only in which instance
// of a block they read, where the other module has no such instances to tell them by.
func (s *search) exposed(v version, samples []map[string]*term.Term) (values exposed, ambiguous map[string]bool) {
	values = digestOutputs(samples, s.aligned.hasher(v))
	exact := digestOutputs(samples, term.NewLooseHasher(func(ref *term.Term) term.Digest { return term.DigestOf(ref.Target().Addr.String()) }))
	alike := map[term.Digest][]string{}
	for path, digests := range values {
		key := term.DigestOf("", digests...)
		alike[key] = append(alike[key], path)
	}
	ambiguous = map[string]bool{}
	for _, paths := range alike {
		differ := slices.ContainsFunc(paths, func(path string) bool { return !slices.Equal(exact[path], exact[paths[0]]) })
		for _, path := range paths {
			ambiguous[path] = differ
		}
	}
	return values, ambiguous
}

func digestOutputs(samples []map[string]*term.Term, hasher *term.Hasher) exposed {
	values := exposed{}
	for i, outputs := range samples {
		var add func(path string, value *term.Term)
		add = func(path string, value *term.Term) {
			if values[path] == nil {
				values[path] = make([]term.Digest, len(samples))
			}
			if !value.Has(term.Failed) {
				values[path][i] = hasher.Digest(value)
			}
			for j, key := range value.Bare().Keys() {
				if hclsyntax.ValidIdentifier(key) && wordsIn(key) == nil {
					add(path+"."+key, value.Bare().Args()[j])
				}
			}
		}
		for name, value := range outputs {
			add(name, value)
		}
	}
	return values
}

// agree reports whether two values are the same in the samples that count, in which the old one must show.
func agree(old, current []term.Digest, counts []bool) bool {
	shown := false
	for i, digest := range old {
		if !counts[i] || digest == (term.Digest{}) {
			continue
		}
		if shown = true; current == nil || current[i] != digest {
			return false
		}
	}
	return shown
}

// outputs finds where each old output's value now is, among the values that are new or have changed.
func (s *search) outputs(declared []Output) []Output {
	oldOutputs, counts := make([]map[string]*term.Term, len(s.samples)), s.faithful()
	for i, sample := range s.samples {
		if sample.graph != nil {
			oldOutputs[i] = sample.graph.Outputs
		}
	}
	old, ambiguousBefore := s.exposed(before, oldOutputs)
	current, ambiguousAfter := s.exposed(after, s.evaluate().outputs)
	fresh := slices.DeleteFunc(sortedKeys(current), func(path string) bool { return ambiguousAfter[path] || agree(old[path], current[path], counts) })
	outputs := slices.Clone(declared)
	for _, path := range sortedKeys(old) {
		steps := strings.Split(path, ".")
		if ambiguousBefore[path] || agree(old[path], current[path], counts) || slices.ContainsFunc(outputs, func(o Output) bool { return HasPrefix(steps, o.Old) }) {
			continue
		}
		best := ""
		for _, candidate := range fresh {
			if agree(old[path], current[candidate], counts) && (best == "" || sharedWords(candidate, path) > sharedWords(best, path)) {
				best = candidate
			}
		}
		if best != "" {
			outputs = append(outputs, Output{steps, strings.Split(best, ".")})
		}
	}
	return outputs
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

// HasPrefix reports whether a path starts with another.
func HasPrefix(path, prefix []string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}
