package match

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfshift/tfshift/refactor/addr"
)

// pairEach pairs, in each class of several old twins, those that a rule finds for each other.
func (m *matcher) pairEach(classes []*class, evidence Evidence, rule func(*class) nearest) (found bool) {
	for _, twins := range classes {
		if len(twins.old) > 1 && m.pairNearest(twins.old, rule(twins), evidence) {
			found = true
		}
	}
	return found
}

// byLabels finds the twins that alone share a whole name, such as password.alice and password["alice"].
func byLabels(twins *class) nearest { return twins.namesakes(labels) }

// byWords finds those that alone share a word, such as password_alice and password["alice"],
// unless each has a telling word of its own too, as alice_database and carol_database do.
func byWords(twins *class) nearest {
	candidates := twins.namesakes(longWords)
	before, after := tellingTags(twins.old, longWords), tellingTags(twins.new, longWords)
	for _, old := range twins.old {
		if _, related := surplus(before[old], after[candidates[old].only]); !related {
			delete(candidates, old)
		}
	}
	return candidates
}

// byNumbering finds the twins that are numbered or lettered alike, such as node_1 and node["1"].
// Every one must have its like, or else 1, 2, 3 may well have become 0, 1, 2.
func byNumbering(twins *class) nearest {
	signatures := tellingTags(twins.old, numbering)
	maps.Copy(signatures, tellingTags(twins.new, numbering))
	alike := group(twins.old, twins.new, func(n *node) (string, bool) { return strings.Join(signatures[n], " "), len(signatures[n]) > 0 })
	if len(alike) != len(twins.old) || len(alike) != len(twins.new) {
		return nil
	}
	candidates := nearest{}
	for _, c := range alike {
		if len(explicitKeys(c.old[0]))+len(explicitKeys(c.new[0])) == 0 {
			return nil // from one label to another, the numbers may well have been dealt anew
		}
		candidates.offer(c.old[0], c.new[0], 0)
	}
	return candidates
}

// tellingTags returns the tags of each node, without those that all have.
func tellingTags(nodes []*node, tags func(*node) []string) map[*node][]string {
	holders, telling := byTag(nodes, tags), make(map[*node][]string, len(nodes))
	for _, n := range nodes {
		telling[n] = slices.DeleteFunc(tags(n), func(tag string) bool { return len(holders[tag]) == len(nodes) })
	}
	return telling
}

var numberOrWord = regexp.MustCompile(`\pL+|[1-9]\d*|0\b`)

// numbering is the words and indexes of an address, where node01 is node and 1.
func numbering(n *node) []string {
	tags := numberOrWord.FindAllString(strings.Join(wordsOf(n.Addr), " "), -1)
	for _, key := range n.Addr.Keys() {
		if key.Kind() == addr.Count {
			tags = append(tags, strconv.Itoa(key.Index()))
		}
	}
	slices.Sort(tags)
	return slices.Compact(tags)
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

// longWords are the words of an address and its element that are too long to agree by chance.
func longWords(n *node) []string {
	all := slices.DeleteFunc(namesOf(n, true), func(word string) bool { return len(word) <= 2 })
	slices.Sort(all)
	return slices.Compact(all)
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
