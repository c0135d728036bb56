package match

import (
	"maps"
	"slices"
)

// veto rules out the pairs whose arguments say too little, where what is around
// them disagrees: a leaver's random_password equals a joiner's. It reports whether there were any.
func (m *matcher) veto() (found bool) {
	tried := slices.DeleteFunc(slices.Clone(m.old.nodes), func(old *node) bool { return !m.questionable(old) })
	if len(tried) == 0 {
		return false
	}
	j := m.newJury()
	for _, old := range tried {
		if j.rule(old) == vetoed {
			old.veto()
			old.partner.veto()
			found = true
		}
	}
	return found
}

func (n *node) veto() {
	if n.vetoedWith == nil {
		n.vetoedWith = n.partner
	} else {
		n.barred = true
	}
}

// questionable reports whether an old object has moved, and has no firm name that would show where to.
func (m *matcher) questionable(old *node) bool {
	return old.hasMoved() && !m.firm(old) || m.suspect(old)
}

// suspect reports whether an old object has moved, and its arguments do not say whose it is.
func (m *matcher) suspect(old *node) bool {
	if !old.hasMoved() {
		return false
	}
	// Keepers say when a generated value is made again, and may be the same for everyone's.
	kept := old.Args.Get("keepers") != nil && len(owners(old)) > 0 && !mentions(old, owners(old))
	return !m.traitsOf(old).distinct || m.commonplace(old) || kept
}

type ruling uint8

const (
	tolerated ruling = iota + 1 // nothing speaks for it or against it
	upheld
	vetoed
)

func (j *jury) rule(old *node) ruling {
	if !j.questionable(old) {
		return upheld
	}
	if j.rulings[old] == 0 {
		j.rulings[old] = tolerated // what a cycle sees
		j.rulings[old] = j.deliberate(old, old.partner)
	}
	return j.rulings[old]
}

func (j *jury) deliberate(old, current *node) ruling {
	switch {
	case j.namedWithinParents(old):
		return upheld
	case j.changesHands(old):
		return vetoed
	case !j.suspect(old):
		return upheld
	}
	supporting, byOutput := map[*node]bool{}, false
	for _, consumer := range j.supporters[old] {
		switch {
		case consumer == nil:
			byOutput = true
		case j.rule(consumer) == upheld:
			return upheld
		case j.rule(consumer) == tolerated:
			supporting[consumer], supporting[consumer.partner] = true, true
		}
	}
	if j.keepsOwner(old) { // its place in a list may shift as others come and go
		for _, consumer := range j.sharedConsumers(old, current) {
			supporting[consumer], supporting[consumer.partner] = true, true
		}
	}
	// An end strays if something uses it that does not use the other.
	strays := 0
	for _, n := range []*node{old, current} {
		if slices.ContainsFunc(j.consumers[n], func(consumer *node) bool { return !supporting[consumer] }) {
			strays++
		}
	}
	switch {
	case byOutput && strays < 2: // an output lists a joiner's where it listed a leaver's, so consumers overrule it
		return upheld
	case j.partWays(old, current, strays):
		return vetoed
	}
	return tolerated
}

// namedWithinParents reports whether an object's identity is its own within parents that are distinct and
// upheld, as a subnet's range is within its VPC. It is then that thing, whatever it is now called.
func (j *jury) namedWithinParents(old *node) bool {
	traits := j.traitsOf(old)
	if !traits.named || !traits.declared {
		return false
	}
	for _, path := range slices.Sorted(maps.Keys(traits.identity)) {
		for _, parent := range j.old.referredTo(traits.identity[path]) {
			if parent.hasMoved() && (j.suspect(parent) || j.rule(parent) != upheld) {
				return false
			}
		}
	}
	return true
}

// partWays reports whether a pair that nothing upholds has more against it than its evidence can bear.
func (j *jury) partWays(old, current *node, strays int) bool {
	anonymous := j.traitsOf(old).anonymous
	switch {
	case j.strangers(old):
		return true
	case slices.Contains([]Evidence{TieByElement, TieByName, TieByKey}, old.evidence) && len(j.sharedConsumers(old, current)) > 0:
		return false // new keys have reordered the consumer's list
	case old.evidence == SamePlace, old.evidence == TieByElement:
		return anonymous && strays == 2
	case strays == 2:
		return true
	case anonymous && old.blockName() != current.blockName() && (strays == 1 || j.exported[old] && j.exported[current]):
		return true
	}
	return !j.followsMover(old) && j.otherOwner(old, current) || j.leftOver(old)
}

// sharedConsumers returns the surely paired objects that use both, at whatever place.
func (j *jury) sharedConsumers(old, current *node) []*node {
	users := make(map[*node]bool, len(j.consumers[current]))
	for _, consumer := range j.consumers[current] {
		users[consumer] = true
	}
	return slices.DeleteFunc(slices.Clone(j.consumers[old]), func(consumer *node) bool { return !users[consumer.partner] || j.suspect(consumer) })
}

// followsMover reports whether an object alone refers, as it does, to one that has
// changed address. That says whose it is; a reference to what stays does not.
func (j *jury) followsMover(old *node) bool {
	return !old.hasTwin() &&
		slices.ContainsFunc(j.old.referredTo(old.Args), func(n *node) bool { return n.partner != nil && n.partner.Addr != n.Addr })
}
