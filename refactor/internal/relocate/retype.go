package relocate

import (
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/config"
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
	return result
}
