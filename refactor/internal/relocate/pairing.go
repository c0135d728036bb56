package relocate

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/compact"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/match"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/internal/provider"
)

// Pairing says which new instance each old object of one scenario is.
type Pairing struct {
	// State is the old objects and data sources, and Landings is where Statements take each.
	State      []addr.Instance
	Statements []moves.Statement
	Landings   []moves.Landing
	Old, New   *moves.Layout

	// Pairs includes the objects that stay. Unpaired are the other managed ones.
	Pairs    []Pair
	Unpaired []addr.Instance
	Doubts   []Doubt
	// Match can name the closest candidates of what is unpaired.
	Match match.Result
}

// Pair is an old object and the new instance that it is.
type Pair struct {
	compact.Pair
	Evidence match.Evidence
	Edited   bool
}

// Doubt is an old object that has candidates but no pair.
type Doubt struct {
	Old        addr.Instance
	Candidates []addr.Instance
	Reason     match.Reason
}

// PairGraphs matches the objects of one deployment, once some moved blocks have been
// applied to them. before is nil for a new deployment, and ignore is as in [Options].
func PairGraphs(providers *provider.Table, before, after *graph.Graph, statements []moves.Statement, ignore func(resourceType, argument string) bool) *Pairing {
	if before == nil {
		before = graph.Empty(after.Root)
	}
	pairing := &Pairing{State: before.State(), Statements: statements, Old: before.Layout, New: after.Layout}
	pairing.Landings = moves.NewSet(statements).Apply(pairing.State, after.Layout, after.Root.Target)
	old, current := sideOf(providers, before, ignore), sideOf(providers, after, ignore)
	for i := range old.Objects {
		landing := pairing.Landings[i]
		old.Objects[i].At, old.Objects[i].Directed = landing.At, len(landing.Via) > 0
	}
	pairing.record(old, current, matchAcrossTypes(providers, after, old, current))
	return pairing
}

// record notes the pairs and doubts of a match between two sides.
func (p *Pairing) record(before, after match.Side, result match.Result) {
	p.Pairs, p.Match = make([]Pair, len(result.Pairs)), result
	paired := make([]bool, len(before.Objects))
	for i, pair := range result.Pairs {
		paired[pair.Old] = true
		p.Pairs[i] = Pair{compact.Pair{From: before.Objects[pair.Old].Addr, To: after.Objects[pair.New].Addr}, pair.Evidence, pair.Edited}
	}
	for i, object := range before.Objects {
		if !paired[i] {
			p.Unpaired = append(p.Unpaired, object.Addr)
		}
	}
	for _, doubt := range result.Doubts {
		candidates := make([]addr.Instance, len(doubt.Candidates))
		for i, candidate := range doubt.Candidates {
			candidates[i] = after.Objects[candidate].Addr
		}
		p.Doubts = append(p.Doubts, Doubt{before.Objects[doubt.Old].Addr, candidates, doubt.Reason})
	}
}

// scenario returns what package compact needs to find blocks for the pairs.
func (p *Pairing) scenario(existing []moves.Statement, target engine.Target) compact.Scenario {
	plain := make([]compact.Pair, len(p.Pairs))
	for i, pair := range p.Pairs {
		plain[i] = pair.Pair
	}
	return compact.Scenario{State: p.State, Old: p.Old, New: p.New, Existing: existing, Pairs: plain, Target: target}
}

// isOpen reports whether any object is not yet where it belongs, or has no pair.
func (p *Pairing) isOpen() bool {
	landed := make(map[addr.Instance]addr.Instance, len(p.State))
	for i, address := range p.State {
		landed[address] = p.Landings[i].At
	}
	return len(p.Unpaired) > 0 || slices.ContainsFunc(p.Pairs, func(pair Pair) bool { return landed[pair.From] != pair.To })
}
