package planmatch

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/match"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/internal/relocate"
)

// RefineByState pairs two trees again where keys come from data that only a
// state holds. in.Plan and in.Tree are not used. The graphs that it builds serve
// for nothing else: the state does not show what a changed data source would return.
func RefineByState(in Input, state evidence.State, static *relocate.Pairing) *relocate.Pairing {
	unknown := func(g *graph.Graph) bool {
		return slices.ContainsFunc(g.State(), func(address addr.Instance) bool { return !address.Known() })
	}
	open := len(static.Unpaired) > 0 || slices.ContainsFunc(static.Pairs, func(pair relocate.Pair) bool { return pair.Edited })
	if in.Before == nil || !open || !unknown(in.Before) && !unknown(in.After) {
		return static
	}
	var graphs [2]*graph.Graph
	for i, g := range []*graph.Graph{in.Before, in.After} {
		root := g.Root
		root.Observed, root.Private = state.Observed, true
		if graphs[i], _ = graph.Build(in.Env, root); graphs[i] == nil || len(graphs[i].Problems) > len(g.Problems) {
			return static
		}
	}
	before, after := graphs[0], graphs[1]
	pairing := &relocate.Pairing{State: before.State(), Statements: static.Statements, Old: before.Layout, New: after.Layout}
	pairing.Landings = moves.NewSet(static.Statements).Apply(pairing.State, after.Layout, after.Root.Target)
	old, current := relocate.SideOf(in.Env.Providers, before, in.Ignore), relocate.SideOf(in.Env.Providers, after, in.Ignore)
	for i := range old.Objects {
		old.Objects[i].At, old.Objects[i].Directed = pairing.Landings[i].At, len(pairing.Landings[i].Via) > 0
	}
	pairing.Record(old, current, match.Match(in.Env.Providers, old, current))
	if len(pairing.Pairs) < len(static.Pairs) {
		return static
	}
	return pairing
}
