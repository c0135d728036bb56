package match

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// pairByIdentity pairs objects that alone have the same identifying arguments.
func (m *matcher) pairByIdentity() (found bool) {
	identity := func(n *node) (term.Digest, bool) {
		traits := m.traitsOf(n)
		if !traits.complete {
			return term.Digest{}, false
		}
		var parts []term.Digest
		for _, path := range slices.Sorted(maps.Keys(traits.identity)) {
			parts = append(parts, term.DigestOf(path, n.hash(traits.identity[path])))
		}
		return term.DigestOf(n.Type, parts...), true
	}
	for _, c := range group(m.old.unpaired(), m.new.unpaired(), identity) {
		old, current := c.old[0], c.new[0]
		if c.unique() && m.samePlace(old, current) && (m.traitsOf(old).declared || !m.conflict(old, current)) {
			m.pair(old, current, SameIdentity)
			found = true
		}
	}
	return found
}

// compatible reports whether two objects that other evidence brings together can be one.
func (m *matcher) compatible(old, current *node) bool {
	return m.objection(old, current) == ""
}

// objection says, in a clause, why two objects cannot be one. It is "" if they can.
func (m *matcher) objection(old, current *node) string {
	switch {
	case familyCount(old) != familyCount(current):
		return "the keys of one of them are not known"
	case !m.samePlace(old, current):
		return "their providers point to different places"
	}
	if path := m.conflicting(old, current); path != "" {
		return path + " names another object"
	}
	if m.likeness(old, current) < 0.5 {
		return "most of their arguments differ"
	}
	return ""
}

// samePlace reports whether one object could take the other's place at all.
func (m *matcher) samePlace(old, current *node) bool {
	switch {
	case old.Type != current.Type, familyCount(old) != familyCount(current):
		return false
	case old.hash(old.Place) != current.hash(current.Place):
		return old.Alias == current.Alias && !m.contradict(old.Place, current.Place)
	}
	return true
}

func familyCount(n *node) int {
	if n.Families == nil {
		return 0
	}
	return len(n.Families.Args())
}

func (m *matcher) conflict(old, current *node) bool { return m.conflicting(old, current) != "" }

// conflicting returns an argument by which two objects have different names or
// belong to different parents, or "".
func (m *matcher) conflicting(old, current *node) string {
	before, after := m.traitsOf(old), m.traitsOf(current)
	for _, path := range slices.Sorted(maps.Keys(before.identity)) {
		if other := after.identity[path]; other != nil && m.contradict(before.identity[path], other) {
			return path
		}
	}
	if before.declared && before.complete && after.complete {
		return ""
	}
	for _, part := range m.comparer().Parts(old.view, current.view) {
		inList := slices.ContainsFunc(part.Path, func(key addr.Key) bool { return key.Kind() == addr.Count })
		if !inList && part.Old != nil && part.New != nil && m.otherObject(part.Old, part.New) {
			return part.Path.String()
		}
	}
	return ""
}

// contradict reports whether two values cannot be the same.
func (m *matcher) contradict(before, after *term.Term) bool {
	return slices.ContainsFunc(m.comparer().Parts(before, after), func(part differ.Part) bool {
		if part.Old == nil || part.New == nil {
			return false
		}
		a, b := part.Old.Bare(), part.New.Bare()
		return a.Known() && b.Known() || m.otherObject(a, b) || textsDiffer(a, b) || m.sameButForText(a, b)
	})
}

// otherObject reports whether two values are read from objects that are not a pair.
func (m *matcher) otherObject(before, after *term.Term) bool {
	old, current := m.old.referredTo(before), m.new.referredTo(after)
	return len(old) == 1 && len(current) == 1 && old[0].Type == current[0].Type && old[0].partner != current[0] &&
		(old[0].partner != nil || current[0].partner != nil || !m.equal(old[0], current[0]) || old[0].vetoedWith != nil)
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

// likeness is the share of what both objects set on which they agree. A value
// that differs without contradiction counts for half.
func (m *matcher) likeness(old, current *node) float64 {
	leaves, oneSided, against := 0.0, 0.0, 0.0
	differ.Leaves(old.view, func(differ.Path, *term.Term) { leaves++ })
	for _, part := range m.comparer().Parts(old.view, current.view) {
		if part.Old == nil {
			continue
		}
		size := 0.0
		differ.Leaves(part.Old, func(differ.Path, *term.Term) { size++ })
		switch leaves += 1 - size; {
		case part.New == nil:
			oneSided++
		case m.contradict(part.Old, part.New):
			against++
		default:
			against += 0.5
		}
	}
	if leaves == 0 {
		return 1
	}
	return 1 - (against+0.6*oneSided)/leaves
}
