package infer

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/migrate/sink"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// firstGuesses starts each slot from the same old part, or else from its likeliest candidate.
func (s *search) firstGuesses() {
	taken := map[*part]bool{}
	for _, sl := range s.slots {
		switch same, indicated := sl.sameAs, s.indicated(sl); {
		case sl.presence:
		case s.inverses[sl.part] != nil && slices.Contains(sl.candidates, s.inverses[sl.part].guess):
			sl.guess = s.inverses[sl.part].guess
		case indicated != nil:
			sl.guess, taken[indicated.copied()] = indicated, true
		case same != nil && sl.part.isLeaf() && fits(same, sl.part):
			sl.guess, taken[same] = copyOf(same), len(sl.sinks) > 0
		}
	}
	for _, sl := range s.slots {
		if sl.presence || sl.guess != nil || len(sl.candidates) == 0 {
			continue
		}
		i := slices.IndexFunc(sl.candidates, func(g *guess) bool { return g.copied() != nil && !taken[g.copied()] })
		switch {
		case !sl.part.isLeaf() && (i < 0 || sl.sameAs != nil):
		case sl.hinted != nil && sl.part.isLeaf() && sl.sharesSink():
			sl.guess = sl.hinted
		case i >= 0:
			sl.guess, taken[sl.candidates[i].copied()] = sl.candidates[i], true
		case !sl.part.optional || len(sl.candidates[0].reads) > 0:
			sl.guess = sl.candidates[0]
		}
	}
}

// indicated returns the candidate that copies the old part which stands wherever the slot's does, if that is
// another and they share a sink with more. There, no one guess can be seen to be right while another is wrong.
func (s *search) indicated(sl *slot) *guess {
	hints := s.hints[sl.part.id]
	if len(hints) == 0 || !sl.sharesSink() || slices.ContainsFunc(hints, func(t *term.Term) bool { return sink.IDOf(t) != sink.IDOf(hints[0]) }) {
		return nil
	}
	for _, g := range sl.candidates {
		if source := g.copied(); source != nil && source != sl.sameAs && source.id == sink.IDOf(hints[0]) {
			return g
		}
	}
	return nil
}
