package match

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// vote is a link as one of its ends sees it.
type vote struct {
	other  *node
	listed bool
}

// followConsumers pairs the objects that paired consumers refer to in step,
// where accept agrees, and then what those refer to in turn.
func (m *matcher) followConsumers(accept func(old, current *node) bool) (found bool) {
	m.readVotes()
	for wave := m.old.unpaired(); len(wave) > 0; wave = m.readVotes() {
		for _, old := range wave {
			current := old.choice()
			mutual := isUnpaired(old) && current != nil && current.choice() == old
			if mutual && !old.barredFrom(current) && accept(old, current) {
				m.pair(old, current, SameConsumers)
				found = true
			}
		}
	}
	return found
}

// followTwins pairs equal objects by their consumers. New keys or elements can reorder a
// list, so a position in one does not count against what the twins are called.
func (m *matcher) followTwins(classes []*class) bool {
	var namesakes nearest
	return m.followConsumers(func(old, current *node) bool {
		switch {
		case !equal(old, current):
			return false
		case old.usedByName(current), !old.keyed() && !current.keyed() && old.Element == nil && current.Element == nil:
			return true
		case mayBeReordered(old, current):
			return false
		}
		if namesakes == nil {
			namesakes = nearest{}
			for _, twins := range classes {
				maps.Copy(namesakes, twins.namesakes(allTags))
			}
		}
		return cmp.Or(namesakes[old].only, current) == current && cmp.Or(namesakes[current].only, old) == old
	})
}

// mayBeReordered reports whether a veto may rest on no more than the order that keys give a list.
func mayBeReordered(old, current *node) bool {
	return (old.vetoedWith != nil || current.vetoedWith != nil) && (old.keyed() || current.keyed())
}

// usedByName reports whether a consumer refers to two nodes at one place that is not a position in a list.
func (n *node) usedByName(other *node) bool {
	return slices.ContainsFunc(n.votes, func(v vote) bool { return v.other == other && !v.listed })
}

// takesOver reports whether an edited object can be the one that its consumers
// now refer to. A position in a list may as well be one member leaving and another joining.
func (m *matcher) takesOver(old, current *node) bool {
	if equal(old, current) || !m.patient().compatible(old, current) { // followTwins has turned the equal ones down
		return false
	}
	return old.usedByName(current) || !mayBeReordered(old, current) && m.patient().reworded(old, current) == nil
}

// choice returns the one unpaired object that all of a node's consumers point
// to. Positions in lists count only if nothing else does.
func (n *node) choice() *node {
	listedOnly := !slices.ContainsFunc(n.votes, func(v vote) bool { return !v.listed && v.other.partner == nil })
	var chosen *node
	for _, v := range n.votes {
		if v.other.partner != nil || v.listed && !listedOnly {
			continue
		}
		if chosen != nil && chosen != v.other {
			return nil
		}
		chosen = v.other
	}
	return chosen
}

// readVotes lets the newest pairs vote, and returns the old nodes that got a vote.
func (m *matcher) readVotes() (voted []*node) {
	cast := func(consumer *node, links []link) {
		m.links[consumer] = links
		for _, l := range links {
			if l.old.partner == nil && l.new.partner == nil {
				l.old.votes = append(l.old.votes, vote{l.new, l.listed})
				l.new.votes = append(l.new.votes, vote{l.old, l.listed})
				voted = append(voted, l.old)
			}
		}
	}
	if _, done := m.links[nil]; !done {
		a := m.newAligner()
		for _, name := range slices.Sorted(maps.Keys(m.old.Outputs)) {
			a.align(m.old.Outputs[name], m.new.Outputs[name], false)
		}
		cast(nil, a.links)
	}
	for _, consumer := range m.unread {
		if consumer.Args.Has(term.Refers) {
			a := m.newAligner()
			a.align(consumer.Args, consumer.partner.Args, false)
			a.align(consumer.Families, consumer.partner.Families, false)
			cast(consumer, a.links)
		}
	}
	m.unread = nil
	return voted
}
