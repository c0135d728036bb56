// Package match decides which new instance each old object has become.
//
// A pair needs evidence of identity: equal arguments, the same identifying
// argument, the same consumers, or the same place in a module that moved. It
// must be unique both ways, and is vetoed where an object with no firm name
// would pass to another owner. Names and keys only break ties between equals.
// Whatever falls short of that is returned as a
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

// Provisioners is the argument that stands for an object's provisioners.
const Provisioners = "(provisioners)"

// Side is the old or the new objects of one deployment.
type Side struct {
	Objects []Object
	// Outputs count as consumers that keep their name.
	Outputs map[string]*term.Term
	// Inputs returns the values that a module instance is given. It may be nil.
	Inputs func(addr.Module) []*term.Term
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
	Vetoed                  // they would be a pair, but seem to have different owners
	Resembles               // the arguments differ, and nothing shows identity
)

type matcher struct {
	providers *provider.Table
	old, new  *side
	// folded says that the views have been widened, which happens once in a run.
	folded bool
	// unread are the pairs whose references have not yet voted.
	unread []*node
	// links holds, for each paired old node, the pairs of nodes that it refers to
	// in step. Those of the outputs are under nil.
	links map[*node][]link
	// firmness remembers [matcher.firm] for one run.
	firmness map[*node]bool
}

// Match pairs the objects of two sides.
func Match(providers *provider.Table, before, after Side) Result {
	m := &matcher{providers: providers, old: newSide(before, false), new: newSide(after, true)}
	m.run()
	for m.veto() { // what rested on a vetoed pair goes with it
		m.run()
	}
	m.rehash()
	result := Result{Doubts: m.doubts(), matcher: m}
	for _, old := range m.old.nodes {
		if current := old.partner; current != nil {
			edited := !term.Same(old.Args, current.Args) && old.hash(old.view) != current.hash(current.view)
			result.Pairs = append(result.Pairs, Pair{old.index, current.index, old.evidence, edited})
		}
	}
	return result
}

// run pairs from the start, trying each kind of evidence only when the
// stronger kinds have nothing more to give.
func (m *matcher) run() {
	for _, n := range slices.Concat(m.old.nodes, m.new.nodes) {
		n.view, n.partner, n.votes, n.traits = n.Args, nil, nil, nil
	}
	m.folded, m.unread, m.links = false, nil, map[*node][]link{}
	m.firmness = map[*node]bool{}
	displaced := m.pin()
	for m.old.hasUnpaired() && m.new.hasUnpaired() {
		switch {
		case m.pairEquals():
		case len(displaced) > 0:
			m.restore(displaced)
			displaced = nil
		case !m.folded:
			m.fold()
		case !m.pairEdited():
			return
		}
	}
}

// pairEquals makes some pairs of objects with equal arguments, and reports whether it could.
func (m *matcher) pairEquals() bool {
	classes := m.classify()
	return m.pairUnique(classes) || m.followTwins(classes) || m.breakTies(classes)
}

// pairEdited is pairEquals for objects whose arguments differ.
func (m *matcher) pairEdited() bool {
	return m.pairByIdentity() || m.followConsumers(m.takesOver) || m.pairByPlace() || m.pairByName()
}

func (m *matcher) pair(old, current *node, evidence Evidence) {
	if old.At == current.Addr && evidence != Directed {
		evidence = SameAddress
	}
	old.partner, current.partner, old.evidence = current, old, evidence
	m.unread = append(m.unread, old)
}
