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
		if m.pairByTags(among, labels) || m.pairByTags(among, longWords) {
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
		switch targets := moved[n.Addr.Module]; {
		case n.side.isNew:
			return n.Addr.Module.String() + " "
		case len(targets) == 1:
			return targets[0].String() + " "
		}
		return n.At.Module.String() + " "
	}
	local := func(n *node) string { return n.blockName() + n.Addr.LastKey().String() }
	return []tieBreak{
		{TieByAlias, byText(func(n *node) string { return "." + n.Alias })},
		{TieByElement, func(n *node) (term.Digest, bool) {
			return term.DigestOf(n.blockName(), n.hash(n.Element)), n.Element != nil
		}},
		{TieByElement, func(n *node) (term.Digest, bool) { return n.hash(n.Element), n.Element != nil }},
		{SamePlace, byText(func(n *node) string { return home(n) + local(n) })},
		{TieByGuard, func(n *node) (term.Digest, bool) { return n.hash(n.Exists), true }},
		{SamePlace, byText(home)},
		{TieByName, byText(func(n *node) string { return keysOf(n.Addr) + local(n) })},
		{TieByName, byText(local)},
		{TieByKey, byText(func(n *node) string { return home(n) + keysOf(n.Addr) })},
		{TieByKey, byText(func(n *node) string { return keysOf(n.Addr) })},
		{TieByOrder, func(n *node) (term.Digest, bool) { return n.hash(n.After), n.After != nil }},
	}
}

// keysOf spells the keys along an address.
func keysOf(address addr.Instance) string {
	var keys strings.Builder
	for _, key := range address.Keys() {
		keys.WriteString(key.String())
	}
	return keys.String()
}
