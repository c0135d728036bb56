package match

import (
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// tieBreak tells twins apart by something that is not an argument.
type tieBreak struct {
	evidence Evidence
	key      func(*node) (term.Digest, bool)
}

func byText(text func(*node) string) func(*node) (term.Digest, bool) {
	return func(n *node) (term.Digest, bool) {
		key := text(n)
		return term.DigestOf(key), key != ""
	}
}

// breakTies pairs twins by the first tie-break that singles any out. Twins
// that refer to other twins wait, since those may yet settle them.
func (m *matcher) breakTies(classes []*class) bool {
	var free []*class
	for _, c := range classes {
		if !slices.ContainsFunc(m.old.referredTo(c.old[0].view), func(n *node) bool { return n.partner == nil }) {
			free = append(free, c)
		}
	}
	if len(classes) == 0 {
		return false
	}
	breaks := m.tieBreaks()
	for _, among := range [][]*class{free, classes} {
		for _, tie := range breaks {
			if m.pairWithin(among, tie) {
				return true
			}
		}
		if m.pairByWords(among) {
			return true
		}
	}
	return false
}

func (m *matcher) pairWithin(classes []*class, tie tieBreak) (found bool) {
	for _, twins := range classes {
		for _, c := range group(twins.old, twins.new, tie.key) {
			if c.unique() {
				m.pair(c.old[0], c.new[0], tie.evidence)
				found = true
			}
		}
	}
	return found
}

func (m *matcher) tieBreaks() []tieBreak {
	moved := m.movedModules()
	// home is the new module that an object is in, or that its neighbours went to.
	home := func(n *node) string {
		module := n.Addr.Module
		if !n.side.isNew {
			if module = n.At.Module; len(moved[n.Addr.Module]) == 1 {
				module = moved[n.Addr.Module][0]
			}
		}
		return module.String() + " "
	}
	local := func(n *node) string { return blockName(n) + n.Addr.LastKey().String() }
	return []tieBreak{
		{TieByAlias, byText(func(n *node) string { return "." + n.Alias })},
		{TieByElement, func(n *node) (term.Digest, bool) {
			return term.DigestOf(blockName(n), n.hash(n.Element)), n.Element != nil
		}},
		{TieByElement, func(n *node) (term.Digest, bool) { return n.hash(n.Element), n.Element != nil }},
		{SamePlace, byText(func(n *node) string { return home(n) + local(n) })},
		{TieByGuard, func(n *node) (term.Digest, bool) { return n.hash(n.Exists), true }},
		{SamePlace, byText(home)},
		{TieByName, byText(func(n *node) string { return keysOf(n.Addr) + local(n) })},
		{TieByName, byText(local)},
		{TieByKey, byText(func(n *node) string { return home(n) + keysOf(n.Addr) })},
		{TieByKey, byText(func(n *node) string { return keysOf(n.Addr) })},
	}
}

func blockName(n *node) string {
	if n.Addr.IsModule() {
		return n.Addr.Module.Last().Name
	}
	return n.Addr.Resource.Name
}

// keysOf spells the keys along an address.
func keysOf(address addr.Instance) string {
	var keys strings.Builder
	for _, step := range address.Module.Steps() {
		keys.WriteString(step.Key.String())
	}
	return keys.String() + address.Key.String()
}

// pairByWords pairs twins that alone share a word of their addresses, such as
// password_alice and password["alice"].
func (m *matcher) pairByWords(classes []*class) (found bool) {
	for _, twins := range classes {
		holders := map[string]*class{}
		for _, n := range slices.Concat(twins.old, twins.new) {
			for _, word := range wordsOf(n.Addr) {
				if holders[word] == nil {
					holders[word] = &class{}
				}
				if n.side.isNew {
					holders[word].new = append(holders[word].new, n)
				} else {
					holders[word].old = append(holders[word].old, n)
				}
			}
		}
		sharer := func(n *node) (only *node) {
			for _, word := range wordsOf(n.Addr) {
				if c := holders[word]; c.unique() && len(word) > 2 {
					other := c.new[0]
					if n.side.isNew {
						other = c.old[0]
					}
					if only != nil && only != other {
						return nil
					}
					only = other
				}
			}
			return only
		}
		for _, old := range twins.old {
			if current := sharer(old); current != nil && sharer(current) == old && len(twins.old) > 1 {
				m.pair(old, current, TieByName)
				found = true
			}
		}
	}
	return found
}
