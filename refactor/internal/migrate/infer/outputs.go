package infer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// exposed holds the digest of each output, and of each attribute and element within one, in each sample.
// Its keys are paths, as in a.b[0].
type exposed map[string][]term.Digest

// IsElement reports whether a path leads into a list.
func IsElement(path string) bool { return strings.Contains(path, "[") }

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
		for _, path := range paths {
			ambiguous[path] = slices.ContainsFunc(paths, func(other string) bool {
				return (IsElement(path) || !IsElement(other)) && !slices.Equal(exact[path], exact[other])
			})
		}
	}
	return values, ambiguous
}

// maxElements bounds the lists in which an old output is looked for.
const maxElements = 8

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
			if list := value.Bare(); list.IsSequence() && !value.Type().IsSetType() && len(list.Args()) <= maxElements && !IsElement(path) {
				for j, element := range list.Args() {
					add(fmt.Sprintf("%s[%d]", path, j), element)
				}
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
		if IsElement(path) || ambiguousBefore[path] || agree(old[path], current[path], counts) || slices.ContainsFunc(outputs, func(o Output) bool { return HasPrefix(steps, o.Old) }) {
			continue
		}
		best := ""
		for _, candidate := range fresh {
			if agree(old[path], current[candidate], counts) && (best == "" || fitness(candidate, path) > fitness(best, path)) {
				best = candidate
			}
		}
		if best != "" {
			outputs = append(outputs, Output{steps, strings.Split(best, ".")})
		}
	}
	return outputs
}

// fitness ranks the new paths that have an old one's value. A name is better than a position.
func fitness(candidate, old string) float64 {
	if IsElement(candidate) {
		return -1 / (1 + sharedWords(candidate, old))
	}
	return sharedWords(candidate, old)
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
