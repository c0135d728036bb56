package match

import (
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// firm reports whether a paired object's arguments name something real, so that it is that thing whoever uses it.
func (m *matcher) firm(old *node) bool {
	if verdict, known := m.firmness[old]; known {
		return verdict
	}
	traits := m.traitsOf(old)
	if !traits.named || m.commonplace(old) {
		return false
	}
	// A name that is made from another object, such as a random suffix, is as firm as that is.
	m.firmness[old] = false // what a cycle sees
	for _, value := range traits.identity {
		if slices.ContainsFunc(m.old.referredTo(value), func(parent *node) bool { return parent.hasMoved() && !m.firm(parent) }) {
			return false
		}
	}
	m.firmness[old] = true
	return true
}

// commonplace reports whether another object has the very same arguments, so
// that what looks like a name among them is none.
func (m *matcher) commonplace(n *node) bool {
	return n.hasTwin() && !m.traitsOf(n).declared
}

// toldByArguments reports whether a pair's equal arguments are about this one
// instance, so that it does not matter what it is listed under.
func (j *jury) toldByArguments(old *node) bool {
	switch {
	case !equal(old, old.partner):
		return false
	case mentions(old, nil), mentions(old.partner, nil):
		return true
	}
	if j.variants == nil {
		j.variants, j.outline = map[addr.Instance]map[term.Digest]int{}, outliner()
		for _, n := range j.old.nodes {
			block := n.Addr.Static()
			if j.variants[block] == nil {
				j.variants[block] = map[term.Digest]int{}
			}
			j.variants[block][j.outline(n)]++
		}
	}
	variants := j.variants[old.Addr.Static()]
	return len(variants) > 1 && variants[j.outline(old)] == 1
}

// mentions reports whether an object's arguments hold one of its owners or a
// value of its element, so that they are about this one instance.
func mentions(n *node, names []string) (found bool) {
	if n.Element != nil && !n.hasTwin() {
		differ.Leaves(n.Element, func(_ differ.Path, value *term.Term) {
			if value.IsPrimitive() {
				names = append(names, value.Text())
			}
		})
	}
	differ.Leaves(n.Args, func(_ differ.Path, value *term.Term) {
		found = found || value.IsPrimitive() && slices.ContainsFunc(names, func(name string) bool { return strings.Contains(value.Text(), name) })
	})
	return found
}
