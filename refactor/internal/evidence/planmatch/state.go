package planmatch

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/relocate"
)

// RefineByState pairs two trees again where keys come from data that only a
// state holds. in.Plan and in.Tree are not used. The graphs that it builds serve
// for nothing else: the state does not show what a changed data source would return.
func RefineByState(in Input, state evidence.State, static *relocate.Pairing) *relocate.Pairing {
	open := len(static.Unpaired) > 0 || slices.ContainsFunc(static.Pairs, func(pair relocate.Pair) bool { return pair.Edited })
	if in.Before == nil || !open || !hasUnknownKeys(in.Before) && !hasUnknownKeys(in.After) {
		return static
	}
	before, after := observing(in.Env, in.Before, state), observing(in.Env, in.After, state)
	if before == nil || after == nil {
		return static
	}
	pairing := relocate.PairGraphs(in.Env.Providers, before, after, static.Statements, in.Ignore)
	if len(pairing.Pairs) < len(static.Pairs) {
		return static
	}
	return pairing
}

func hasUnknownKeys(g *graph.Graph) bool {
	return slices.ContainsFunc(g.State(), func(address addr.Instance) bool { return !address.Known() })
}

// observing builds a graph again with the values of a state. It returns nil if those make it fail.
func observing(env *graph.Environment, g *graph.Graph, state evidence.State) *graph.Graph {
	root := g.Root
	root.Observed, root.Private = state.Observed, true
	observed, _ := graph.Build(env, root)
	if observed == nil || len(observed.Problems) > len(g.Problems) {
		return nil
	}
	return observed
}
