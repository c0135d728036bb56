package match

import (
	"slices"
	"strconv"

	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/provider"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// rehash forgets the digests, which depend on the pairs made so far.
func (m *matcher) rehash() {
	for _, s := range []*side{m.old, m.new} {
		s.hasher = term.NewLooseHasher(s.label)
		for _, n := range s.nodes {
			n.digested = false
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

// label stands for the object behind a reference. A vetoed one equals nothing of the other side.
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
	if !n.digested {
		n.digested, n.content = true, term.DigestOf(n.Type) // what a cycle sees
		n.content = term.DigestOf(n.Type, n.hash(n.view), n.hash(n.Place), n.hash(n.Families))
	}
	return n.content
}

func (n *node) hash(t *term.Term) term.Digest {
	if t == nil {
		return term.Digest{}
	}
	return n.side.hasher.Digest(t)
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

func equal(old, current *node) bool { return old.digest() == current.digest() }

// differences returns the parts that two values both have, and in which they differ.
func (m *matcher) differences(before, after *term.Term) []differ.Part {
	return slices.DeleteFunc(m.comparer().Parts(before, after), func(part differ.Part) bool { return part.Old == nil || part.New == nil })
}

// fold widens what counts as equal: a reference stands for the value that it is
// expected to have, and arguments are left out that are under ignore_changes or
// only spell out the provider's default.
func (m *matcher) fold() {
	m.folded = true
	for _, n := range slices.Concat(m.old.unpaired(), m.new.unpaired()) {
		if n.side.Fold != nil {
			n.view = n.side.Fold(n.view)
		}
		n.view = withoutDefaults(n.view, m.providers.Type(n.Type))
		if len(n.Ignored) > 0 && m.traitsOf(n).distinct {
			kept := n.view.Fields()
			for _, name := range n.Ignored {
				if !m.identifies(n, name) {
					delete(kept, name)
				}
			}
			n.view = term.Object(kept)
		}
		n.traits = nil
	}
}

// withoutDefaults knows the defaults that the table records for the sake of imports. entry may be nil.
func withoutDefaults(args *term.Term, entry *provider.Type) *term.Term {
	if entry == nil || entry.Import == nil {
		return args
	}
	for _, lost := range entry.Import.Lost {
		if value := args.Get(lost.Argument); value != nil && term.Same(value.Bare(), term.FromValue(lost.Default)) {
			kept := args.Fields()
			delete(kept, lost.Argument)
			args = term.Object(kept)
		}
	}
	return args
}
