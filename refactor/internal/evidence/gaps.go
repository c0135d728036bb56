package evidence

import (
	"fmt"
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/report"
)

const planAgain = "Plan the whole configuration again, without -target, -exclude or -refresh-only."

// Gap returns the finding that the plan cannot vouch for the deployment, or nil.
// tree is the new tree as it was planned, from [Plan.Evaluate]; it may be nil.
func (p *Plan) Gap(tree *graph.Graph) *report.Finding {
	partial := func(format string, args ...any) *report.Finding {
		return &report.Finding{Rule: report.PlanIncomplete, Message: fmt.Sprintf(format, args...), Help: planAgain}
	}
	switch {
	case p.Errored:
		return &report.Finding{
			Rule: report.PlanErrored, Message: "The plan ended in an error, so it may lack changes and cannot be applied.",
			Help: "Fix what the engine reported, and plan again.",
		}
	case p.Deferred > 0:
		return partial("The plan has deferred changes, which it puts off to a later one.")
	case p.Complete != nil && !*p.Complete:
		return partial("The plan is marked incomplete, as a targeted one is.")
	case len(p.skipped) > 0 && len(p.Changes) == 0:
		return partial("The plan considers none of the objects in the state, as a refresh-only or targeted one does.")
	case len(p.skipped) > 0:
		return partial("The plan leaves out %s, which is in the state, as a targeted one does.", p.skipped[0])
	}
	if tree != nil {
		return p.disagreement(tree)
	}
	if address, found := p.unplannedBlock(); found {
		return partial("The plan has nothing for %s, which its configuration declares, so it may be targeted or refresh-only.", address)
	}
	return nil
}

// disagreement compares the plan with the tree. OpenTofu does not mark a
// targeted plan, and no engine says which commit a plan is of.
func (p *Plan) disagreement(tree *graph.Graph) *report.Finding {
	stale := func(address addr.Instance, message string) *report.Finding {
		return &report.Finding{
			Rule: report.PlanMismatch, Address: address.String(), Message: message, Position: Position(tree, address),
			Help: "Plan this tree again, and all of it.",
		}
	}
	for _, instance := range tree.Instances {
		if c := p.At(instance.Addr); isCertain(instance) && (c == nil || !c.Declared()) {
			return stale(instance.Addr, "is declared, but not in the plan, which is targeted, refresh-only or of another tree")
		}
	}
	declared := moves.NewIndex(tree.Layout)
	for _, c := range p.Changes {
		source := tree.Source(c.Addr.Module.Static())
		if c.Declared() && (source == nil || !source.Remote) && (!tree.DeclaresStatic(c.Addr) || declared.Declares(c.Addr, false) == moves.Absent) {
			return stale(c.Addr, "is in the plan, but not declared, so the plan is of another tree")
		}
	}
	for _, edited := range []func(*graph.Graph) (addr.Instance, string){p.editedExpression, p.editedValue} {
		if address, argument := edited(tree); argument != "" {
			return stale(address, "had another value for "+argument+" when it was planned, so the plan is of another tree")
		}
	}
	held := slices.DeleteFunc(slices.Clone(p.Changes), func(c *Change) bool { return !c.InState() })
	state := make([]addr.Instance, len(held))
	for i, c := range held {
		state[i] = c.Was
	}
	for i, landing := range moves.NewSet(tree.Statements()).Apply(state, tree.Layout, tree.Root.Target) {
		// A plan from before a moved block was added shows churn anyway. One from before it was lost would pass.
		c := held[i]
		if source := tree.Source(c.Addr.Module.Static()); c.Declared() && source != nil && !source.Remote &&
			!landing.Uncertain && landing.At != c.Addr && tree.Instance(c.Addr) != nil {
			return stale(c.Was, "ends at "+c.Addr.String()+" in the plan, but not by the tree's moved blocks, so the plan is of another tree")
		}
	}
	return nil
}

// unplannedBlock returns a resource that the plan's own configuration declares
// once, and that it has no change for. Where the engine says that a plan is
// complete it is believed, unless it is empty: the configuration does not show
// a for_each that has no references and no elements.
func (p *Plan) unplannedBlock() (address addr.Instance, found bool) {
	if p.Config == nil || p.Complete != nil && len(p.Changes) > 0 {
		return address, false
	}
	planned := map[addr.Instance]bool{}
	for _, c := range p.Changes {
		planned[c.Addr.Static()] = true
	}
	return unplannedIn(p.Config.RootModule, addr.Root, planned)
}

func unplannedIn(module *tfjson.ConfigModule, path addr.Module, planned map[addr.Instance]bool) (address addr.Instance, found bool) {
	if module == nil {
		return address, false
	}
	for _, r := range module.Resources {
		if r != nil && r.Mode == tfjson.ManagedResourceMode && r.CountExpression == nil && r.ForEachExpression == nil {
			if address = (addr.Instance{Module: path, Resource: addr.Resource{Type: r.Type, Name: r.Name}}); !planned[address] {
				return address, true
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(module.ModuleCalls)) {
		if call := module.ModuleCalls[name]; call != nil && call.CountExpression == nil && call.ForEachExpression == nil {
			if address, found = unplannedIn(call.Module, path.Child(name, addr.NoKey), planned); found {
				return address, true
			}
		}
	}
	return address, false
}
