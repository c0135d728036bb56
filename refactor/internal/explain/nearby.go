package explain

import (
	"slices"

	"github.com/agext/levenshtein"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/prove"
)

// Nearest returns the old or new address that a mistyped one most likely stands
// for: one a few letters away, or the same resource with other keys or in another module.
func Nearest(wanted addr.Instance, outcomes []*prove.Outcome) (nearest addr.Instance, found bool) {
	const tolerance = 3
	text, least := wanted.String(), tolerance+1
	for _, outcome := range outcomes {
		for _, instance := range slices.Concat(outcome.New.Instances, outcome.Old.Instances) {
			candidates := []addr.Instance{instance.Addr.Static(), instance.Addr}
			if wanted.IsModule() && !instance.Addr.Module.IsRoot() {
				module := addr.Instance{Module: instance.Addr.Module}
				candidates = []addr.Instance{module.Static(), module}
			}
			for _, candidate := range candidates {
				distance := levenshtein.Distance(text, candidate.String(), nil)
				if !wanted.IsModule() && candidate.Resource == wanted.Resource {
					distance = min(distance, 1)
				}
				if distance < least {
					nearest, least = candidate, distance
				}
			}
		}
	}
	return nearest, least <= tolerance
}
