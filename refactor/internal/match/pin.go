package match

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// pin pairs each old object with the instance at which it lands. It leaves out,
// and returns, those that are edited there while an unedited copy stands
// elsewhere: that is a swap, a shift or a reused name.
func (m *matcher) pin() (displaced []*node) {
	var edited []*node
	outline := outliner()
	for _, old := range m.old.nodes {
		current := m.new.byAddress[old.At]
		switch {
		case current == nil || current.partner != nil:
		case old.Directed:
			m.pair(old, current, Directed)
		default:
			m.pair(old, current, SameAddress)
			if !term.Same(old.Args, current.Args) && outline(old) != outline(current) {
				edited = append(edited, old)
			}
		}
	}
	if len(edited) == 0 {
		return nil
	}
	// These hold the outlines that have no unedited counterpart at their address.
	lost, gained := map[term.Digest]bool{}, map[term.Digest]bool{}
	for _, old := range edited {
		lost[outline(old)], gained[outline(old.partner)] = true, true
	}
	for _, old := range m.old.unpaired() {
		lost[outline(old)] = true
	}
	for _, current := range m.new.unpaired() {
		gained[outline(current)] = true
	}
	for _, old := range edited {
		if current := old.partner; m.traitsOf(old).distinct && (gained[outline(old)] || lost[outline(current)]) {
			old.partner, current.partner = nil, nil
			displaced = append(displaced, old)
		}
	}
	displaced = append(displaced, m.unpinFollowers(displaced)...)
	m.unread = slices.DeleteFunc(m.unread, isUnpaired)
	return displaced
}

// unpinFollowers frees the objects that would be equal at any address, and that may
// have gone along with displaced ones: those that they use, and those of a module
// in which no distinct object is left in place.
func (m *matcher) unpinFollowers(displaced []*node) (freed []*node) {
	free := func(candidates []*node) {
		for _, old := range candidates {
			if old.partner != nil && old.evidence == SameAddress && !m.traitsOf(old).distinct {
				old.partner.partner, old.partner = nil, nil
				freed = append(freed, old)
			}
		}
	}
	seen := map[addr.Module]bool{addr.Root: true}
	for _, old := range displaced {
		free(m.old.referredTo(old.Args))
		if module := old.Addr.Module; !seen[module] {
			seen[module] = true
			if neighbours := m.old.declared[module]; !slices.ContainsFunc(neighbours, m.anchors) {
				free(neighbours)
			}
		}
	}
	for i := 0; i < len(freed); i++ {
		free(m.old.referredTo(freed[i].Args))
	}
	return freed
}

// anchors reports whether an object is paired, and distinct enough to vouch for its neighbours.
func (m *matcher) anchors(n *node) bool { return n.partner != nil && m.traitsOf(n).distinct }

// restore pairs by address after all those that found no better partner.
func (m *matcher) restore(displaced []*node) {
	for _, old := range displaced {
		if current := m.new.byAddress[old.At]; old.partner == nil && current.partner == nil {
			m.pair(old, current, SameAddress)
		}
	}
}

// outliner returns a digest of content in which all references to one type are alike.
func outliner() func(*node) term.Digest {
	hasher := term.NewTypeHasher()
	return func(n *node) term.Digest { return term.DigestOf(n.Type, hasher.Digest(n.Args)) }
}
