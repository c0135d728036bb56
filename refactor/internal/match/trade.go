package match

import (
	"slices"

	"github.com/samber/lo"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// trade is the words that a pair's old end goes by and its new end does not, and the reverse.
type trade struct{ lost, gained []string }

func (t trade) mutual() bool { return len(t.lost) > 0 && len(t.gained) > 0 }

// echoedIn keeps the words that the same end's surroundings have too, and the other's lack.
func (t trade) echoedIn(before, after []vocabulary) trade {
	only := func(candidates []string, own, others []vocabulary) []string {
		return slices.DeleteFunc(slices.Clone(candidates), func(word string) bool { return !anyHas(own, word) || anyHas(others, word) })
	}
	return trade{only(t.lost, before, after), only(t.gained, after, before)}
}

// ChangesOwner reports whether an address trades a word for another, and so do the
// arguments that its objects had and have: the one is bob's, and the other grace's.
func ChangesOwner(from, to addr.Instance, had, has []*term.Term) bool {
	r := newReader()
	said := func(arguments []*term.Term) []vocabulary {
		return lo.Map(arguments, func(each *term.Term, _ int) vocabulary { return r.textOf(each).values })
	}
	before, after := wordsOf(from), wordsOf(to)
	traded := trade{without(before, after), without(after, before)}
	return traded.mutual() && traded.echoedIn(said(had), said(has)).mutual()
}

// changesHands reports whether a pair leads from one owner to another: its
// address trades a word for another, and so do the values around it. A label
// may change freely, but alice's key does not serve bob's account.
func (j *jury) changesHands(old *node) bool {
	current := old.partner
	traded := j.tradeOf(old)
	if !traded.mutual() {
		return false
	}
	withKeys := j.goesByListing(old)
	before, after := j.surroundings(old, traded.lost, withKeys), j.surroundings(current, traded.gained, withKeys)
	var oldElement, newElement vocabulary
	if !j.toldByArguments(old) {
		oldElement, newElement = vocabularyOf(elementWords(old)), vocabularyOf(elementWords(current))
	}
	before, after = append(before, oldElement), append(after, newElement)
	oldText, newText := j.textOf(old.Args).values, j.textOf(current.Args).values
	echoed := traded.echoedIn(append(before, oldText), append(after, newText))
	if !echoed.mutual() { // a consumer that lists every owner must not hide that the elements differ
		echoed = traded.echoedIn([]vocabulary{oldElement, oldText}, []vocabulary{newElement, newText})
	}
	if !echoed.mutual() {
		return false
	}
	onlyRelabelled := !traded.echoedIn(before, after).mutual()
	return !slices.ContainsFunc(j.witnesses[old], func(consumer *node) bool {
		if consumer == nil {
			return onlyRelabelled // an output keeps its name for a joiner too
		}
		return !j.trades(consumer, echoed)
	})
}

// goesByListing reports whether the key under which a map holds an object says whose it is.
// Content outweighs that, and a map of instances has their keys whoever owns them.
func (j *jury) goesByListing(old *node) bool {
	if old.keyed() && old.partner.keyed() || j.toldByArguments(old) {
		return false
	}
	traits := j.traitsOf(old)
	return traits.anonymous || traits.generated || old.hasTwin()
}

// tradeOf leaves out the modules, if a firmly named object has gone the same way.
func (j *jury) tradeOf(old *node) trade {
	withModule := !j.firmMoves[moduleMove{old.Addr.Module, old.partner.Addr.Module}]
	before, after := namesOf(old, withModule), namesOf(old.partner, withModule)
	if key := namingKeys(old); key != "" && key == namingKeys(old.partner) { // then its value is a setting, not an owner
		before, after = without(before, elementWords(old)), without(after, elementWords(old.partner))
	}
	return trade{without(before, after), without(after, before)}
}

// trades reports whether a paired consumer loses one of the words too.
func (j *jury) trades(consumer *node, traded trade) bool {
	said := func(n *node) []vocabulary {
		text := j.textOf(n.Args)
		if j.firm(consumer) {
			return []vocabulary{text.values, text.keys}
		}
		return []vocabulary{text.values, text.keys, vocabularyOf(namesOf(n, true))}
	}
	return len(traded.echoedIn(said(consumer), said(consumer.partner)).lost) > 0
}

// surroundings returns the words of the module that an object leaves or enters, and
// of what uses it, also by way of others that go by its names. withKeys adds those of
// the keys that it is listed under.
func (j *jury) surroundings(n *node, names []string, withKeys bool) []vocabulary {
	var around []vocabulary
	if module := n.Addr.Module; module != n.partner.Addr.Module && !module.IsRoot() {
		around = append(around, j.moduleText(n.side, module))
	}
	add := func(value *term.Term) {
		text := j.textOf(value)
		around = append(around, text.values)
		if withKeys {
			around = append(around, text.keys)
		}
	}
	seen := map[*node]bool{n: true}
	for queue := []*node{n}; len(queue) > 0 && len(seen) <= maxSurroundings; queue = queue[1:] {
		for _, output := range j.outputs[queue[0]] {
			add(output)
		}
		for _, consumer := range j.consumers[queue[0]] {
			if seen[consumer] {
				continue
			}
			seen[consumer] = true
			add(consumer.Args)
			if overlap(namesOf(consumer, true), names) {
				queue = append(queue, consumer)
			}
		}
	}
	return around
}

// maxSurroundings bounds the consumers that are followed further, which keeps a long chain linear.
const maxSurroundings = 16
