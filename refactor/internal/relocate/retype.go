package relocate

import (
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/match"
	"github.com/tfshift/tfshift/refactor/internal/provider"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
)

// matchAcrossTypes also pairs the types between which a provider accepts a
// moved block. It pairs no object that a removed block of g forgets, since its
// author has chosen that over a move.
func matchAcrossTypes(providers *provider.Table, g *graph.Graph, before, after match.Side) match.Result {
	removals := transfer.RemovalsOf(g)
	for i, object := range before.Objects {
		if disposal, _ := removals.Disposal(object.At); disposal == config.Forget {
			before.Objects[i].Type += " (forgotten)"
		}
	}
	result, _ := match.AcrossTypes(providers, before, after, func(i int) (successors []match.Object) {
		object := before.Objects[i]
		retyped := transfer.Retyped(providers, object.Type, object.Args)
		for _, name := range slices.Sorted(maps.Keys(retyped)) {
			object.Type, object.Args = name, retyped[name]
			successors = append(successors, object)
		}
		return successors
	})
	if g.Root.Target.Kind != engine.OpenTofu {
		result.Pairs = withoutSplitProviders(result.Pairs, before, after)
	}
	return result
}

// withoutSplitProviders drops the pairs that would take the instances of one
// resource to terraform_data one by one, which Terraform refuses to plan.
func withoutSplitProviders(pairs []match.Pair, before, after match.Side) []match.Pair {
	sizes, targets, split := map[addr.Instance]int{}, map[addr.Instance]addr.Instance{}, map[addr.Instance]bool{}
	crosses := func(pair match.Pair) bool {
		from, to := before.Objects[pair.Old].At.Resource.Type, after.Objects[pair.New].Addr.Resource.Type
		return to == "terraform_data" && from != to
	}
	if !slices.ContainsFunc(pairs, crosses) {
		return pairs
	}
	for _, object := range before.Objects {
		sizes[object.At.Block()]++
	}
	for _, pair := range pairs {
		if from, to := before.Objects[pair.Old].At, after.Objects[pair.New].Addr; crosses(pair) && sizes[from.Block()] > 1 {
			other, seen := targets[from.Block()]
			if from.Key != to.Key || seen && other != to.Block() {
				split[from.Block()] = true
			}
			targets[from.Block()] = to.Block()
		}
	}
	return slices.DeleteFunc(pairs, func(pair match.Pair) bool { return crosses(pair) && split[before.Objects[pair.Old].At.Block()] })
}
