package match

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// node is an object while it is being matched.
type node struct {
	*Object
	index int
	side  *side
	// view is Args as the current stage compares them.
	view     *term.Term
	partner  *node
	evidence Evidence // of an old node's pair
	// vetoedWith is the node that this one must not be paired with.
	vetoedWith *node
	// barred says that a second pair was vetoed too, so that it gets no other.
	barred bool

	content  term.Digest // in the current round
	digested bool
	traits   *traits
	votes    []vote
}

type side struct {
	Side
	isNew     bool
	nodes     []*node
	byAddress map[addr.Instance]*node
	hasher    *term.Hasher
	// alike counts the objects that have each set of arguments.
	alike map[term.Digest]int
	// declared holds the objects of each module instance.
	declared map[addr.Module][]*node
}

func newSide(given Side, isNew bool) *side {
	size := len(given.Objects)
	s := &side{
		Side: given, isNew: isNew, nodes: make([]*node, size), byAddress: make(map[addr.Instance]*node, size),
		alike: make(map[term.Digest]int, size), declared: map[addr.Module][]*node{},
	}
	nodes := make([]node, size)
	for i := range nodes {
		n := &nodes[i]
		n.Object, n.index, n.side = &given.Objects[i], i, s
		s.nodes[i], s.byAddress[n.Addr] = n, n
		s.declared[n.Addr.Module] = append(s.declared[n.Addr.Module], n)
		s.alike[n.Args.Digest()]++
	}
	return s
}

func isUnpaired(n *node) bool { return n.partner == nil }

func (s *side) hasUnpaired() bool { return slices.ContainsFunc(s.nodes, isUnpaired) }

func (s *side) unpaired() []*node {
	var nodes []*node
	for _, n := range s.nodes {
		if isUnpaired(n) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// hasMoved reports whether an old node is paired by more than where the existing blocks take it.
func (n *node) hasMoved() bool {
	return n.partner != nil && n.evidence != SameAddress && n.evidence != Directed
}

// barredFrom reports whether a veto rules out a pair.
func (n *node) barredFrom(current *node) bool {
	return n.vetoedWith == current || n.barred || current.barred
}

// hasTwin reports whether another object of the side has the very same arguments.
func (n *node) hasTwin() bool { return n.side.alike[n.Args.Digest()] > 1 }

// blockName returns the label of the resource or call.
func (n *node) blockName() string {
	if n.Addr.IsModule() {
		return n.Addr.Module.Last().Name
	}
	return n.Addr.Resource.Name
}

// keyed reports whether for_each makes an instance, or one of its modules.
func (n *node) keyed() bool {
	return slices.ContainsFunc(n.Addr.Keys(), func(key addr.Key) bool { return key.Kind() == addr.ForEach })
}

// referredTo lists the objects that a term refers to, each once.
func (s *side) referredTo(t *term.Term) []*node {
	var nodes []*node
	seen := map[*node]bool{nil: true}
	term.Walk(t, term.Refers, func(t *term.Term) bool {
		if t.Op() == term.OpRef {
			if n := s.byAddress[t.Target().Addr]; !seen[n] {
				seen[n], nodes = true, append(nodes, n)
			}
		}
		if t.Op() == term.OpData { // not by way of its provider's settings
			return !t.Args()[1].Has(term.Refers)
		}
		return true
	})
	return nodes
}

// class is the objects of both sides that have something in common.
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
