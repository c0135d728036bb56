package prove

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
	"github.com/tfshift/tfshift/refactor/report"
)

// readRemovals judges the removed blocks, and takes what they forget out of Destroyed.
func (p *Party) readRemovals() {
	o := p.Outcome
	removals := transfer.RemovalsOf(o.New)
	if len(removals.Blocks) == 0 {
		return
	}
	o.addUnlessOld(invalidRemovals(o.New), invalidRemovals(o.Old))
	o.Destroyed = slices.DeleteFunc(o.Destroyed, func(d Destroyed) bool {
		disposal, block := removals.Disposal(d.Landing.At)
		if disposal == config.Destroy || d.Landing.Uncertain {
			return false
		}
		h := p.hold(d.Old.Addr, forgotten, transfer.Record{})
		h.block = block.Block.DefRange()
		if disposal == config.Unstated {
			h.fate = byEngine
		}
		if d.Old.Resource != nil && transfer.LostProvider(d.Old, o.New) {
			o.add(findingAt(h.block, report.InvalidRemoved, d.Old.Addr,
				"cannot be forgotten without its provider configuration, which the change deletes"))
		}
		p.forgets = append(p.forgets, h)
		return true
	})
}

func invalidRemovals(g *graph.Graph) (findings []report.Finding) {
	removals, target := transfer.RemovalsOf(g), g.Root.Target
	for _, from := range slices.SortedFunc(maps.Keys(removals.Blocks), addr.Instance.Compare) {
		block := removals.Blocks[from][0]
		reject := func(rule *report.Rule, message string) {
			findings = append(findings, findingAt(block.Block.DefRange(), rule, from, message))
		}
		holder := from.Module
		if from.IsModule() {
			holder = holder.Parent()
		}
		switch {
		case !target.Supports(engine.Removed):
			reject(report.InvalidRemoved, fmt.Sprintf("has a removed block, which release %s of the engine cannot read", target.Newest))
		case block.Disposal != config.Unstated && !target.Supports(engine.RemovedLifecycle) && target.Kind == engine.OpenTofu:
			reject(report.InvalidRemoved, "has a lifecycle block in its removed block, which OpenTofu rejects before 1.10")
		case !g.DeclaresStatic(from):
		case g.Source(holder) == nil:
			reject(report.MayBeInvalid, "has a removed block, and may still be declared in a module that cannot be opened")
		default:
			reject(report.InvalidRemoved, "has a removed block, but is still declared")
		}
	}
	return findings
}
