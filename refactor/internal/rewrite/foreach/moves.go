package foreach

import (
	"context"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/compact"
	"github.com/tfshift/tfshift/refactor/internal/relocate"
	"github.com/tfshift/tfshift/refactor/internal/rewrite"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
)

const evidence = "same list element"

// addMoves writes the blocks into the module if the keys hold for any inputs.
// Otherwise it leaves each deployment's pairs to be placed.
func (c *conversion) addMoves(ctx context.Context, result *rewrite.Rewrite) error {
	if !c.name.Stateful() {
		return nil
	}
	generic, err := c.Generic(ctx)
	if err != nil {
		return err
	}
	list, why := c.keysIn(generic.Before.Top)
	if why != "" {
		result.Refine = c.pair
		return nil
	}
	block := c.name.Address()
	moves := make([]rewrite.Move, len(list))
	for i, key := range list {
		moves[i] = rewrite.Move{From: block.WithKey(addr.IntKey(i)), To: block.WithKey(key)}
	}
	return c.AddMoves(result, moves, evidence)
}

// pair replaces what the matcher has guessed with what is known, twins included.
func (c *conversion) pair(s *scenario.Scenario, guessed *relocate.Pairing) (*relocate.Pairing, error) {
	known := *guessed
	known.Pairs, known.Unpaired, known.Doubts = nil, nil, nil
	for _, instance := range s.Before.Instances {
		to := c.rekeyed(instance.Addr, c.keys.in[s.Name])
		known.Pairs = append(known.Pairs, relocate.Pair{Pair: compact.Pair{From: instance.Addr, To: to}, Evidence: evidence})
	}
	return &known, nil
}

// rekeyed returns the new address of an instance of the block, or of something within one.
func (c *conversion) rekeyed(address addr.Instance, keys map[addr.Module][]addr.Key) addr.Instance {
	newKey := func(module addr.Module, old addr.Key) addr.Key {
		if list := keys[module]; old.Kind() == addr.Count && old.Index() < len(list) {
			return list[old.Index()]
		}
		return old
	}
	block := c.name.Address()
	if !block.IsModule() {
		if address.Resource == block.Resource {
			address.Key = newKey(address.Module, address.Key)
		}
		return address
	}
	before, after := addr.Root, addr.Root
	for _, step := range address.Module.Steps() {
		key := step.Key
		if step.Name == c.name.Name {
			key = newKey(before, key)
		}
		before, after = before.Child(step.Name, step.Key), after.Child(step.Name, key)
	}
	address.Module = after
	return address
}
