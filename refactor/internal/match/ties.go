package match

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// tieBreak tells twins apart by something that is not an argument.
type tieBreak struct {
	evidence Evidence
	key      func(*node) (term.Digest, bool)
	// position, unless nil, spells keys that must agree too.
	position func(*node) string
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
	if len(classes) == 0 {
		return false
	}
	free := slices.DeleteFunc(slices.Clone(classes), func(c *class) bool {
		return slices.ContainsFunc(m.old.referredTo(c.old[0].view), isUnpaired)
	})
	breaks := m.tieBreaks()
	for _, among := range [][]*class{free, classes} {
		for _, tie := range breaks {
			if m.pairWithin(among, tie) {
				return true
			}
		}
		if m.pairEach(among, TieByName, byLabels) || m.pairEach(among, TieByName, byWords) || m.pairEach(among, TieByName, byNumbering) {
			return true
		}
	}
	return false
}

func (m *matcher) pairWithin(classes []*class, tie tieBreak) (found bool) {
	for _, twins := range classes {
		for _, c := range tie.split(twins) {
			if c.unique() {
				m.pair(c.old[0], c.new[0], tie.evidence)
				found = true
			}
		}
	}
	return found
}

func (t tieBreak) split(twins *class) []*class {
	classes := group(twins.old, twins.new, t.key)
	if t.position == nil {
		return classes
	}
	var finer []*class
	for _, c := range classes {
		// Where several blocks are merged or one is split, the indexes start anew.
		indexesTell := countedBlocks(c.old) == 1 && countedBlocks(c.new) == 1
		finer = append(finer, group(c.old, c.new, func(n *node) (string, bool) {
			return t.position(n), indexesTell || n.Addr.LastKey().Kind() != addr.Count
		})...)
	}
	return finer
}

// countedBlocks returns how many different blocks with count the nodes are instances of.
func countedBlocks(nodes []*node) int {
	blocks := map[addr.Instance]bool{}
	for _, n := range nodes {
		if n.Addr.LastKey().Kind() == addr.Count {
			blocks[n.Addr.Static()] = true
		}
	}
	return len(blocks)
}

func (m *matcher) tieBreaks() []tieBreak {
	moved := m.movedModules()
	// home is the new module that an object is in, or that its neighbours went to.
	home := func(n *node) string {
		switch targets := moved[n.Addr.Module]; {
		case n.side.isNew:
			return n.Addr.Module.String() + " "
		case len(targets) == 1:
			return targets[0].String() + " "
		}
		return n.At.Module.String() + " "
	}
	ownKey := func(n *node) string { return n.Addr.LastKey().String() }
	allKeys := func(n *node) string { return fmt.Sprint(explicitKeys(n)) }
	element := func(n *node) (term.Digest, bool) { return n.hash(n.Element), n.Element != nil }
	elementOfBlock := func(n *node) (term.Digest, bool) {
		return term.DigestOf(n.blockName(), n.hash(n.Element)), n.Element != nil
	}
	return []tieBreak{
		{TieByAlias, byText(func(n *node) string { return "." + n.Alias }), nil},
		{TieByKey, byText(namingKeys), nil}, // two people may trade roles
		{TieByElement, elementOfBlock, nil},
		{TieByElement, element, nil},
		{SamePlace, byText(func(n *node) string { return home(n) + n.blockName() }), ownKey},
		{TieByGuard, func(n *node) (term.Digest, bool) { return n.hash(n.Exists), true }, nil},
		{SamePlace, byText(home), nil},
		{TieByName, byText(func(n *node) string { return keyNames(n) + " " + n.blockName() }), allKeys},
		{TieByName, byText((*node).blockName), ownKey},
		{TieByKey, byText(func(n *node) string { return home(n) + keyNames(n) }), allKeys},
		{TieByKey, func(n *node) (term.Digest, bool) { return term.DigestOf(keyNames(n)), len(explicitKeys(n)) > 0 }, allKeys},
		{TieByOrder, func(n *node) (term.Digest, bool) { return n.hash(n.After), n.After != nil }, nil},
	}
}

// explicitKeys returns the keys that an address spells out.
func explicitKeys(n *node) []addr.Key {
	return slices.DeleteFunc(n.Addr.Keys(), func(key addr.Key) bool { return key == addr.NoKey })
}

// namingKeys spells the keys of an instance of for_each, unless its own is only a number.
func namingKeys(n *node) string {
	if key := n.Addr.LastKey(); !strings.ContainsFunc(key.Name(), unicode.IsLetter) || n.Element == nil {
		return ""
	}
	return fmt.Sprint(explicitKeys(n))
}

// keyNames spells the for_each keys along an address.
func keyNames(n *node) string {
	return fmt.Sprint(slices.DeleteFunc(n.Addr.Keys(), func(key addr.Key) bool { return key.Kind() != addr.ForEach }))
}
