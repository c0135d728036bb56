package match

import (
	"slices"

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
	case sameShape(before, after):
		listed = listed || (before.IsSequence() || before.Op() == term.OpTemplate) && countReferring(before.Args()) > 1
		for i, arg := range before.Args() {
			a.align(arg, after.Args()[i], listed)
		}
	default:
		a.alignByType(before, after, listed)
	}
}

// sameShape reports whether two terms are lists of one length, or one operation on as many operands.
func sameShape(a, b *term.Term) bool {
	sameKind := a.IsSequence() && b.IsSequence() || a.Op() == b.Op() && a.Text() == b.Text()
	return sameKind && len(a.Args()) == len(b.Args())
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
