package match

import (
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// veto rules out the pairs that rest on equal arguments alone, where those say
// little and what uses the objects disagrees: a leaver's random_password
// equals a joiner's. It reports whether there were any.
func (m *matcher) veto() (found bool) {
	var suspects []*node
	for _, old := range m.old.nodes {
		if m.suspect(old) {
			suspects = append(suspects, old)
		}
	}
	if len(suspects) == 0 {
		return false
	}
	m.readVotes()
	m.rehash()
	j := &jury{matcher: m, consumers: map[*node][]*node{}, supporters: map[*node][]*node{}, rulings: map[*node]ruling{}, exported: map[*node]bool{}}
	j.readKeys()
	for _, n := range slices.Concat(m.old.nodes, m.new.nodes) {
		for _, used := range n.side.referredTo(n.Args) {
			j.consumers[used] = append(j.consumers[used], n)
		}
	}
	for _, s := range []*side{m.old, m.new} {
		for name, value := range s.Outputs {
			if m.old.Outputs[name] == nil || m.new.Outputs[name] == nil {
				for _, used := range s.referredTo(value) {
					j.exported[used] = true
				}
			}
		}
	}
	for consumer, links := range m.links {
		if consumer != nil && slices.ContainsFunc(links, func(l link) bool { return m.suspect(l.old) }) && m.renamed(consumer) {
			continue
		}
		for _, l := range links {
			if l.old.partner == l.new && !j.succeeded(l) {
				j.supporters[l.old] = append(j.supporters[l.old], consumer)
			}
		}
	}
	for _, old := range suspects {
		if j.rule(old) == vetoed && old.vetoedWith == nil {
			old.vetoedWith, old.partner.vetoedWith, found = old.partner, old, true
		}
	}
	return found
}

func (m *matcher) suspect(old *node) bool {
	if old.partner == nil || old.evidence == SameAddress || old.evidence == Directed {
		return false
	}
	// Keepers say when a generated value is made again, and may be the same for everyone's.
	kept := old.Args.Get("keepers") != nil && len(owners(old)) > 0 && !mentions(old, owners(old))
	return !m.traitsOf(old).distinct || m.commonplace(old) || kept
}

// renamed reports whether a paired object takes another name. It may then be a
// joiner's at a leaver's address, and cannot vouch for what it uses.
func (m *matcher) renamed(old *node) bool {
	return slices.ContainsFunc(m.comparer().Parts(old.Args, old.partner.Args), func(part differ.Part) bool {
		names := naming.MatchString(part.Path.Name()) || m.traitsOf(old).identity[part.Path.String()] != nil
		return names && part.Old != nil && part.New != nil && !part.Old.Has(term.Refers) && m.contradict(part.Old, part.New)
	})
}

type ruling uint8

const (
	tolerated ruling = iota + 1 // nothing speaks for it or against it
	upheld
	vetoed
)

type jury struct {
	*matcher
	consumers map[*node][]*node
	// supporters holds the paired consumers that refer to both ends of a pair; nil stands for the outputs.
	supporters map[*node][]*node
	// exported holds the objects behind an output that only one side has.
	exported map[*node]bool
	// named holds the arguments of the old twins of which one trades a name for the same key.
	named map[term.Digest]bool
	// owned holds the old blocks of which an instance keeps its owner.
	owned      map[addr.Instance]bool
	rulings    map[*node]ruling
	neighbours map[addr.Module][]*node
}

func (j *jury) rule(old *node) ruling {
	if old == nil || !j.suspect(old) {
		return upheld
	}
	if j.rulings[old] == 0 {
		j.rulings[old] = tolerated // what a cycle sees
		j.rulings[old] = j.deliberate(old, old.partner)
	}
	return j.rulings[old]
}

func (j *jury) deliberate(old, current *node) ruling {
	if slices.ContainsFunc(j.supporters[old], func(consumer *node) bool { return consumer != nil && j.rule(consumer) == upheld }) {
		return upheld
	}
	supporting := map[*node]bool{}
	for _, consumer := range j.supporters[old] {
		if consumer != nil && j.rule(consumer) != vetoed {
			supporting[consumer], supporting[consumer.partner] = true, true
		}
	}
	strays := func(n *node) bool {
		return slices.ContainsFunc(j.consumers[n], func(consumer *node) bool { return !supporting[consumer] })
	}
	anonymous := j.traitsOf(old).anonymous
	switch {
	case slices.Contains(j.supporters[old], nil) && (!strays(old) || !strays(current)):
		return upheld // an output lists a joiner's where it listed a leaver's, so consumers overrule it
	case slices.Contains([]Evidence{TieByElement, TieByName, TieByKey}, old.evidence) && j.shareConsumer(old, current):
		// New keys have reordered the consumer's list.
	case old.evidence == SamePlace, old.evidence == TieByElement:
		if strays(old) && strays(current) && anonymous {
			return vetoed
		}
	case strays(old) && strays(current), anonymous && (strays(old) || strays(current)) && blockName(old) != blockName(current):
		return vetoed
	case anonymous && j.exported[old] && j.exported[current] && blockName(old) != blockName(current):
		return vetoed
	case !j.followsMover(old) && j.otherOwner(old, current), j.leftOver(old):
		return vetoed
	}
	return tolerated
}

// shareConsumer reports whether one paired object uses both, at whatever place.
func (j *jury) shareConsumer(old, current *node) bool {
	users := make(map[*node]bool, len(j.consumers[current]))
	for _, consumer := range j.consumers[current] {
		users[consumer] = true
	}
	return slices.ContainsFunc(j.consumers[old], func(consumer *node) bool { return users[consumer.partner] && !j.suspect(consumer) })
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(text string) bool { return slices.Contains(b, text) })
}

// followsMover reports whether an object alone refers, as it does, to one that has
// changed address. That says whose it is; a reference to what stays does not.
func (j *jury) followsMover(old *node) bool {
	return j.old.alike[old.Args.Digest()] == 1 &&
		slices.ContainsFunc(j.old.referredTo(old.Args), func(n *node) bool { return n.partner != nil && n.partner.Addr != n.Addr })
}

// otherOwner reports whether the addresses say that two equal objects belong to
// different owners: they have different for_each keys, or all their neighbours part ways.
func (j *jury) otherOwner(old, current *node) bool {
	before, after := owners(old), owners(current)
	if len(before) > 0 && len(after) > 0 && !overlap(plain(before), plain(after)) {
		return !mentions(old, before) && !mentions(current, after)
	}
	from, to := old.Addr.Module, current.Addr.Module
	if from == to || from.IsRoot() || to.IsRoot() {
		return false
	}
	if j.neighbours == nil {
		j.neighbours = map[addr.Module][]*node{}
		for _, n := range j.old.nodes {
			if j.traitsOf(n).distinct {
				j.neighbours[n.Addr.Module] = append(j.neighbours[n.Addr.Module], n)
			}
		}
	}
	return len(j.neighbours[from]) > 0 && !slices.ContainsFunc(j.neighbours[from], func(n *node) bool { return n.partner != nil })
}

// owners returns the strings that an instance was made for: its keys, and those in its element.
func owners(n *node) (names []string) {
	for _, step := range append(n.Addr.Module.Steps(), addr.Step{Key: n.Addr.Key}) {
		if step.Key.Kind() == addr.ForEach {
			names = append(names, step.Key.Name())
		}
	}
	if n.Element != nil && n.Element.Bare().Op() == term.OpString {
		names = append(names, n.Element.Bare().Text())
	}
	return names
}

// mentions reports whether an object's arguments hold one of its owners or a
// value of its element, so that they are about this one instance.
func mentions(n *node, names []string) (found bool) {
	if n.Element != nil {
		differ.Leaves(n.Element, func(_ differ.Path, value *term.Term) {
			if value.IsPrimitive() && n.side.alike[n.Args.Digest()] == 1 {
				names = append(names, value.Text())
			}
		})
	}
	differ.Leaves(n.Args, func(_ differ.Path, value *term.Term) {
		found = found || value.IsPrimitive() && slices.ContainsFunc(names, func(name string) bool { return strings.Contains(value.Text(), name) })
	})
	return found
}
