package match

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// link says that a consumer refers to one old and one new object at the same place.
type link struct {
	old, new *node
	// listed says that the place is a position in a list, which a change of
	// keys can reorder.
	listed bool
	// member says that the place is within a list, be it the only one there.
	member bool
}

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
			if current := old.choice(); old.partner == nil && current != nil && current.choice() == old && old.vetoedWith != current && accept(old, current) {
				m.pair(old, current, SameConsumers)
				found = true
			}
		}
	}
	return found
}

// followTwins pairs equal objects by their consumers. New keys can reorder a
// list, so a position in one does not count against what the twins are called.
func (m *matcher) followTwins(classes []*class) bool {
	var namesakes map[*node]*node
	return m.followConsumers(func(old, current *node) bool {
		if equal := m.equal(old, current); !equal || old.usedByName(current) || !keyed(old) && !keyed(current) {
			return equal
		}
		if mayBeReordered(old, current) {
			return false
		}
		if namesakes == nil {
			namesakes = map[*node]*node{}
			for _, twins := range classes {
				maps.Copy(namesakes, twins.namesakes(allTags))
			}
		}
		return cmp.Or(namesakes[old], current) == current && cmp.Or(namesakes[current], old) == old
	})
}

// mayBeReordered reports whether a veto may rest on no more than the order that keys give a list.
func mayBeReordered(old, current *node) bool {
	return (old.vetoedWith != nil || current.vetoedWith != nil) && (keyed(old) || keyed(current))
}

// keyed reports whether for_each makes an instance, or one of its modules.
func keyed(n *node) bool {
	return n.Addr.Key.Kind() == addr.ForEach ||
		slices.ContainsFunc(n.Addr.Module.Steps(), func(step addr.Step) bool { return step.Key.Kind() == addr.ForEach })
}

// usedByName reports whether a consumer refers to two nodes at one place that is not a position in a list.
func (n *node) usedByName(other *node) bool {
	return slices.ContainsFunc(n.votes, func(v vote) bool { return v.other == other && !v.listed })
}

// takesOver reports whether an edited object can be the one that its consumers
// now refer to. A position in a list may as well be one member leaving and another joining.
func (m *matcher) takesOver(old, current *node) bool {
	return m.compatible(old, current) && (old.usedByName(current) || !mayBeReordered(old, current) && m.reworded(old, current) == nil)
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
				l.old.votes, l.new.votes = append(l.old.votes, vote{l.new, l.listed}), append(l.new.votes, vote{l.old, l.listed})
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

// aligner walks an old and a new term in step.
type aligner struct {
	*matcher
	links []link
	lists int // how many lie around the place
	seen  map[[2]*term.Term]bool
}

func (m *matcher) newAligner() *aligner { return &aligner{matcher: m, seen: map[[2]*term.Term]bool{}} }

func (a *aligner) align(before, after *term.Term, listed bool) {
	if before == nil || after == nil || !before.Has(term.Refers) || !after.Has(term.Refers) {
		return
	}
	before, after = before.Bare(), after.Bare()
	if a.seen[[2]*term.Term{before, after}] {
		return
	}
	a.seen[[2]*term.Term{before, after}] = true
	if before.IsSequence() {
		a.lists++
		defer func() { a.lists-- }()
	}
	switch {
	case before.Op() == term.OpRef && after.Op() == term.OpRef:
		a.link(before, after, listed)
	case before.IsMapping() && after.IsMapping():
		for _, key := range differ.Keys(before, after) {
			a.align(before.Get(key), after.Get(key), listed)
		}
	case len(before.Args()) == len(after.Args()) && (before.IsSequence() && after.IsSequence() || before.Op() == after.Op() && before.Text() == after.Text()):
		listed = listed || (before.IsSequence() || before.Op() == term.OpTemplate) && countReferring(before.Args()) > 1
		for i, arg := range before.Args() {
			a.align(arg, after.Args()[i], listed)
		}
	default:
		a.alignByType(before, after, listed)
	}
}

func countReferring(terms []*term.Term) (count int) {
	for _, t := range terms {
		if t.Has(term.Refers) {
			count++
		}
	}
	return count
}

// alignByType links the references of two terms of different shape, where each
// has just one of a type that the other lacks.
func (a *aligner) alignByType(before, after *term.Term, listed bool) {
	old, current := a.old.referredTo(before), a.new.referredTo(after)
	shared := map[*node]bool{}
	for _, n := range current {
		shared[n.partner] = true
	}
	var lost []*node
	for _, n := range old {
		if shared[n] {
			a.links = append(a.links, link{n, n.partner, listed, a.lists > 0})
			shared[n.partner] = true
		} else {
			lost = append(lost, n)
		}
	}
	gained := slices.DeleteFunc(current, func(n *node) bool { return shared[n] })
	for _, c := range group(lost, gained, func(n *node) (string, bool) { return n.Type, true }) {
		if c.unique() {
			a.links = append(a.links, link{c.old[0], c.new[0], listed || len(old) > 1, a.lists > 0})
		}
	}
}

func (a *aligner) link(before, after *term.Term, listed bool) {
	if old, current := a.old.byAddress[before.Target().Addr], a.new.byAddress[after.Target().Addr]; old != nil && current != nil {
		a.links = append(a.links, link{old, current, listed, a.lists > 0})
	}
}

// referredTo lists the objects that a term refers to, each once.
func (s *side) referredTo(t *term.Term) []*node {
	var nodes []*node
	seen := map[*node]bool{nil: true}
	term.Walk(t, term.Refers, func(t *term.Term) bool {
		if t.Op() == term.OpRef {
			if n := s.byAddress[t.Target().Addr]; !seen[n] {
				seen[n], nodes = true, append(nodes, n)
			}
		}
		if t.Op() == term.OpData { // not by way of its provider's settings
			return !t.Args()[1].Has(term.Refers)
		}
		return true
	})
	return nodes
}
