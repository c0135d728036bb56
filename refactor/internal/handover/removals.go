package handover

import (
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
	"github.com/tfshift/tfshift/refactor/report"
)

// planRemovals returns the blocks that make each source forget what it hands over, and nothing else.
func (p *planner) planRemovals() (additions []addition) {
	for _, f := range p.folders((*handover).lacksRemoved) {
		additions = append(additions, f.removals()...)
	}
	return additions
}

// at returns where the moved blocks leave the old object.
func (h *handover) at() addr.Instance { return h.from.landings[h.old.Addr].At }

func (f *folder) removals() []addition {
	exact, spared := f.leftBehind()
	after := f.roots[0].After
	removed, parked := map[addr.Instance]*handover{}, map[addr.Instance][]*handover{}
	for _, h := range f.handovers {
		scopes := scopesOf(h.at())
		switch i := slices.IndexFunc(scopes, func(scope addr.Instance) bool { return !spared[scope] && !after.DeclaresStatic(scope) }); {
		case i >= 0:
			removed[scopes[i]] = h
		case exact[h.at()]:
			h.refuse("the blocks would forget it in another environment too, where nothing imports it", "Settle it in every environment, with the state of each.")
		default:
			parked[h.at()] = append(parked[h.at()], h)
		}
	}
	additions := f.park(parked, removed)
	lifecycle := f.supports(engine.RemovedLifecycle)
	for _, from := range slices.SortedFunc(maps.Keys(removed), addr.Instance.Compare) {
		block := report.Block{Kind: report.Removed, From: from.String(), Evidence: "imported in " + removed[from].to.New.Home}
		if removed[from].to == removed[from].from {
			block.Evidence = "imported as " + removed[from].new.Addr.Resource.Type
		}
		additions = append(additions, addition{f.roots[0], report.Removed, block, transfer.RemovedBlock(from, lifecycle)})
	}
	return additions
}

// leftBehind returns the leavers that are not handed over in some environment,
// and the blocks and calls that hold them. No removed block may cover either.
func (f *folder) leftBehind() (instances, scopes map[addr.Instance]bool) {
	instances, scopes = map[addr.Instance]bool{}, map[addr.Instance]bool{}
	for _, r := range f.roots {
		for _, leaver := range r.leavers {
			if h := r.leaving[leaver.Addr]; h != nil && h.refusal == nil {
				continue
			}
			at := r.landings[leaver.Addr].At
			instances[at] = true
			for _, scope := range scopesOf(at) {
				scopes[scope] = true
			}
		}
	}
	return instances, scopes
}

// scopesOf returns what a removed block could name to cover an instance, the widest first.
func scopesOf(at addr.Instance) []addr.Instance {
	scopes := []addr.Instance{at.Static()}
	for module := at.Module.Static(); !module.IsRoot(); module = module.Parent() {
		scopes = append(scopes, addr.Instance{Module: module})
	}
	slices.Reverse(scopes)
	return scopes
}
