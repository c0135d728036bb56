package match

import (
	"cmp"
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// maxCandidates bounds the candidates of a doubt.
const maxCandidates = 4

// doubts returns the unpaired old objects that a person may be able to pair.
func (m *matcher) doubts() []Doubt {
	before, after := m.old.unpaired(), m.new.unpaired()
	if len(before) == 0 || len(after) == 0 {
		return nil
	}
	twins := map[*node][]*node{}
	for _, c := range m.classify() {
		for i, old := range c.old { // each starts at another twin, so that the suggestions do not clash
			for j := range min(len(c.new), maxCandidates) {
				twins[old] = append(twins[old], c.new[(i+j)%len(c.new)])
			}
		}
	}
	similar := m.newFinder(after)
	var doubts []Doubt
	for _, old := range before {
		doubt, candidates := Doubt{Old: old.index}, twins[old]
		switch {
		case candidates != nil:
			if slices.ContainsFunc(m.old.referredTo(old.view), func(n *node) bool { return twins[n] != nil }) {
				continue // it follows once the twin that it refers to is settled
			}
		case old.vetoedWith != nil && old.vetoedWith.partner == nil:
			doubt.Reason, candidates = Vetoed, []*node{old.vetoedWith}
		default:
			doubt.Reason = Resembles
			candidates = slices.DeleteFunc(similar.closest(old), func(current *node) bool {
				return !m.samePlace(old, current) || m.conflict(old, current) || m.likeness(old, current) < 0.5 || rekeyed(old, current) && old.Addr.Static() == current.Addr.Static()
			})
		}
		for _, candidate := range candidates[:min(len(candidates), maxCandidates)] {
			doubt.Candidates = append(doubt.Candidates, candidate.index)
		}
		if len(candidates) > 0 {
			doubts = append(doubts, doubt)
		}
	}
	return doubts
}

// finder finds similar objects through the values that they share, without comparing all pairs.
type finder struct {
	*matcher
	holders map[term.Digest][]*node
}

// common is how many objects may share a value before it says nothing.
const common = 16

func (m *matcher) newFinder(among []*node) *finder {
	f := &finder{m, map[term.Digest][]*node{}}
	for _, n := range among {
		for _, feature := range features(n) {
			f.holders[feature] = append(f.holders[feature], n)
		}
	}
	return f
}

func features(n *node) []term.Digest {
	list := []term.Digest{term.DigestOf(n.Type)}
	differ.Leaves(n.view, func(path differ.Path, value *term.Term) {
		list = append(list, term.DigestOf(n.Type+" "+path.String(), n.hash(value)))
	})
	return list
}

// closest returns the objects of the same type that share most with n, best first.
func (f *finder) closest(n *node) []*node {
	shared := map[*node]int{}
	var found []*node
	for _, feature := range features(n) {
		if holders := f.holders[feature]; len(holders) <= common {
			for _, holder := range holders {
				if shared[holder]++; shared[holder] == 1 {
					found = append(found, holder)
				}
			}
		}
	}
	slices.SortFunc(found, func(a, b *node) int { return cmp.Or(cmp.Compare(shared[b], shared[a]), cmp.Compare(a.index, b.index)) })
	return found[:min(len(found), maxCandidates)]
}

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
	likeness := map[*node]float64{}
	found := slices.DeleteFunc(other.unpaired(), func(candidate *node) bool { return candidate.Type != n.Type })
	for _, candidate := range found {
		if likeness[candidate] = m.likeness(ends(candidate)); blockName(candidate) == blockName(n) {
			likeness[candidate] += 0.01
		}
	}
	slices.SortStableFunc(found, func(a, b *node) int { return cmp.Compare(likeness[b], likeness[a]) })
	candidates := make([]Candidate, min(len(found), maxCandidates))
	for i := range candidates {
		old, current := ends(found[i])
		switch objection := m.objection(old, current); {
		case old.vetoedWith == current:
			candidates[i] = Candidate{found[i].Addr, "nothing that uses the one uses the other"}
		case objection != "":
			candidates[i] = Candidate{found[i].Addr, objection}
		case m.equal(old, current):
			candidates[i] = Candidate{found[i].Addr, "it has twins that fit just as well"}
		default:
			candidates[i] = Candidate{found[i].Addr, "no name, consumer or neighbour shows that it is the same object"}
		}
	}
	return candidates
}
