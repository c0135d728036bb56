package prove

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/report"
)

// compareFailing doubts an edit to a block that cannot be evaluated on either
// side. Two errors look alike, whatever the block would be where it does plan,
// as with a var file whose values a pipeline overrides.
func (o *Outcome) compareFailing() {
	before := map[string]bool{}
	for _, failing := range o.Old.Failing {
		before[outline(failing)] = true
	}
	if len(before) == 0 {
		return
	}
	for _, failing := range o.New.Failing {
		if text := outline(failing); !before[text] {
			before[text] = true
			o.add(report.Finding{
				Rule: report.MayChange, Address: failing.Addr.Static().String(), Position: report.PositionOf(failing.Block.DefRange()),
				Message: "may change: it is edited, and cannot be evaluated with these inputs", Help: settleHelp(),
			})
		}
	}
}

// outline spells a failing block without the references that a rename or an
// extraction respells; their indexes stay. Its own name counts only if it has no
// instances, which would show a rename.
func outline(failing graph.Failing) string {
	at := failing.Block.Body.Range()
	if failing.Unexpanded {
		at = failing.Block.Range()
	}
	var respelled []refs.Step
	for _, use := range refs.Uses(failing.Block) {
		respelled = slices.Concat(respelled, use.Head, use.Tail)
	}
	return spellingWithout(failing.File, at, func(token hclsyntax.Token) bool {
		return slices.ContainsFunc(respelled, func(step refs.Step) bool {
			return step.Kind != refs.Index && step.Range.ContainsOffset(at.Start.Byte+token.Range.Start.Byte)
		})
	})
}

// blockSet is a set of resources and module calls, each without its own key.
type blockSet map[addr.Instance]bool

// unexpandedBlocks returns the blocks whose count or for_each is in error.
func unexpandedBlocks(g *graph.Graph) blockSet {
	blocks := blockSet{}
	for _, failing := range g.Failing {
		if failing.Unexpanded {
			blocks[failing.Addr] = true
		}
	}
	return blocks
}

// hold reports whether an object is an instance of one of the blocks, or lies within one.
func (blocks blockSet) hold(address addr.Instance) bool {
	for module := address.Module; !module.IsRoot(); module = module.Parent() {
		if blocks[addr.Instance{Module: module.WithKey(addr.NoKey)}] {
			return true
		}
	}
	return blocks[address.Block()]
}
