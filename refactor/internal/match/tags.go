package match

import (
	"fmt"
	"slices"
)

// pairByTags pairs twins that alone share a tag, such as password_alice and password["alice"].
func (m *matcher) pairByTags(classes []*class, tags func(*node) []string) (found bool) {
	for _, twins := range classes {
		if len(twins.old) > 1 && m.pairNearest(twins.old, twins.namesakes(tags), TieByName) {
			found = true
		}
	}
	return found
}

// namesakes offers each twin those of the other side with which it alone shares a tag.
func (c *class) namesakes(tags func(*node) []string) nearest {
	oldHolders, newHolders := byTag(c.old, tags), byTag(c.new, tags)
	candidates := nearest{}
	for tag, before := range oldHolders {
		if after := newHolders[tag]; len(before) == 1 && len(after) == 1 {
			candidates.offer(before[0], after[0], 0)
		}
	}
	return candidates
}

func byTag(nodes []*node, tags func(*node) []string) map[string][]*node {
	holders := map[string][]*node{}
	for _, n := range nodes {
		for _, tag := range tags(n) {
			holders[tag] = append(holders[tag], n)
		}
	}
	return holders
}

// longWords are the words of an address that are too long to agree by chance.
func longWords(n *node) []string {
	return slices.DeleteFunc(wordsOf(n.Addr), func(word string) bool { return len(word) <= 2 })
}

// labels are the whole names that an instance goes by: its owners, and those of its blocks.
func labels(n *node) []string {
	names := append(owners(n), n.blockName())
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
