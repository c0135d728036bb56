package match

import (
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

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
	if j.abandoned == nil {
		j.abandoned = map[addr.Module]bool{}
		for _, n := range j.old.nodes {
			if soFar, seen := j.abandoned[n.Addr.Module]; (soFar || !seen) && j.traitsOf(n).distinct {
				j.abandoned[n.Addr.Module] = isUnpaired(n)
			}
		}
	}
	return j.abandoned[from]
}

// owners returns the strings that an instance was made for: its keys, and its element if that is one.
func owners(n *node) (names []string) {
	for _, key := range n.Addr.Keys() {
		if key.Kind() == addr.ForEach {
			names = append(names, key.Name())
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
