// Package compact turns pairs of old and new addresses into the fewest moved
// blocks that are right in every scenario of one top module.
//
// Whatever it returns has been run through package moves. In each scenario the
// blocks add no problem; a paired object lands where its pair says, or else is
// refused and lands where it would have anyway or at an undeclared address; and
// no unpaired object is carried onto a declared address. [Script] orders the
// `state mv` commands for what is refused.
package compact

import (
	"cmp"
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/moves"
)

// Pair is an old object and the new address that it belongs at.
type Pair struct{ From, To addr.Instance }

// Scenario is one evaluation of the top module, such as one environment.
type Scenario struct {
	State    []addr.Instance // as for [moves.Set.Apply]
	Old, New *moves.Layout
	Existing []moves.Statement // of the new tree, in all scopes
	// Pairs includes the objects that stay. Each From is an entry of State, and
	// occurs once. Pairs of data sources are ignored, since those need no block.
	Pairs  []Pair
	Target engine.Target
}

// Block is a moved block for the top module.
type Block struct{ From, To addr.Instance }

func (b Block) statement() moves.Statement { return moves.Statement{From: b.From, To: b.To} }

func (b Block) compare(other Block) int {
	if c := b.From.Compare(other.From); c != 0 {
		return c
	}
	return b.To.Compare(other.To)
}

// Refusal is a pair that no block can serve.
type Refusal struct {
	Pair     Pair
	Scenario int // a position in the argument of [Blocks]
	Reason   Reason
	With     []moves.Statement // the existing blocks that stand in the way, if any
}

// Reason says why a pair cannot be written.
type Reason uint8

// The reasons.
const (
	SourceDeclared      Reason = iota // the old address is still in the configuration
	DestinationOccupied               // another object holds the new one
	Conflict                          // the block would be wrong for another object or scenario
	Clash                             // the engine would reject it, or skip it, along with other blocks
	KeyUnknown
	EngineTooOld
	FolderShared // for callers to give: the block would be wrong where the top module is used as a module
)

// Blocks returns the blocks to add, sorted, and the pairs that they leave unserved.
//
// It drafts blocks from the coarsest form to the finest, simulating as it goes.
// A block that does harm is ruled out, and the draft starts again without it.
func Blocks(scenarios []Scenario) ([]Block, []Refusal) {
	p := newPlanner(scenarios)
	p.settle()
	p.reconsider()
	slices.SortFunc(p.blocks, Block.compare)
	var refusals []Refusal
	for o := range p.misplaced {
		why := p.explain(o)
		refusals = append(refusals, Refusal{Pair{o.origin, o.want}, o.world.number, why.reason, why.with})
	}
	slices.SortFunc(refusals, func(a, b Refusal) int {
		return cmp.Or(cmp.Compare(a.Scenario, b.Scenario), a.Pair.From.Compare(b.Pair.From))
	})
	return p.blocks, refusals
}
