package match

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/words"
)

// compatible reports whether two objects that other evidence brings together can be one.
func (m *matcher) compatible(old, current *node) bool {
	return m.objection(old, current) == ""
}

// objection says, in a clause, why two objects cannot be one. It is "" if they can.
func (m *matcher) objection(old, current *node) string {
	switch {
	case familyCount(old) != familyCount(current):
		return "the keys of one of them are not known"
	case recounted(old, current):
		return "their counts are different unknowns, so an index may stand for another object"
	case !m.samePlace(old, current):
		return "their providers point to different places"
	}
	if path := m.conflicting(old, current); path != "" {
		return path + " names another object"
	}
	switch likeness, reworded := m.likeness(old, current), m.reworded(old, current); {
	case likeness < 0.5:
		return "most of their arguments differ"
	case reworded != nil && likeness < 0.7 && !m.shareName(old, current):
		return reworded.Path.String() + " differs, and may be what names them"
	}
	return ""
}

// reworded returns a short string that differs, or nil. In a type that the table
// lacks, any such string may be the object's name.
func (m *matcher) reworded(old, current *node) *differ.Part {
	for _, part := range m.comparer().Parts(old.view, current.view) {
		if isShortText(part) && m.contradict(part.Old, part.New) {
			return &part
		}
	}
	return nil
}

func isShortText(part differ.Part) bool {
	if part.Old == nil || part.New == nil || slices.Contains(decorative, part.Path.Argument()) {
		return false
	}
	op := part.Old.Bare().Op()
	return (op == term.OpString || op == term.OpTemplate) && !isDocument(part.Old)
}

// shareName reports whether two objects agree on any identifying argument.
func (m *matcher) shareName(old, current *node) bool {
	after := m.traitsOf(current).identity
	for path, value := range m.traitsOf(old).identity {
		if after[path] != nil && m.comparer().Same(value, after[path]) {
			return true
		}
	}
	return false
}

// namesOwner reports whether a value that differs says whose the object is: it
// is an email address, or has a word of the object's own address that the other's lacks.
func namesOwner(old, current *node, part differ.Part) bool {
	before, after := part.Old.Bare(), part.New.Bare()
	if before.Op() != term.OpString || after.Op() != term.OpString {
		return false
	}
	echoes := func(n, other *node, text, otherText string) bool {
		return slices.ContainsFunc(wordsOf(n.Addr), func(word string) bool {
			return len(word) > 1 && slices.Contains(words.Split(text), word) && !slices.Contains(words.Split(otherText), word) && !slices.Contains(wordsOf(other.Addr), word)
		})
	}
	return strings.Contains(before.Text(), "@") && strings.Contains(after.Text(), "@") ||
		echoes(old, current, before.Text(), after.Text()) && echoes(current, old, after.Text(), before.Text())
}

// samePlace reports whether one object could take the other's place at all.
func (m *matcher) samePlace(old, current *node) bool {
	switch {
	case old.Type != current.Type, familyCount(old) != familyCount(current), recounted(old, current):
		return false
	case old.hash(old.Place) != current.hash(current.Place):
		return old.Alias == current.Alias && !m.contradict(old.Place, current.Place)
	}
	return true
}

// recounted reports whether two families have different counts, or one a count and one a for_each.
func recounted(old, current *node) bool {
	for i := range min(familyCount(old), familyCount(current)) {
		a, b := old.Families.Args()[i], current.Families.Args()[i]
		if (a.Type() == cty.Number || b.Type() == cty.Number) && old.hash(a) != current.hash(b) {
			return true
		}
	}
	return false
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
		if !inList && part.Old != nil && part.New != nil && (m.otherObject(part.Old, part.New) || isShortText(part) && namesOwner(old, current, part)) {
			return part.Path.String()
		}
	}
	return ""
}
