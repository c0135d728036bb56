package infer

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// exposed holds the digest of each output, and of each attribute and element within one, in each sample.
type exposed map[Path][]term.Digest

func (e exposed) paths() []Path { return slices.Sorted(maps.Keys(e)) }

// exposed also returns the paths that differ from another only in which instance
// of a block they read, where the other module has no such instances to tell them by.
func (s *search) exposed(v version, samples []map[string]*term.Term) (values exposed, ambiguous map[Path]bool) {
	values = digestOutputs(samples, s.aligned.hasher(v))
	exact := digestOutputs(samples, term.NewLooseHasher(func(ref *term.Term) term.Digest { return term.DigestOf(ref.Target().Addr.String()) }))
	alike := map[term.Digest][]Path{}
	for path, digests := range values {
		key := term.DigestOf("", digests...)
		alike[key] = append(alike[key], path)
	}
	ambiguous = map[Path]bool{}
	for _, paths := range alike {
		for _, path := range paths {
			ambiguous[path] = slices.ContainsFunc(paths, func(other Path) bool {
				return (path.HasIndex() || !other.HasIndex()) && !slices.Equal(exact[path], exact[other])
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
		var add func(path Path, value *term.Term)
		add = func(path Path, value *term.Term) {
			if values[path] == nil {
				values[path] = make([]term.Digest, len(samples))
			}
			if !value.Has(term.Failed) {
				values[path][i] = hasher.Digest(value)
			}
			if list := value.Bare(); list.IsSequence() && !value.Type().IsSetType() && len(list.Args()) <= maxElements && !path.HasIndex() {
				for j, element := range list.Args() {
					add(path.Step(cty.NumberIntVal(int64(j))), element)
				}
			}
			for j, key := range value.Bare().Keys() {
				if wordsIn(key) == nil {
					add(path.Step(cty.StringVal(key)), value.Bare().Args()[j])
				}
			}
		}
		for name, value := range outputs {
			add(Path(name), value)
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
	fresh := slices.DeleteFunc(current.paths(), func(path Path) bool { return ambiguousAfter[path] || agree(old[path], current[path], counts) })
	outputs := slices.Clone(declared)
	for _, path := range old.paths() {
		if path.HasIndex() || ambiguousBefore[path] || agree(old[path], current[path], counts) || slices.ContainsFunc(outputs, func(o Output) bool { return o.Old.Leads(path.Steps()) }) {
			continue
		}
		best := Path("")
		for _, candidate := range fresh {
			if agree(old[path], current[candidate], counts) && (best == "" || fitness(candidate, path) > fitness(best, path)) {
				best = candidate
			}
		}
		if best != "" {
			outputs = append(outputs, Output{path, best})
		}
	}
	return outputs
}

// fitness ranks the new paths that have an old one's value. A name is better than a position.
func fitness(candidate, old Path) float64 {
	shared := sharedWords(string(candidate), string(old))
	if candidate.HasIndex() {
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
