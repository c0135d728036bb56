package match

import (
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// pairByIdentity pairs objects that alone have the same identifying arguments,
// trying the surest kind of identity first.
func (m *matcher) pairByIdentity() (found bool) {
	before, after := m.old.unpaired(), m.new.unpaired()
	for _, identity := range []func(*node) (term.Digest, bool){m.wholeIdentity, m.parentIdentity, m.nameIdentity, m.tagIdentity} {
		for _, namesakes := range group(before, after, identity) {
			classes := []*class{namesakes}
			if !namesakes.unique() { // one name may be in use in several regions
				classes = group(namesakes.old, namesakes.new, func(n *node) (term.Digest, bool) { return n.hash(n.Place), true })
			}
			for _, c := range classes {
				if old, current := c.old[0], c.new[0]; c.unique() && m.identical(old, current) {
					m.pair(old, current, SameIdentity)
					found = true
				}
			}
		}
		if found {
			return true
		}
	}
	return false
}

func (m *matcher) wholeIdentity(n *node) (term.Digest, bool) {
	traits := m.traitsOf(n)
	return digestOf(n, traits.identity), traits.complete
}

// parentIdentity counts a reference by its object alone, since a bucket is the
// same whether it is named by its id or by its name.
func (m *matcher) parentIdentity(n *node) (term.Digest, bool) {
	traits := m.traitsOf(n)
	if !traits.declared || !traits.complete {
		return term.Digest{}, false
	}
	identity := maps.Clone(traits.identity)
	for path := range identity {
		value := follow(n.Args, path)
		if parent := subject(value); parent != nil && value.Bare().Op() != term.OpTemplate {
			identity[path] = parent
		}
	}
	return digestOf(n, identity), true
}

// nameIdentity is for objects whose name is the same while the rest of their
// identity, such as a resource group, is reached in another way.
func (m *matcher) nameIdentity(n *node) (term.Digest, bool) {
	name := m.traitsOf(n).identity["name"]
	return term.DigestOf(n.Type, n.hash(name)), name != nil
}

func (m *matcher) tagIdentity(n *node) (term.Digest, bool) {
	name := follow(n.view, "tags.Name")
	return term.DigestOf(n.Type, n.hash(name)), name != nil
}

func digestOf(n *node, identity map[string]*term.Term) term.Digest {
	var parts []term.Digest
	for _, path := range slices.Sorted(maps.Keys(identity)) {
		parts = append(parts, term.DigestOf(path, n.hash(identity[path])))
	}
	return term.DigestOf(n.Type, parts...)
}

// identical reports whether two objects with an equal identity are one.
func (m *matcher) identical(old, current *node) bool {
	e := m.wary()
	switch {
	case old.barredFrom(current), m.commonplace(old):
		return false
	case old.Addr.IsModule() && e.likeness(old, current) < moduleLikeness:
		return false
	case !m.traitsOf(old).complete && !e.shareName(old, current) && e.likeness(old, current) < leastLikeness:
		return false // many things are tagged with the name of their stack
	case m.shareOnlyTriggers(old, current):
		return false
	}
	return e.samePlace(old, current) && !e.conflict(old, current)
}

// shareOnlyTriggers reports whether two objects that do some work have nothing in common but
// what sets it off. Any number of them may wait for one version or stage.
func (m *matcher) shareOnlyTriggers(old, current *node) bool {
	hasWork, shares := false, false
	differ.Leaves(old.view, func(path differ.Path, value *term.Term) {
		other := differ.At(current.view, path)
		switch argument := path.Argument(); {
		case slices.Contains(triggers, argument):
		case argument == Provisioners:
			hasWork, shares = true, shares || path.Name() == "command" && other != nil && shareWord(value, other)
		default:
			hasWork, shares = true, shares || other != nil
		}
	})
	isTriggered := slices.ContainsFunc(triggers, func(argument string) bool { return m.identifies(old, argument) })
	return isTriggered && hasWork && !shares
}
