package match

import (
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// examiner says what speaks against two objects or values being one.
type examiner struct {
	*matcher
	// reach is how many levels of unpaired parents it compares. Beyond that, they count as different.
	reach int
}

// patient returns an examiner for objects that other evidence has brought together.
func (m *matcher) patient() examiner { return examiner{m, 3} }

// wary returns one for objects that only a name brings together, which says
// nothing while the objects that they belong to are not known to be one.
func (m *matcher) wary() examiner { return examiner{m, 0} }

// contradict reports whether two values cannot be the same.
func (e examiner) contradict(before, after *term.Term) bool {
	return slices.ContainsFunc(e.differences(before, after), func(part differ.Part) bool {
		a, b := part.Old.Bare(), part.New.Bare()
		if a.Op() == term.OpString && b.Op() == term.OpString { // a domain name may be written with its final dot
			return strings.TrimSuffix(a.Text(), ".") != strings.TrimSuffix(b.Text(), ".")
		}
		return a.Known() && b.Known() || e.otherObject(a, b) || textsDiffer(a, b) || e.sameButForText(a, b)
	})
}

// otherObject reports whether two values are read from objects that are not one.
func (e examiner) otherObject(before, after *term.Term) bool {
	a, b := subject(before), subject(after)
	if a == nil || b == nil {
		return false
	}
	old, current := e.old.byAddress[a.Target().Addr], e.new.byAddress[b.Target().Addr]
	switch {
	case old == nil || current == nil || old.Type != current.Type || old.partner == current:
		return false
	case old.partner != nil || current.partner != nil || old.vetoedWith != nil:
		return true
	case equal(old, current):
		return false
	}
	return e.reach == 0 || !examiner{e.matcher, e.reach - 1}.compatible(old, current)
}

// subject returns the reference that a value is an attribute of, also within a string, or nil.
func subject(t *term.Term) *term.Term {
	if t == nil || !t.Has(term.Refers) {
		return nil
	}
	t = t.Bare()
	switch t.Op() {
	case term.OpRef:
		return t
	case term.OpIndex:
		return subject(t.Args()[0])
	case term.OpAt:
		return subject(t.Args()[2])
	case term.OpTemplate, term.OpCall:
		if countReferring(t.Args()) == 1 {
			return subject(t.Args()[slices.IndexFunc(t.Args(), func(arg *term.Term) bool { return arg.Has(term.Refers) })])
		}
	}
	return nil
}

// textsDiffer reports whether two partly known strings start or end differently.
func textsDiffer(a, b *term.Term) bool {
	aStart, aEnd := literalEnds(a)
	bStart, bEnd := literalEnds(b)
	startAlike := strings.HasPrefix(aStart, bStart) || strings.HasPrefix(bStart, aStart)
	endAlike := strings.HasSuffix(aEnd, bEnd) || strings.HasSuffix(bEnd, aEnd)
	return !startAlike || !endAlike
}

// literalEnds returns the text that a string is known to start and to end with.
func literalEnds(t *term.Term) (start, end string) {
	switch parts := t.Args(); t.Op() {
	case term.OpString:
		return t.Text(), t.Text()
	case term.OpTemplate:
		if parts[0].Op() == term.OpString {
			start = parts[0].Text()
		}
		if last := parts[len(parts)-1]; last.Op() == term.OpString {
			end = last.Text()
		}
	}
	return start, end
}

// sameButForText reports whether two values are built alike from the same
// unknowns, and differ only in literals: "${var.a}-x-${var.b}" and "${var.a}-y-${var.b}".
func (e examiner) sameButForText(a, b *term.Term) bool {
	switch {
	case a.Op() == term.OpTemplate || b.Op() == term.OpTemplate:
		return slices.Equal(e.old.unknownsIn(a), e.new.unknownsIn(b))
	case a.Op() != b.Op() || a.Text() != b.Text() || len(a.Args()) != len(b.Args()):
		return false
	case a.Op() == term.OpIndex && a.Has(term.Refers):
		return false // two attributes of one object may well be equal
	}
	differs := false
	for i, arg := range a.Args() {
		other := b.Args()[i]
		if e.comparer().Same(arg, other) {
			continue
		}
		if !e.contradict(arg, other) {
			return false
		}
		differs = true
	}
	return differs
}

// unknownsIn returns the digests of the unknowns that a value is directly made of.
func (s *side) unknownsIn(t *term.Term) (digests []term.Digest) {
	parts := []*term.Term{t}
	switch t.Op() {
	case term.OpTemplate, term.OpCall, term.OpIndex, term.OpData:
		parts = t.Args()
	}
	for _, part := range parts {
		if !part.Known() {
			digests = append(digests, s.hasher.Digest(part))
		}
	}
	return digests
}
