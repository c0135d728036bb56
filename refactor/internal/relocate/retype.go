package relocate

import (
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/match"
	"github.com/tfshift/tfshift/refactor/internal/provider"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
)

// matchAcrossTypes also pairs the types between which a provider accepts a moved block.
func matchAcrossTypes(providers *provider.Table, before, after match.Side) match.Result {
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
