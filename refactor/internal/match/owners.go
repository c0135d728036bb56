package match

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/words"
)

// otherOwner reports whether the addresses say that two equal objects belong to
// different owners: they have different for_each keys, or all their neighbours part ways.
func (j *jury) otherOwner(old, current *node) bool {
	before, after := owners(old), owners(current)
	if len(before) > 0 && len(after) > 0 && !overlap(plain(before), plain(after)) {
		return !mentions(old, before) && !mentions(current, after) && !j.newKeys[keyMoveOf(old)]
	}
	from, to := old.Addr.Module, current.Addr.Module
	if from == to || from.IsRoot() || to.IsRoot() {
		return false
	}
	return j.isAbandoned(from)
}

// isAbandoned reports whether an old module has distinct objects, none of which is paired.
func (j *jury) isAbandoned(module addr.Module) bool {
	abandoned, known := j.abandoned[module]
	if !known {
		objects := j.old.declared[module]
		abandoned = slices.ContainsFunc(objects, func(n *node) bool { return j.traitsOf(n).distinct }) && !slices.ContainsFunc(objects, j.anchors)
		j.abandoned[module] = abandoned
	}
	return abandoned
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

// elementWords returns the words of an element that is a string, or of its only attribute or those that name it.
func elementWords(n *node) (names []string) {
	if n.Element == nil {
		return nil
	}
	element := n.Element.Bare()
	if element.Op() == term.OpString {
		return words.Split(element.Text())
	}
	if !element.IsMapping() {
		return nil
	}
	for i, key := range element.Keys() {
		if value := element.Args()[i].Bare(); value.Op() == term.OpString && (naming.MatchString(key) || len(element.Keys()) == 1) {
			names = append(names, words.Split(value.Text())...)
		}
	}
	return names
}

// keepsOwner reports whether the addresses say that both ends of a pair have one owner.
func (j *jury) keepsOwner(old *node) bool {
	current := old.partner
	if within(namesOf(old, true), namesOf(current, true)) {
		return true
	}
	// A module's key is that of all its objects, so something else must have singled this one out.
	singledOut := old.evidence != SameArguments || old.Addr.LastKey() != addr.NoKey || current.Addr.LastKey() != addr.NoKey
	return singledOut && (namesAny(namesOf(current, true), owners(old)) || namesAny(namesOf(old, true), owners(current)))
}

// namesOf returns the words of an instance's address and of the owners that it was made for.
func namesOf(n *node, withModule bool) []string {
	address := n.Addr
	if !withModule && !address.IsModule() {
		address.Module = addr.Root
	}
	names := wordsOf(address)
	if withModule || address.LastKey() != addr.NoKey {
		names = append(names, elementWords(n)...)
	}
	return names
}
