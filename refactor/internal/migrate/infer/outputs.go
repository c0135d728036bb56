package infer

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/migrate/outputs"
	"github.com/tfshift/tfshift/refactor/internal/migrate/sink"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// movedOutputs finds where the old outputs' values now are, with the samples as the guesses translate them.
func (s *search) movedOutputs(declared []outputs.Move) []outputs.Move {
	old := make([]map[string]*term.Term, len(s.samples))
	for i, sample := range s.samples {
		if sample.graph != nil {
			old[i] = sample.graph.Outputs
		}
	}
	return outputs.Find(outputs.Evidence{
		Old:       outputs.Version{Config: s.sides[before].Config, Samples: old, Hasher: s.aligned.Hasher(before)},
		New:       outputs.Version{Config: s.sides[after].Config, Samples: s.evaluate().outputs, Hasher: s.aligned.Hasher(after)},
		Counts:    s.faithful(),
		IsMadeUp:  sink.HoldsWord,
		Providers: s.env.Providers,
	}, declared)
}

// faithful tells the samples that the formulas translate no worse than any other.
func (s *search) faithful() []bool {
	misses := make([]int, len(s.samples))
	for i, differing := range s.evaluate().differences {
		for at := range differing {
			if at.Agreed && !at.IsSoft() {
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
