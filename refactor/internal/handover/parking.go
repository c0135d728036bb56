package handover

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/draft"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/report"
)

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

// lotFor names the undeclared block to which the instances of one block are moved.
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
	for _, key := range at.Keys() {
		if key != addr.NoKey {
			keys = append(keys, strings.Trim(key.String(), `["]`))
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
