package planmatch

import (
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/evidence"
)

// drawn stands for the values that providers draw at random.
var drawn = target{attribute: "(drawn)"}

// indexHolders notes the values of all that the shapes may refer to.
func (b *builder) indexHolders(shapes []*shape) {
	wanted := map[string][]target{}
	for _, s := range shapes {
		s.eachTarget(func(t target) {
			if !slices.Contains(wanted[t.resourceType], t) {
				wanted[t.resourceType] = append(wanted[t.resourceType], t)
			}
		})
	}
	for _, c := range b.matching.old {
		resourceType := b.guiseOf(c).resourceType
		targets := slices.Concat(wanted[resourceType], wanted[""])
		if entry := b.Env.Providers.Type(resourceType); entry != nil && entry.Generated && b.newOf[c] == nil {
			targets = append(targets, drawn)
		}
		for _, t := range targets {
			b.indexObject(t, c)
		}
	}
	for _, s := range slices.SortedFunc(maps.Keys(b.predictor.values), compareSources) {
		if c := b.Plan.At(s.address); b.oldOf[c] == nil {
			b.new.holders.add(targetOf(s), holder{c, s.attribute}, b.predictor.values[s])
		}
	}
}

func (b *builder) indexObject(t target, c *evidence.Change) {
	if f, isFunction := b.predictor.functions[t]; isFunction {
		b.old.holders.add(t, holder{c, t.attribute}, b.predictor.try(f, c))
		return
	}
	names := []string{t.attribute}
	if t.attribute == "" || t == drawn {
		names = evidence.Names(c.Old.Attributes)
	}
	for _, name := range names {
		value := c.Old.Attributes[name]
		if text, _ := value.(string); len(names) > 1 && len(text) < minEmbedded {
			continue // flags, sizes and the like say nothing of where a value came from
		}
		b.old.holders.add(t, holder{c, name}, value)
		if current := b.newOf[c]; current != nil {
			b.new.holders.add(t, holder{current, name}, value)
		}
	}
}
