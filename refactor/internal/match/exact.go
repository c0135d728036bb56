package match

import (
	"slices"
	"strconv"

	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// class is the unpaired objects that have one digest.
type class struct{ old, new []*node }

// group puts nodes into classes by a key, in the order of the old nodes. A node
// for which key returns false is left out.
func group[K comparable](before, after []*node, key func(*node) (K, bool)) []*class {
	var classes []*class
	byKey := make(map[K]*class, len(before))
	for _, n := range before {
		if k, ok := key(n); ok {
			if byKey[k] == nil {
				byKey[k] = &class{}
				classes = append(classes, byKey[k])
			}
			byKey[k].old = append(byKey[k].old, n)
		}
	}
	for _, n := range after {
		if k, ok := key(n); ok && byKey[k] != nil {
			byKey[k].new = append(byKey[k].new, n)
		}
	}
	return slices.DeleteFunc(classes, func(c *class) bool { return len(c.new) == 0 })
}

func (c *class) unique() bool { return len(c.old) == 1 && len(c.new) == 1 }

const (
	unvisited = iota
	visiting
	visited
)

// rehash forgets the digests, which depend on the pairs made so far.
func (m *matcher) rehash() {
	for _, s := range []*side{m.old, m.new} {
		s.hasher = term.NewLooseHasher(s.label)
		for _, n := range s.nodes {
			n.progress = unvisited
		}
	}
}

func (m *matcher) comparer() differ.Comparer {
	return differ.Comparer{Old: m.old.hasher.Digest, New: m.new.hasher.Digest, Loose: true}
}

// classify groups the unpaired objects by content. A reference counts by its
// pair or, failing that, by content too, so one pass settles a whole chain.
func (m *matcher) classify() []*class {
	m.rehash()
	return group(m.old.unpaired(), m.new.unpaired(), func(n *node) (term.Digest, bool) { return n.digest(), n.vetoedWith == nil })
}

func (s *side) label(ref *term.Term) term.Digest {
	switch n := s.byAddress[ref.Target().Addr]; {
	case n == nil:
		return ref.Digest()
	case n.partner != nil && s.isNew:
		return term.DigestOf(strconv.Itoa(n.index))
	case n.partner != nil:
		return term.DigestOf(strconv.Itoa(n.partner.index))
	case n.vetoedWith != nil:
		return term.DigestOf(strconv.FormatBool(s.isNew), ref.Digest())
	default:
		return n.digest()
	}
}

func (n *node) digest() term.Digest {
	if n.progress == unvisited {
		n.progress, n.class = visiting, term.DigestOf(n.Type) // what a cycle sees
		n.class = term.DigestOf(n.Type, n.hash(n.view), n.hash(n.Place), n.hash(n.Families))
		n.progress = visited
	}
	return n.class
}

func (n *node) hash(t *term.Term) term.Digest {
	if t == nil {
		return term.Digest{}
	}
	return n.side.hasher.Digest(t)
}

// outliner returns a digest of content in which all references to one type are alike.
func (s *side) outliner() func(*node) term.Digest {
	hasher := term.NewLooseHasher(func(ref *term.Term) term.Digest { return term.DigestOf(ref.Target().Addr.Resource.Type) })
	return func(n *node) term.Digest { return term.DigestOf(n.Type, hasher.Digest(n.Args)) }
}

func (m *matcher) pairUnique(classes []*class) (found bool) {
	for _, c := range classes {
		if c.unique() {
			m.pair(c.old[0], c.new[0], SameArguments)
			found = true
		}
	}
	return found
}

func (m *matcher) equal(old, current *node) bool { return old.digest() == current.digest() }
