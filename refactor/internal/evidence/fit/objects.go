package fit

import (
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
	"github.com/tfshift/tfshift/refactor/report"
)

// isCertain reports whether the engine surely has a resource instance at the
// instance's address. It may have installed another release of a remote module.
func isCertain(instance *graph.Instance) bool {
	return instance.Resource != nil && instance.Exists == term.True && instance.Addr.Known() && !instance.Module.Source.Remote
}

func (c Check) mismatchAt(address addr.Instance, clause string) *report.Finding {
	return mismatch(evidence.Position(c.Tree, address), "%s %s", address, clause)
}

func (c Check) isRemote(address addr.Instance) bool {
	source := c.Tree.Source(address.Module.Static())
	return source != nil && source.Remote
}

func (c Check) missingObject() *report.Finding {
	for _, instance := range c.Tree.Instances {
		if change := c.Plan.At(instance.Addr); isCertain(instance) && (change == nil || !change.Declared()) {
			return c.mismatchAt(instance.Addr, "is declared, but not in the plan, which is targeted, refresh-only or of another tree")
		}
	}
	return nil
}

func (c Check) extraObject() *report.Finding {
	declared := moves.NewIndex(c.Tree.Layout)
	for _, change := range c.Plan.Changes {
		if !change.Declared() || c.isRemote(change.Addr) {
			continue
		}
		if !c.Tree.DeclaresStatic(change.Addr) || declared.Declares(change.Addr, false) == moves.Absent {
			return c.mismatchAt(change.Addr, "is in the plan, but not declared, so the plan is of another tree")
		}
	}
	return nil
}

// lostMove finds a move that the tree's blocks no longer make. A plan from
// before a moved block was added shows churn anyway.
func (c Check) lostMove() *report.Finding {
	held := slices.DeleteFunc(slices.Clone(c.Plan.Changes), func(change *evidence.Change) bool { return !change.InState() })
	state := make([]addr.Instance, len(held))
	for i, change := range held {
		state[i] = change.Was
	}
	for i, landing := range moves.NewSet(c.Tree.Statements()).Apply(state, c.Tree.Layout, c.Tree.Root.Target) {
		change := held[i]
		if landing.Uncertain || landing.At == change.Addr || c.isRemote(change.Addr) {
			continue
		}
		if change.Declared() && c.Tree.Instance(change.Addr) != nil || c.needsRemovedBlock(change) {
			return c.mismatchAt(change.Was, "ends at "+change.Addr.String()+" in the plan, but not by the tree's moved blocks, so the plan is of another tree")
		}
	}
	return nil
}

// lostHandover finds an import or a forget that the tree no longer asks for.
// The real plan would create the one, and destroy the other.
func (c Check) lostHandover() *report.Finding {
	removals, imports := transfer.RemovalsOf(c.Tree), transfer.TargetsOf(c.Tree)
	for _, change := range c.Plan.Changes {
		switch {
		case change.Import != nil && !c.hasInnerImports():
			block, imported := imports.Of(change.Addr)
			if !imported {
				return c.mismatchAt(change.Addr, "is imported in the plan, but not by the tree, so the plan is of another tree")
			}
			if id := change.Import.ID; id != "" && block.ID != nil && contradicts(block.ID, id) {
				return c.mismatchAt(change.Addr, "had another import ID when it was planned, so the plan is of another tree")
			}
		case c.needsRemovedBlock(change):
			if disposal, _ := removals.Disposal(change.Addr); disposal == config.Destroy {
				return c.mismatchAt(change.Addr, "is forgotten in the plan, but the tree would destroy it, so the plan is of another tree")
			}
		}
	}
	return nil
}

// needsRemovedBlock reports whether only a removed block of the tree can account for a change.
// lifecycle { destroy = false } forgets too, and OpenTofu keeps that in the state.
func (c Check) needsRemovedBlock(change *evidence.Change) bool {
	byLifecycle := c.Tree.DeclaresStatic(change.Addr) || strings.HasPrefix(string(change.Reason), "forgot_because_lifecycle")
	return change.Action == evidence.Forget && !byLifecycle && !c.isRemote(change.Addr)
}

// hasInnerImports reports whether a called module has import blocks, which Terraform 1.16 allows.
func (c Check) hasInnerImports() bool {
	return slices.ContainsFunc(c.Tree.Sources[1:], func(source *graph.Source) bool { return len(source.Config.Imports) > 0 })
}
