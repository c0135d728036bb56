package planmatch

import (
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
)

// guise is an old object as the matcher is to see it.
type guise struct {
	resourceType, provider string
	attributes             map[string]any
}

// guiseOf returns an old object as it is or, where a moved block can change its
// type and only that type is being created, as the move would leave it. With an
// old tree the static matching has tried that, and knows the types of the values.
func (b *builder) guiseOf(c *evidence.Change) guise {
	own := guise{c.Addr.Resource.Type, c.Provider, c.Old.Attributes}
	current := b.newOf[c]
	switch {
	case current != nil && current.Addr.Resource.Type == own.resourceType:
		return own
	case current == nil && (c.Action != evidence.Delete || b.Before != nil || len(b.open[own.resourceType]) > 0):
		return own
	}
	retyped := transfer.Retyped(b.Env.Providers, own.resourceType, transfer.WithoutNulls(evidence.Term(own.attributes)))
	for _, resourceType := range slices.Sorted(maps.Keys(retyped)) {
		wanted := current == nil && len(b.open[resourceType]) > 0 || current != nil && current.Addr.Resource.Type == resourceType
		if attributes, ok := decode(retyped[resourceType], nil).(map[string]any); ok && wanted && transfer.MovesTo(b.target(), resourceType) {
			return guise{resourceType, b.providers[resourceType], attributes}
		}
	}
	return own
}

// isRetypedOnTrust reports whether a pair of two types has too little to go on:
// the objects differ, or have no argument and not even one name.
func isRetypedOnTrust(old, current *evidence.Change, edited bool) bool {
	if old.Addr.Resource.Type == current.Addr.Resource.Type {
		return false
	}
	sets := slices.ContainsFunc(evidence.Names(old.Old.Attributes), func(name string) bool {
		return name != "id" && !evidence.Unset(old.Old.Attributes[name])
	})
	return edited || !sets && old.Addr.Resource.Name != current.Addr.Resource.Name
}
