package match

import (
	"slices"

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

// changesHands reports whether a pair leads from one owner to another: its
// address trades a word for another, and so do the values around it. A label
// may change freely, but alice's key does not serve bob's account.
func (j *jury) changesHands(old *node) bool {
	current := old.partner
	traded := j.tradeOf(old)
	if !traded.mutual() {
		return false
	}
	byKeys := !j.toldByArguments(old)
	before, after := j.surroundings(old, traded.lost, byKeys), j.surroundings(current, traded.gained, byKeys)
	oldText, newText := j.textOf(old.Args).values, j.textOf(current.Args).values
	echoed := traded.echoedIn(append(before, oldText), append(after, newText))
	if byKeys && !echoed.mutual() { // a consumer that lists every owner must not hide that the elements differ
		echoed = traded.echoedIn([]vocabulary{vocabularyOf(elementWords(old)), oldText}, []vocabulary{vocabularyOf(elementWords(current)), newText})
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

// toldByArguments reports whether a pair's equal arguments are about this one
// instance, so that it does not matter what it is listed under.
func (j *jury) toldByArguments(old *node) bool {
	switch {
	case !equal(old, old.partner):
		return false
	case mentions(old, nil), mentions(old.partner, nil):
		return true
	}
	if j.variants == nil {
		j.variants, j.outline = map[addr.Instance]map[term.Digest]int{}, outliner()
		for _, n := range j.old.nodes {
			block := n.Addr.Static()
			if j.variants[block] == nil {
				j.variants[block] = map[term.Digest]int{}
			}
			j.variants[block][j.outline(n)]++
		}
	}
	variants := j.variants[old.Addr.Static()]
	return len(variants) > 1 && variants[j.outline(old)] == 1
}

// keepsOwner reports whether the addresses say that both ends of a pair have one owner.
func (j *jury) keepsOwner(old *node) bool {
	current := old.partner
	if before := namesOf(old, true); len(before) > 0 && len(without(before, namesOf(current, true))) == 0 {
		return true
	}
	hasOwnKey := old.Addr.LastKey() != addr.NoKey || current.Addr.LastKey() != addr.NoKey
	return hasOwnKey && (overlap(plain(owners(old)), plain(owners(current))) || keyIsName(old))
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
// of what uses it, also by way of others that go by its names. byKeys adds those of
// its element, and of the keys that it is listed under.
func (j *jury) surroundings(n *node, names []string, byKeys bool) []vocabulary {
	var around []vocabulary
	if byKeys {
		around = append(around, vocabularyOf(elementWords(n)))
	}
	if module := n.Addr.Module; module != n.partner.Addr.Module && !module.IsRoot() {
		around = append(around, j.moduleText(n.side, module))
	}
	add := func(value *term.Term) {
		text := j.textOf(value)
		around = append(around, text.values)
		if byKeys {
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
	return slices.Clip(around)
}

// maxSurroundings bounds the consumers that are followed further, which keeps a long chain linear.
const maxSurroundings = 16

// firm reports whether a paired object's arguments name something real, so that it is that thing whoever uses it.
func (m *matcher) firm(old *node) bool {
	if verdict, known := m.firmness[old]; known {
		return verdict
	}
	traits := m.traitsOf(old)
	if !traits.named || m.commonplace(old) {
		return false
	}
	// A name that is made from another object, such as a random suffix, is as firm as that is.
	m.firmness[old] = false // what a cycle sees
	for _, value := range traits.identity {
		if slices.ContainsFunc(m.old.referredTo(value), func(parent *node) bool { return parent.hasMoved() && !m.firm(parent) }) {
			return false
		}
	}
	m.firmness[old] = true
	return true
}
