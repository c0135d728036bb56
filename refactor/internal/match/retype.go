package match

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/provider"
)

// AcrossTypes is [Match] where an old object that finds no pair of its own type
// may take another. successors returns the old object at a position as each
// such type would see it. The result holds the old objects as they were paired.
func AcrossTypes(providers *provider.Table, before, after Side, successors func(i int) []Object) (Result, []Object) {
	result := Match(providers, before, after)
	paired, claimed := make([]bool, len(before.Objects)), make([]bool, len(after.Objects))
	for _, pair := range result.Pairs {
		paired[pair.Old], claimed[pair.New] = true, true
	}
	vacant := map[string]bool{}
	for i, object := range after.Objects {
		if !claimed[i] {
			vacant[object.Type] = true
		}
	}
	for _, doubt := range result.Doubts {
		paired[doubt.Old] = paired[doubt.Old] || doubt.Reason == Twins
	}
	retyped := false
	for i := range before.Objects {
		if paired[i] || len(vacant) == 0 {
			continue
		}
		others := successors(i)
		if j := slices.IndexFunc(others, func(other Object) bool { return vacant[other.Type] }); j >= 0 {
			if !retyped {
				before.Objects, retyped = slices.Clone(before.Objects), true
			}
			before.Objects[i] = others[j]
		}
	}
	if retyped {
		result = Match(providers, before, after)
	}
	return result, before.Objects
}
