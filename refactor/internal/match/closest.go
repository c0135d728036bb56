package match

import (
	"cmp"
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
)

// Candidate is an object of the other side that an unpaired one might have been.
type Candidate struct {
	Addr addr.Instance
	// Objection says, in a clause, why they are not a pair.
	Objection string
}

// Closest returns the unpaired objects that are most like an unpaired one, best first.
func (r Result) Closest(address addr.Instance, isNew bool) []Candidate {
	if r.matcher == nil {
		return nil
	}
	m, own, other := r.matcher, r.matcher.old, r.matcher.new
	if isNew {
		own, other = other, own
	}
	n := own.byAddress[address]
	if n == nil || n.partner != nil {
		return nil
	}
	ends := func(candidate *node) (old, current *node) {
		if isNew {
			return candidate, n
		}
		return n, candidate
	}
	// Of two that are otherwise as like, the one with the same label comes first.
	const labelBonus = 0.01
	likeness := map[*node]float64{}
	found := slices.DeleteFunc(other.unpaired(), func(candidate *node) bool { return candidate.Type != n.Type })
	for _, candidate := range found {
		likeness[candidate] = m.patient().likeness(ends(candidate))
		if candidate.blockName() == n.blockName() {
			likeness[candidate] += labelBonus
		}
	}
	slices.SortStableFunc(found, func(a, b *node) int { return cmp.Compare(likeness[b], likeness[a]) })
	candidates := make([]Candidate, min(len(found), maxCandidates))
	for i := range candidates {
		candidates[i] = Candidate{found[i].Addr, m.whyNot(ends(found[i]))}
	}
	return candidates
}

// whyNot says, in a clause, why two unpaired objects are not a pair.
func (m *matcher) whyNot(old, current *node) string {
	switch objection := m.patient().objection(old, current); {
	case old.vetoedWith == current:
		return "their names, or what uses them, point to different owners"
	case objection != "":
		return objection
	case equal(old, current):
		return "it has twins that fit just as well"
	}
	return "no name, consumer or neighbour shows that it is the same object"
}
