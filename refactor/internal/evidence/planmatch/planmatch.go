// Package planmatch puts what a plan or state shows before the matcher.
//
// A plan has the old objects' real values, but leaves unknown all that depends
// on a new object. The package predicts those parts from the configuration, with
// a token for each attribute that only an apply could tell. On both sides it then
// turns the values that came from other objects back into references. The
// matcher thus sees two graphs, as it does for two trees, and settles a whole
// chain at once.
//
// Only a delete and a create are candidates. An unknown value is never a
// wildcard: the old object must hold the value of what the new one refers to.
package planmatch

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/compact"
	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/match"
	"github.com/tfshift/tfshift/refactor/internal/relocate"
)

// Input is one deployment with its plan.
type Input struct {
	Env *graph.Environment
	// Plan must have been read for evidence.Matching.
	Plan *evidence.Plan
	// Before and After are the two trees, and Tree is the result of Plan.Observe or Plan.Evaluate. Each may be nil.
	Before, After, Tree *graph.Graph
	// Ignore reports whether an argument is left out of matching. It may be nil.
	Ignore func(resourceType, argument string) bool
}

// matching is the pairs so far, between the changes that hold the old and the new object.
type matching struct {
	Input
	old, new     []*evidence.Change
	newOf, oldOf map[*evidence.Change]*evidence.Change
	pairs        map[*evidence.Change]relocate.Pair // by the old object
	// proven holds the old objects whose pair, and whether it is edited, the two trees gave.
	proven map[*evidence.Change]bool
	// vetoed holds the pairs that the trees ruled out.
	vetoed     map[compact.Pair]bool
	doubts     []relocate.Doubt
	references *references
}

// Refine pairs the objects of a plan. static is what the two trees gave, and
// stands wherever the plan does not know better. It is nil where there is no
// configuration; the old objects are then where the plan's own moves leave them.
func Refine(in Input, static *relocate.Pairing) *relocate.Pairing {
	m := &matching{
		Input: in, old: oldObjects(in.Plan), references: newReferences(in.Plan),
		newOf: map[*evidence.Change]*evidence.Change{}, oldOf: map[*evidence.Change]*evidence.Change{},
		pairs: map[*evidence.Change]relocate.Pair{}, proven: map[*evidence.Change]bool{}, vetoed: map[compact.Pair]bool{},
	}
	for _, c := range in.Plan.Changes {
		if c.Declared() {
			m.new = append(m.new, c)
		}
	}
	edited := m.adopt(static)
	for _, c := range m.old {
		if c.Declared() {
			m.join(c, c, relocate.Pair{Evidence: match.SameAddress, Edited: c.Action != evidence.NoOp})
		}
	}
	// The trees' near matches yield to the plan's exact ones, and go before its near ones.
	if len(edited) > 0 {
		m.settle(true)
	}
	for _, pair := range edited {
		// An edit may only drop a default, which the next round sees. Equal arguments may have been normalised.
		if m.join(pair.old, pair.new, pair.Pair) && !pair.Edited {
			m.proven[pair.old] = true
		}
	}
	m.settle(false)
	return m.pairing(static)
}

// join makes a pair, unless either end has one.
func (m *matching) join(old, current *evidence.Change, pair relocate.Pair) bool {
	if m.newOf[old] != nil || m.oldOf[current] != nil {
		return false
	}
	m.newOf[old], m.oldOf[current], m.pairs[old] = current, old, pair
	return true
}

// settle runs the matcher until it finds no more. A further round is for values
// that hide what they came from, such as a hash, and can be worked out only
// once that has its pair.
func (m *matching) settle(exactOnly bool) {
	for progress := true; progress && m.isOpen(); {
		progress = m.round(exactOnly)
	}
}

func (m *matching) isOpen() bool {
	return slices.ContainsFunc(m.old, func(c *evidence.Change) bool {
		return !m.proven[c] && (m.pairs[c].Edited || m.newOf[c] == nil && c.Action == evidence.Delete)
	})
}

func (m *matching) round(exactOnly bool) (progress bool) {
	old, current := m.sides()
	result := match.Match(m.Env.Providers, old.Side, current.Side)
	m.doubts = nil
	for _, found := range result.Pairs {
		from, to := old.changes[found.Old], current.changes[found.New]
		pair := relocate.Pair{Evidence: found.Evidence + " in the plan", Edited: found.Edited}
		switch {
		case m.newOf[from] == to:
			if !m.proven[from] {
				m.pairs[from] = relocate.Pair{Evidence: m.pairs[from].Evidence, Edited: found.Edited}
			}
		case found.Edited && exactOnly, m.vetoed[compact.Pair{From: from.Was, To: to.Addr}]:
		case found.Edited && current.vague[to], m.inOtherPlace(from, to), isRetypedOnTrust(from, to, found.Edited):
			m.doubts = append(m.doubts, relocate.Doubt{Old: from.Was, Candidates: []addr.Instance{to.Addr}, Reason: match.Resembles})
		default:
			progress = m.join(from, to, pair) || progress
		}
	}
	for _, doubt := range result.Doubts {
		found := relocate.Doubt{Old: old.changes[doubt.Old].Was, Reason: doubt.Reason}
		for _, candidate := range doubt.Candidates {
			found.Candidates = append(found.Candidates, current.changes[candidate].Addr)
		}
		m.doubts = append(m.doubts, found)
	}
	return progress
}

// instanceAt returns an instance of a graph, or nil. The graph may be nil.
func instanceAt(g *graph.Graph, address addr.Instance) *graph.Instance {
	if g == nil {
		return nil
	}
	return g.Instance(address)
}
