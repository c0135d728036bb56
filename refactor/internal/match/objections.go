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
func (e examiner) compatible(old, current *node) bool {
	return e.objection(old, current) == ""
}

// objection says, in a clause, why two objects cannot be one. It is "" if they can.
func (e examiner) objection(old, current *node) string {
	switch {
	case familyCount(old) != familyCount(current):
		return "the keys of one of them are not known"
	case recounted(old, current):
		return "their counts are different unknowns, so an index may stand for another object"
	case !e.samePlace(old, current):
		return "their providers point to different places"
	}
	if path := e.conflicting(old, current); path != "" {
		return path + " names another object"
	}
	switch likeness, reworded := e.likeness(old, current), e.reworded(old, current); {
	case likeness < leastLikeness:
		return "most of their arguments differ"
	case reworded != nil && likeness < rewordedLikeness && !e.shareName(old, current):
		return reworded.Path.String() + " differs, and may be what names them"
	}
	return ""
}

// reworded returns a short string that differs, or nil. In a type that the table
// lacks, any such string may be the object's name.
func (e examiner) reworded(old, current *node) *differ.Part {
	for _, part := range e.differences(old.view, current.view) {
		if isShortText(part) && e.contradict(part.Old, part.New) {
			return &part
		}
	}
	return nil
}

func isShortText(part differ.Part) bool {
	op := part.Old.Bare().Op()
	return (op == term.OpString || op == term.OpTemplate) && !isDecorative(part) && !isDocument(part.Old)
}

// shareName reports whether two objects agree on any identifying argument.
func (e examiner) shareName(old, current *node) bool {
	after := e.traitsOf(current).identity
	for path, value := range e.traitsOf(old).identity {
		if after[path] != nil && e.comparer().Same(value, after[path]) {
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
	if strings.Contains(before.Text(), "@") && strings.Contains(after.Text(), "@") {
		return true
	}
	oldName, newName := wordsOf(old.Addr), wordsOf(current.Addr)
	oldText, newText := words.Split(before.Text()), words.Split(after.Text())
	telling := func(word string) bool { return len(word) > 1 }
	return slices.ContainsFunc(shared(without(oldName, newName), without(oldText, newText)), telling) &&
		slices.ContainsFunc(shared(without(newName, oldName), without(newText, oldText)), telling)
}

// samePlace reports whether one object could take the other's place at all.
func (e examiner) samePlace(old, current *node) bool {
	switch {
	case old.Type != current.Type, familyCount(old) != familyCount(current), recounted(old, current):
		return false
	case old.hash(old.Place) != current.hash(current.Place):
		return old.Alias == current.Alias && !e.contradict(old.Place, current.Place)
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

func (e examiner) conflict(old, current *node) bool { return e.conflicting(old, current) != "" }

// conflicting returns an argument by which two objects have different names or
// belong to different parents, or "".
func (e examiner) conflicting(old, current *node) string {
	before, after := e.traitsOf(old), e.traitsOf(current)
	for _, path := range slices.Sorted(maps.Keys(before.identity)) {
		if other := after.identity[path]; other != nil && e.contradict(before.identity[path], other) {
			return path
		}
	}
	identified := before.declared && before.complete && after.complete
	for _, part := range e.differences(old.view, current.view) {
		if e.placesApart(old, part) || !identified && e.setsApart(old, current, part) {
			return part.Path.String()
		}
	}
	return ""
}

// placesApart reports whether a value that differs puts two objects in different projects, regions or the like.
func (e examiner) placesApart(old *node, part differ.Part) bool {
	if isInput(old, part.Path) && e.reach > 0 {
		return false // an input is free to change, so this only outweighs a name
	}
	return placesObject(old, part.Path) && part.Old.Bare().Op() == term.OpString && part.New.Bare().Op() == term.OpString
}

// setsApart reports whether a value that differs shows another parent or owner.
func (e examiner) setsApart(old, current *node, part differ.Part) bool {
	if slices.ContainsFunc(part.Path, func(key addr.Key) bool { return key.Kind() == addr.Count }) {
		return false // the members of a list come and go
	}
	return e.otherObject(part.Old, part.New) || isShortText(part) && namesOwner(old, current, part)
}
