package match

import (
	"cmp"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// pairByName pairs objects whose addresses say the same, one perhaps with more
// words than the other, where no value says otherwise. It serves a block that
// is moved into a module or made general, and whose identity now rests on
// something unknown. A single differing word of text rules the pair out.
func (m *matcher) pairByName() bool {
	before, after := m.old.unpaired(), m.new.unpaired()
	type mention struct{ kind, word string }
	said, holders := make(map[*node][]string, len(after)), map[mention][]*node{}
	for _, n := range after {
		said[n] = wordsOf(n.Addr)
		for _, word := range said[n] {
			holders[mention{n.Type, word}] = append(holders[mention{n.Type, word}], n)
		}
	}
	best := nearest{}
	for _, old := range before {
		own := wordsOf(old.Addr)
		var candidates []*node
		for _, word := range own {
			if others := holders[mention{old.Type, word}]; len(others) <= common {
				candidates = append(candidates, others...)
			}
		}
		slices.SortFunc(candidates, func(a, b *node) int { return cmp.Compare(a.index, b.index) })
		for _, current := range slices.Compact(candidates) {
			if extra, related := surplus(own, said[current]); related && m.unopposed(old, current) {
				best.offer(old, current, extra)
			}
		}
	}
	return m.pairNearest(before, best, SameName)
}

// surplus counts the words that one list has beyond the other, if it has all of the other's.
func surplus(a, b []string) (extra int, contains bool) {
	if len(a) > len(b) {
		a, b = b, a
	}
	return len(b) - len(a), len(without(a, b)) == 0
}

// unopposed reports whether two objects are compatible, and no short text of one contradicts the other's.
func (m *matcher) unopposed(old, current *node) bool {
	e := m.wary()
	if m.traitsOf(old).anonymous || old.vetoedWith != nil || current.barred || rekeyed(old, current) || !e.compatible(old, current) {
		return false
	}
	sameName := old.blockName() == current.blockName()
	if !sameName && (m.identityDrifts(old, current) || specialised(old, current)) {
		return false
	}
	return !slices.ContainsFunc(m.differences(old.view, current.view), func(part differ.Part) bool {
		op := part.Old.Bare().Op()
		isSetting := op == term.OpNumber || op == term.OpBool || isDecorative(part)
		if isDocument(part.Old) || isSetting && sameName {
			return false
		}
		return e.contradict(part.Old, part.New)
	})
}

// specialised reports whether a block's name gains or loses a word while it is repeated over another unknown.
func specialised(old, current *node) bool {
	return old.hash(old.Families) != current.hash(current.Families) && len(labelWords(old)) != len(labelWords(current))
}

// identityDrifts reports whether an identifying argument is newly set, or what
// may be one no longer reads any of the inputs that it did. A caller may then
// well name another object.
func (m *matcher) identityDrifts(old, current *node) bool {
	before, after := m.traitsOf(old), m.traitsOf(current)
	for path, value := range after.identity {
		if before.identity[path] == nil && value.Known() {
			return true
		}
	}
	return slices.ContainsFunc(m.differences(old.view, current.view), func(part differ.Part) bool {
		if before.complete && !m.identifies(old, part.Path.Argument()) {
			return false
		}
		had, has := inputsOf(part.Old), inputsOf(part.New)
		return len(had) > 0 && !overlap(had, has)
	})
}

func inputsOf(value *term.Term) (names []string) {
	term.Walk(value, term.Symbolic, func(t *term.Term) bool {
		if t.Op() == term.OpInput {
			names = append(names, t.Text())
		}
		return t.Op() != term.OpData
	})
	return names
}
