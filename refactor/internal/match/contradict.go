package match

import (
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// contradict reports whether two values cannot be the same.
func (m *matcher) contradict(before, after *term.Term) bool {
	return slices.ContainsFunc(m.comparer().Parts(before, after), func(part differ.Part) bool {
		if part.Old == nil || part.New == nil {
			return false
		}
		a, b := part.Old.Bare(), part.New.Bare()
		if a.Op() == term.OpString && b.Op() == term.OpString { // a domain name may be written with its final dot
			return strings.TrimSuffix(a.Text(), ".") != strings.TrimSuffix(b.Text(), ".")
		}
		return a.Known() && b.Known() || m.otherObject(a, b) || textsDiffer(a, b) || m.sameButForText(a, b)
	})
}

// otherObject reports whether two values are read from objects that are not one.
func (m *matcher) otherObject(before, after *term.Term) bool {
	a, b := subject(before), subject(after)
	if a == nil || b == nil {
		return false
	}
	old, current := m.old.byAddress[a.Target().Addr], m.new.byAddress[b.Target().Addr]
	switch {
	case old == nil || current == nil || old.Type != current.Type || old.partner == current:
		return false
	case old.partner != nil || current.partner != nil || old.vetoedWith != nil:
		return true
	case m.equal(old, current):
		return false
	case m.wary || m.depth >= maxDepth:
		return true
	}
	m.depth++
	defer func() { m.depth-- }()
	return !m.compatible(old, current)
}

// maxDepth bounds how far up two chains of unpaired objects are compared.
const maxDepth = 3

// subject returns the reference that a value is an attribute of, also within a string, or nil.
func subject(t *term.Term) *term.Term {
	if t == nil || !t.Has(term.Refers) {
		return nil
	}
	switch t = t.Bare(); t.Op() {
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
	ends := func(t *term.Term) (start, end string) {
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
	aStart, aEnd := ends(a)
	bStart, bEnd := ends(b)
	return !strings.HasPrefix(aStart, bStart) && !strings.HasPrefix(bStart, aStart) || !strings.HasSuffix(aEnd, bEnd) && !strings.HasSuffix(bEnd, aEnd)
}

// sameButForText reports whether two values are built alike from the same
// unknowns, and differ only in literals: "${var.a}-x-${var.b}" and "${var.a}-y-${var.b}".
func (m *matcher) sameButForText(a, b *term.Term) bool {
	unknowns := func(t *term.Term, s *side) (digests []term.Digest) {
		parts := []*term.Term{t}
		if t.Op() == term.OpTemplate || t.Op() == term.OpCall || t.Op() == term.OpIndex || t.Op() == term.OpData {
			parts = t.Args()
		}
		for _, part := range parts {
			if !part.Known() {
				digests = append(digests, s.hasher.Digest(part))
			}
		}
		return digests
	}
	if a.Op() != term.OpTemplate && b.Op() != term.OpTemplate {
		if a.Op() != b.Op() || a.Text() != b.Text() || len(a.Args()) != len(b.Args()) || a.Op() == term.OpIndex && a.Has(term.Refers) {
			return false
		}
		differing := 0
		for i, arg := range a.Args() {
			if other := b.Args()[i]; !m.comparer().Same(arg, other) {
				if differing++; !m.contradict(arg, other) {
					return false
				}
			}
		}
		return differing > 0
	}
	return slices.Equal(unknowns(a, m.old), unknowns(b, m.new))
}
