package match

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/words"
)

// readKeys notes where pairs show that keys say whose an object is.
func (j *jury) readKeys() {
	j.named, j.owned = map[term.Digest]bool{}, map[addr.Instance]bool{}
	for _, old := range j.old.nodes {
		switch {
		case old.partner == nil || !j.commonplace(old):
		case gainsOrLosesOwner(old) && keyIsName(old):
			j.named[old.Args.Digest()] = true
		case overlap(owners(old), owners(old.partner)):
			j.owned[old.Addr.Static()] = true
		}
	}
}

// succeeded reports whether a link in a list joins two owners. A joiner takes a
// leaver's position in a list, so that says nothing for the pair.
func (j *jury) succeeded(l link) bool {
	old, current := l.old, l.new
	switch {
	case !l.listed && !l.member, !j.suspect(old):
		return false
	case j.strangers(old):
		return true
	case old.Element != nil && old.hash(old.Element) == current.hash(current.Element):
		return false
	case old.keyed() && current.keyed() && !keyIsName(old) && j.otherOwner(old, current):
		return true
	}
	return l.listed && (j.nameless(old) || j.owned[old.Addr.Static()] && !keyIsName(old) && j.otherOwner(old, current))
}

// nameless reports whether a pair's key is not the other end's name, as it is for its twins.
func (j *jury) nameless(old *node) bool {
	return j.named[old.Args.Digest()] && gainsOrLosesOwner(old) && !keyIsName(old)
}

// leftOver reports whether two twins are paired only because the others are
// taken, and those show that keys repeat names, which here they do not.
func (j *jury) leftOver(old *node) bool {
	return (old.evidence == SameArguments || old.evidence == SameConsumers) && j.nameless(old)
}

func gainsOrLosesOwner(old *node) bool {
	return (len(owners(old)) > 0) != (len(owners(old.partner)) > 0)
}

// keyIsName reports whether a whole owner of one end of a pair stands in the other's address.
func keyIsName(old *node) bool {
	return namesAny(wordsOf(old.partner.Addr), owners(old)) || namesAny(wordsOf(old.Addr), owners(old.partner))
}

// namesAny reports whether some words hold all those of an owner. A common prefix or domain is not enough.
func namesAny(said, owners []string) bool {
	return slices.ContainsFunc(owners, func(owner string) bool { return within(words.Split(owner), said) })
}
