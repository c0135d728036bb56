package match

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/words"
)

// fillers are the words of an address that say nothing of what it names.
var fillers = []string{"this", "main", "default", "self"}

func wordsOf(address addr.Instance) []string { return words.Of(address, fillers) }

// pairByName pairs objects whose addresses say the same, one perhaps with more
// words than the other, where no value says otherwise. It serves a block that
// is moved into a module or made general, and whose identity now rests on
// something unknown. A single differing word of text rules the pair out.
func (m *matcher) pairByName() (found bool) {
	before, after := m.old.unpaired(), m.new.unpaired()
	said := make(map[*node][]string, len(before)+len(after))
	holders := map[[2]string][]*node{}
	for _, n := range slices.Concat(before, after) {
		said[n] = wordsOf(n.Addr)
	}
	for _, n := range after {
		for _, word := range said[n] {
			holders[[2]string{n.Type, word}] = append(holders[[2]string{n.Type, word}], n)
		}
	}
	best := nearest{}
	for _, old := range before {
		tried := map[*node]bool{}
		for _, word := range said[old] {
			candidates := holders[[2]string{old.Type, word}]
			if len(candidates) > common {
				continue
			}
			for _, current := range candidates {
				if extra, related := surplus(said[old], said[current]); !tried[current] && related && m.unopposed(old, current) {
					best.offer(old, current, extra)
					best.offer(current, old, extra)
				}
				tried[current] = true
			}
		}
	}
	for _, old := range before {
		if current := best[old].only; current != nil && best[current].only == old {
			m.pair(old, current, SameName)
			found = true
		}
	}
	return found
}

// nearest holds, for each node, the one candidate at the least distance, if there is just one.
type nearest map[*node]offer

type offer struct {
	only     *node
	distance int
}

func (b nearest) offer(n, candidate *node, distance int) {
	switch known, offered := b[n]; {
	case !offered || distance < known.distance:
		b[n] = offer{candidate, distance}
	case distance == known.distance:
		b[n] = offer{nil, distance}
	}
}

// surplus counts the words that one list has beyond the other, if it has all of the other's.
func surplus(a, b []string) (extra int, contains bool) {
	if len(a) > len(b) {
		a, b = b, a
	}
	return len(b) - len(a), !slices.ContainsFunc(a, func(word string) bool { return !slices.Contains(b, word) })
}

// unopposed reports whether two objects are compatible, and no short text of one contradicts the other's.
func (m *matcher) unopposed(old, current *node) bool {
	m.wary = true
	defer func() { m.wary = false }()
	if m.traitsOf(old).anonymous || old.vetoedWith != nil || rekeyed(old, current) || !m.compatible(old, current) {
		return false
	}
	sameName := blockName(old) == blockName(current)
	if !sameName && (m.identityDrifts(old, current) || old.hash(old.Families) != current.hash(current.Families) && len(ownWords(old)) != len(ownWords(current))) {
		return false
	}
	return !slices.ContainsFunc(m.comparer().Parts(old.view, current.view), func(part differ.Part) bool {
		if part.Old == nil || part.New == nil || slices.Contains(decorative, part.Path.Argument()) && sameName || isDocument(part.Old) {
			return false
		}
		value := part.Old.Bare()
		isSetting := value.Op() == term.OpNumber || value.Op() == term.OpBool
		return (!isSetting || !sameName) && m.contradict(part.Old, part.New)
	})
}

func ownWords(n *node) []string {
	return wordsOf(addr.Instance{Resource: addr.Resource{Name: blockName(n)}})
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
	return slices.ContainsFunc(m.comparer().Parts(old.view, current.view), func(part differ.Part) bool {
		if part.Old == nil || part.New == nil || before.complete && !m.identifies(old, part.Path.Argument()) {
			return false
		}
		had, has := inputsOf(part.Old), inputsOf(part.New)
		return len(had) > 0 && !slices.ContainsFunc(had, func(input string) bool { return slices.Contains(has, input) })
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
