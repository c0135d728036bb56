package match

import (
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/words"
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
	return j.isAbandoned(from)
}

// strangers reports whether an anonymous object goes from one for_each key to an
// unrelated one. Equal elements show no more than that two people have one role or
// size, unless they hold one of the keys, or a name.
func (j *jury) strangers(old *node) bool {
	current := old.partner
	if !j.traitsOf(old).anonymous {
		return false
	}
	if !j.keepsKey[old.Addr.Static()] && j.toldByArguments(old) {
		return false // the whole block has new keys
	}
	withModule := !j.firmMoves[moduleMove{old.Addr.Module, current.Addr.Module}]
	before, after := keyWords(old, withModule), keyWords(current, withModule)
	if len(before) == 0 || len(after) == 0 || overlap(before, after) {
		return false
	}
	holds := func(n *node, keys []string) bool {
		return n.Element != nil && slices.ContainsFunc(keys, func(word string) bool { return j.textOf(n.Element).values[word] })
	}
	namedAlike := old.Element != nil && old.Element.Bare().IsMapping() && overlap(elementWords(old), elementWords(current))
	return !holds(old, after) && !holds(current, before) && !namedAlike
}

func keyWords(n *node, withModule bool) (found []string) {
	keys := []addr.Key{n.Addr.LastKey()}
	if withModule {
		keys = n.Addr.Keys()
	}
	for _, key := range keys {
		found = append(found, words.Split(key.Name())...)
	}
	return found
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

// elementWords returns the words of an element that is a string, or of the attributes that name one.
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
		if value := element.Args()[i].Bare(); value.Op() == term.OpString && naming.MatchString(key) {
			names = append(names, words.Split(value.Text())...)
		}
	}
	return names
}
