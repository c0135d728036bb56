// Package match decides which new instance each old object has become.
//
// A pair needs evidence of identity: equal arguments, the same identifying
// argument, the same consumers, or the same place in a module that moved. It
// must be unique both ways, and consumers can veto it. Names and keys only
// break ties between equals. Whatever falls short of that is returned as a
// doubt, never as a pair.
package match

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/provider"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Object is an old object or a new instance.
type Object struct {
	Addr addr.Instance
	// At is where the existing blocks take an old object, and Directed says
	// that one of them was written for it.
	At       addr.Instance
	Directed bool

	// Type is the resource type, or the source of an opaque module. Only
	// objects of one type are paired.
	Type string
	// Args is an object. A reference in it is to the Addr of an object of the same side.
	Args *term.Term
	// Ignored names the arguments under ignore_changes.
	Ignored []string
	// Place is what the provider's configuration says of where the object lives.
	Place *term.Term
	Alias string

	// Exists, Families and Element are as in graph.Instance. Each may be nil.
	Exists, Families, Element *term.Term
	// After is what graph.Instance.Predecessors returns.
	After *term.Term
}

// Side is the old or the new objects of one deployment.
type Side struct {
	Objects []Object
	// Outputs count as consumers that keep their name.
	Outputs map[string]*term.Term
	// Fold replaces references with the values that they are expected to have. It may be nil.
	Fold func(*term.Term) *term.Term
}

// Result pairs objects by their positions in the two sides.
type Result struct {
	Pairs  []Pair // in the order of the old objects
	Doubts []Doubt

	matcher *matcher
}

// Pair is an old object and the new instance that it is.
type Pair struct {
	Old, New int
	Evidence Evidence
	// Edited says that the arguments differ.
	Edited bool
}

// Evidence is the reason for a pair.
type Evidence string

// The kinds of evidence.
const (
	SameAddress   Evidence = "same address"
	Directed      Evidence = "an existing moved block"
	SameArguments Evidence = "same arguments"
	SameConsumers Evidence = "same consumers"
	SameIdentity  Evidence = "same identifying arguments"
	SamePlace     Evidence = "same place among resources that moved together"
	SameBlock     Evidence = "the only instance of the same block"
	SameName      Evidence = "same name, and no value against it"
	TieByAlias    Evidence = "same arguments and provider alias"
	TieByGuard    Evidence = "same arguments and condition"
	TieByOrder    Evidence = "same arguments and dependencies"
	TieByElement  Evidence = "same arguments and list element"
	TieByName     Evidence = "same arguments and name"
	TieByKey      Evidence = "same arguments and key"
)

// Doubt is an old object that is left unpaired although there are candidates.
type Doubt struct {
	Old        int
	Candidates []int // the best first, and not always all
	Reason     Reason
}

// Reason is why a doubt is not a pair.
type Reason uint8

// The reasons.
const (
	Twins     Reason = iota // several are equally good
	Vetoed                  // the arguments are equal, but what uses them is not
	Resembles               // the arguments differ, and nothing shows identity
)

// node is an object while it is being matched.
type node struct {
	*Object
	index int
	side  *side
	// view is Args as the current stage compares them.
	view     *term.Term
	partner  *node
	evidence Evidence
	// vetoedWith is the equal that the node must not be paired with.
	vetoedWith *node

	class    term.Digest // of its content, in the current round
	progress uint8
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
}

type matcher struct {
	providers *provider.Table
	old, new  *side
	folded    bool
	// wary says that two unpaired parents count as different, and depth how
	// many such pairs are being compared.
	wary  bool
	depth int
	// occupied holds the modules of the new objects, once it is needed.
	occupied map[addr.Module]bool
	// unread are the pairs whose references have not yet voted.
	unread []*node
	// links holds, for each paired old node, the pairs of nodes that it refers to in step.
	links map[*node][]link
}

// Match pairs the objects of two sides.
func Match(providers *provider.Table, before, after Side) Result {
	m := &matcher{providers: providers, old: newSide(before, false), new: newSide(after, true)}
	for m.run(); m.veto(); {
		m.run()
	}
	m.rehash()
	result := Result{Doubts: m.doubts(), matcher: m}
	for _, old := range m.old.nodes {
		if current := old.partner; current != nil {
			edited := !term.Same(old.Args, current.Args) && m.old.hasher.Digest(old.view) != m.new.hasher.Digest(current.view)
			result.Pairs = append(result.Pairs, Pair{old.index, current.index, old.evidence, edited})
		}
	}
	return result
}

func newSide(given Side, isNew bool) *side {
	s := &side{Side: given, isNew: isNew, nodes: make([]*node, len(given.Objects)), byAddress: make(map[addr.Instance]*node, len(given.Objects))}
	s.alike = make(map[term.Digest]int, len(given.Objects))
	nodes := make([]node, len(given.Objects))
	for i := range given.Objects {
		nodes[i] = node{Object: &given.Objects[i], index: i, side: s}
		s.nodes[i], s.byAddress[nodes[i].Addr] = &nodes[i], &nodes[i]
		s.alike[nodes[i].Args.Digest()]++
	}
	return s
}

// run pairs from the start, trying each kind of evidence only when the
// stronger kinds have nothing more to give.
func (m *matcher) run() {
	for _, n := range slices.Concat(m.old.nodes, m.new.nodes) {
		n.view, n.partner, n.votes, n.traits = n.Args, nil, nil, nil
	}
	m.folded, m.unread, m.links = false, nil, map[*node][]link{}
	displaced := m.pin()
	for len(m.old.unpaired()) > 0 && len(m.new.unpaired()) > 0 {
		classes := m.classify()
		switch {
		case m.pairUnique(classes), m.followTwins(classes), m.breakTies(classes):
		case len(displaced) > 0:
			m.restore(displaced)
			displaced = nil
		case !m.folded:
			m.fold()
		case m.pairByIdentity(), m.followConsumers(m.takesOver), m.pairByPlace(), m.pairByName():
		default:
			return
		}
	}
}

func (m *matcher) pair(old, current *node, evidence Evidence) {
	old.partner, current.partner, old.evidence = current, old, evidence
	m.unread = append(m.unread, old)
}

func (s *side) unpaired() []*node {
	var nodes []*node
	for _, n := range s.nodes {
		if n.partner == nil {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// pin pairs each old object with the instance at which it lands. It leaves out,
// and returns, those that are edited there while an unedited copy stands
// elsewhere: that is a swap, a shift or a reused name.
func (m *matcher) pin() (displaced []*node) {
	var edited []*node
	oldOutline, newOutline := m.old.outliner(), m.new.outliner()
	for _, old := range m.old.nodes {
		current := m.new.byAddress[old.At]
		switch {
		case current == nil || current.partner != nil:
		case old.Directed:
			m.pair(old, current, Directed)
		default:
			if m.pair(old, current, SameAddress); !term.Same(old.Args, current.Args) && oldOutline(old) != newOutline(current) {
				edited = append(edited, old)
			}
		}
	}
	if len(edited) == 0 {
		return nil
	}
	oldLoose, newLoose := map[term.Digest]bool{}, map[term.Digest]bool{}
	for _, n := range slices.Concat(edited, m.old.unpaired()) {
		oldLoose[oldOutline(n)] = true
		if n.partner != nil {
			newLoose[newOutline(n.partner)] = true
		}
	}
	for _, n := range m.new.unpaired() {
		newLoose[newOutline(n)] = true
	}
	for _, old := range edited {
		if current := old.partner; m.traitsOf(old).distinct && (newLoose[oldOutline(old)] || oldLoose[newOutline(current)]) {
			old.partner, current.partner, displaced = nil, nil, append(displaced, old)
		}
	}
	m.unread = slices.DeleteFunc(m.unread, func(n *node) bool { return n.partner == nil })
	return displaced
}

// restore pairs by address after all those that found no better partner.
func (m *matcher) restore(displaced []*node) {
	for _, old := range displaced {
		if current := m.new.byAddress[old.At]; old.partner == nil && current.partner == nil {
			m.pair(old, current, SameAddress)
		}
	}
}

// fold widens what counts as equal: a reference stands for the value that it is
// expected to have, and arguments under ignore_changes are left out.
func (m *matcher) fold() {
	m.folded = true
	for _, n := range slices.Concat(m.old.unpaired(), m.new.unpaired()) {
		if n.side.Fold != nil {
			n.view = n.side.Fold(n.view)
		}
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
