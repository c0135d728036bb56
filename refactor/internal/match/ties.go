package match

import (
	"fmt"
	"maps"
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
		{TieByOrder, func(n *node) (term.Digest, bool) { return n.hash(n.After), n.After != nil }},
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

// pairByTags pairs twins that alone share a tag, such as password_alice and password["alice"].
func (m *matcher) pairByTags(classes []*class, tags func(*node) []string) (found bool) {
	for _, twins := range classes {
		shared := twins.namesakes(tags)
		for _, old := range twins.old {
			if current := shared[old]; current != nil && shared[current] == old && len(twins.old) > 1 {
				m.pair(old, current, TieByName)
				found = true
			}
		}
	}
	return found
}

// namesakes returns, for each twin that has just one, the twin of the other side
// with which it alone shares a tag.
func (c *class) namesakes(tags func(*node) []string) map[*node]*node {
	all := slices.Concat(c.old, c.new)
	holders := map[string]*class{}
	for _, n := range all {
		for _, tag := range tags(n) {
			if holders[tag] == nil {
				holders[tag] = &class{}
			}
			if n.side.isNew {
				holders[tag].new = append(holders[tag].new, n)
			} else {
				holders[tag].old = append(holders[tag].old, n)
			}
		}
	}
	shared, torn := map[*node]*node{}, map[*node]bool{}
	for _, holder := range holders {
		if holder.unique() {
			for n, other := range map[*node]*node{holder.old[0]: holder.new[0], holder.new[0]: holder.old[0]} {
				torn[n] = torn[n] || shared[n] != nil && shared[n] != other
				shared[n] = other
			}
		}
	}
	maps.DeleteFunc(shared, func(n, _ *node) bool { return torn[n] })
	return shared
}

// longWords are the words of an address that are too long to agree by chance.
func longWords(n *node) []string {
	return slices.DeleteFunc(wordsOf(n.Addr), func(word string) bool { return len(word) <= 2 })
}

// labels are the whole names that an instance goes by: its owners, and those of its blocks.
func labels(n *node) []string {
	names := append(owners(n), blockName(n))
	for _, step := range n.Addr.Module.Steps() {
		names = append(names, step.Name)
	}
	names = slices.DeleteFunc(plain(names), func(name string) bool { return slices.Contains(fillers, name) })
	slices.Sort(names)
	return slices.Compact(names)
}

// allTags are an instance's labels and words, and the digest of its element.
func allTags(n *node) []string {
	tags := append(labels(n), longWords(n)...)
	if n.Element != nil {
		tags = append(tags, fmt.Sprint(n.hash(n.Element)))
	}
	slices.Sort(tags)
	return slices.Compact(tags)
}

var separators = strings.NewReplacer("_", "-", ".", "-", " ", "-")

// plain respells names without their case and their choice of separator.
func plain(names []string) []string {
	respelled := make([]string, len(names))
	for i, name := range names {
		respelled[i] = separators.Replace(strings.ToLower(name))
	}
	return respelled
}
