package match

import (
	"cmp"
	"maps"
	"slices"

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
	similar := newFinder(after)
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
			candidates = slices.DeleteFunc(similar.closest(old), func(current *node) bool { return !m.resembles(old, current) })
		}
		for _, candidate := range candidates {
			doubt.Candidates = append(doubt.Candidates, candidate.index)
		}
		if len(candidates) > 0 {
			doubts = append(doubts, doubt)
		}
	}
	return doubts
}

// resembles reports whether a pair is worth suggesting. Two keys of one block are not.
func (m *matcher) resembles(old, current *node) bool {
	if rekeyed(old, current) && old.Addr.Static() == current.Addr.Static() {
		return false
	}
	e := m.patient()
	return e.samePlace(old, current) && !e.conflict(old, current) && e.likeness(old, current) >= leastLikeness
}

// finder finds similar objects through the values that they share, without comparing all pairs.
type finder map[term.Digest][]*node

// common is how many objects may share a value before it says nothing.
const common = 16

func newFinder(among []*node) finder {
	f := finder{}
	for _, n := range among {
		for _, feature := range features(n) {
			f[feature] = append(f[feature], n)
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
func (f finder) closest(n *node) []*node {
	hits := map[*node]int{}
	for _, feature := range features(n) {
		if holders := f[feature]; len(holders) <= common {
			for _, holder := range holders {
				hits[holder]++
			}
		}
	}
	found := slices.SortedFunc(maps.Keys(hits), func(a, b *node) int {
		return cmp.Or(cmp.Compare(hits[b], hits[a]), cmp.Compare(a.index, b.index))
	})
	return found[:min(len(found), maxCandidates)]
}
