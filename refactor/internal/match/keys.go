package match

import (
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/words"
)

// keyMove is the owners of both ends of a pair.
type keyMove struct{ from, to string }

func keyMoveOf(old *node) keyMove {
	return keyMove{strings.Join(owners(old), "\n"), strings.Join(owners(old.partner), "\n")}
}

// readKeyMoves notes the changes of key that are known not to be changes of owner: those
// of a firmly named object, and of a block whose instances all differ and all get new keys.
func (j *jury) readKeyMoves() {
	j.newKeys = map[keyMove]bool{}
	keepsKey := map[addr.Instance]bool{}
	var rekeyed []*node
	for _, old := range j.old.nodes {
		switch {
		case old.partner == nil || len(owners(old)) == 0 || len(owners(old.partner)) == 0:
		case keyNames(old) == keyNames(old.partner) && (old.keyed() || slices.Equal(owners(old), owners(old.partner))):
			keepsKey[old.Addr.Static()] = true
		default:
			rekeyed = append(rekeyed, old)
		}
	}
	for _, old := range rekeyed {
		if old.hasMoved() && (j.firm(old) || !keepsKey[old.Addr.Static()] && j.toldByArguments(old)) {
			j.newKeys[keyMoveOf(old)] = true
		}
	}
}

// strangers reports whether an anonymous object goes from one for_each key to an
// unrelated one. Equal elements show no more than that two people have one role or
// size, unless they hold one of the keys, or a name.
func (j *jury) strangers(old *node) bool {
	current := old.partner
	if !j.traitsOf(old).anonymous || j.newKeys[keyMoveOf(old)] {
		return false
	}
	withModule := !j.firmMoves[moduleMove{old.Addr.Module, current.Addr.Module}]
	before, after := keyWords(old, withModule), keyWords(current, withModule)
	if len(before) == 0 || len(after) == 0 || within(before, after) || within(after, before) {
		return false
	}
	holds := func(n *node, keys []string) bool {
		return n.Element != nil && !slices.ContainsFunc(keys, func(word string) bool { return !j.textOf(n.Element).values[word] })
	}
	namedAlike := old.Element != nil && old.Element.Bare().IsMapping() && within(elementWords(old), elementWords(current))
	return !holds(old, without(after, before)) && !holds(current, without(before, after)) && !namedAlike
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
