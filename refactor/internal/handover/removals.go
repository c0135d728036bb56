package handover

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/draft"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
	"github.com/tfshift/tfshift/refactor/report"
)

// planRemovals returns the blocks that make each source forget what it hands over, and nothing else.
func (p *planner) planRemovals() (additions []addition) {
	for _, f := range p.folders(func(h *handover) *root {
		if h.forgotten {
			return nil
		}
		return h.from
	}) {
		additions = append(additions, f.removals()...)
	}
	return additions
}

func (h *handover) at() addr.Instance { return h.from.landings[h.old.Addr].At }

func (f *folder) removals() []addition {
	// spared holds the instances, blocks and calls with a leaver that is not handed over, in any environment.
	spared := map[addr.Instance]bool{}
	exact := map[addr.Instance]bool{}
	for _, r := range f.roots {
		for _, leaver := range r.leavers {
			if h, at := r.leaving[leaver.Addr], r.landings[leaver.Addr].At; h == nil || h.refusal != nil {
				exact[at] = true
				for _, scope := range scopesOf(at) {
					spared[scope] = true
				}
			}
		}
	}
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
	lifecycle := !slices.ContainsFunc(f.roots, func(r *root) bool { return !r.After.Root.Target.Supports(engine.RemovedLifecycle) })
	for _, from := range slices.SortedFunc(maps.Keys(removed), addr.Instance.Compare) {
		block := report.Block{Kind: report.Removed, From: from.String(), Evidence: "imported in " + removed[from].to.New.Home}
		if removed[from].to == removed[from].from {
			block.Evidence = "imported as " + removed[from].new.Addr.Resource.Type
		}
		additions = append(additions, addition{f.roots[0], report.Removed, block, transfer.RemovedBlock(from, lifecycle)})
	}
	return additions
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

// park moves single instances to undeclared blocks, since a removed block can
// name only a whole one. It adds those blocks to removed.
func (f *folder) park(parked map[addr.Instance][]*handover, removed map[addr.Instance]*handover) (additions []addition) {
	if len(parked) == 0 {
		return nil
	}
	taken := f.takenNames()
	lots := map[addr.Instance]addr.Instance{}
	var statements []moves.Statement
	for _, at := range slices.SortedFunc(maps.Keys(parked), addr.Instance.Compare) {
		lot, named := lots[at.Static()]
		if !named {
			lot = lotFor(at, taken)
			lots[at.Static()], taken[lot.Resource] = lot, true
		}
		statement := moves.Statement{From: at, To: lot.WithKey(parkedKey(at))}
		statements, removed[lot] = append(statements, statement), parked[at][0]
		block := report.Block{Kind: report.Moved, From: at.String(), To: statement.To.String(), Evidence: "set aside, to be forgotten"}
		additions = append(additions, addition{f.roots[0], report.Removed, block, draft.MovedBlock(at, statement.To)})
	}
	if slices.ContainsFunc(f.roots, func(r *root) bool { return !r.accepts(statements) }) {
		for _, handovers := range parked {
			for _, h := range handovers {
				h.refuse("no moved block can set it aside in every environment without disturbing others", "Move it with terraform state mv instead.")
			}
		}
	}
	return additions
}

// takenNames returns the resources of the top module that any environment declares, held or names in a block.
func (f *folder) takenNames() map[addr.Resource]bool {
	taken := map[addr.Resource]bool{}
	for _, r := range f.roots {
		top := r.After.Sources[0].Config
		for resource := range top.Resources {
			taken[resource] = true
		}
		for _, moved := range top.Moved {
			taken[moved.From.Resource], taken[moved.To.Resource] = true, true
		}
		for _, block := range top.Removed {
			taken[block.From.Resource] = true
		}
		for old := range r.landings {
			taken[old.Resource] = true
		}
	}
	return taken
}

func lotFor(at addr.Instance, taken map[addr.Resource]bool) addr.Instance {
	var stem strings.Builder
	for _, step := range at.Module.Steps() {
		stem.WriteString(step.Name + "_")
	}
	stem.WriteString(at.Resource.Name + "_removed")
	lot := addr.Resource{Type: at.Resource.Type, Name: stem.String()}
	for n := 2; taken[lot]; n++ {
		lot.Name = fmt.Sprintf("%s_%d", stem.String(), n)
	}
	return addr.Instance{Resource: lot}
}

// parkedKey returns one key for all the keys of an address. It is never NoKey,
// which would move the whole block.
func parkedKey(at addr.Instance) addr.Key {
	if at.Module == at.Module.Static() && at.Key != addr.NoKey {
		return at.Key
	}
	var keys []string
	for _, step := range append(at.Module.Steps(), addr.Step{Key: at.Key}) {
		if step.Key != addr.NoKey {
			keys = append(keys, strings.Trim(step.Key.String(), `["]`))
		}
	}
	return addr.StringKey(strings.Join(keys, "/"))
}

// accepts reports whether the statements are valid, take the objects at their sources, and move nothing else.
func (r *root) accepts(parking []moves.Statement) bool {
	before, after := r.graphs()
	existing := after.Statements()
	all := moves.NewSet(slices.Concat(existing, parking))
	if len(all.Validate(after.Layout)) > len(moves.NewSet(existing).Validate(after.Layout)) {
		return false
	}
	lots := make(map[addr.Instance]addr.Instance, len(parking))
	for _, statement := range parking {
		lots[statement.From] = statement.To
	}
	landings := all.Apply(before.State(), after.Layout, after.Root.Target)
	for i, old := range before.Instances {
		was := r.landings[old.Addr]
		want, isParked := lots[was.At]
		if !isParked {
			want = was.At
		}
		if landings[i].At != want || isParked && landings[i].Uncertain {
			return false
		}
	}
	return true
}
