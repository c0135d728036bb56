package handover

import (
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/moves"
)

// surprises is where a state differs from the old tree. The deployment is then
// given other inputs than those that the tree was evaluated with.
type surprises struct {
	// missing holds the instances of the tree that the state lacks.
	missing map[addr.Instance]bool
	// extra holds, by each block and call around it, an object that only the state has.
	extra map[addr.Instance]addr.Instance
}

// surprisesOf takes the addresses in a root's state, or nil if those are not known.
func (r *root) surprisesOf(held map[addr.Instance]bool) *surprises {
	s := &surprises{map[addr.Instance]bool{}, map[addr.Instance]addr.Instance{}}
	if held == nil || r.treeless() {
		return s
	}
	for _, old := range r.Before.Instances {
		s.missing[old.Addr] = !held[old.Addr]
	}
	declared := moves.NewIndex(r.Before.Layout)
	for _, address := range slices.SortedFunc(maps.Keys(held), addr.Instance.Compare) {
		if declared.Declares(address, false) == moves.Absent {
			for _, scope := range scopesOf(address) {
				s.extra[scope] = address
			}
		}
	}
	return s
}

// checkState refuses the import of an object that the state lacks, which would
// fail, and a removed block that would also forget one that nothing imports.
func (e examiner) checkState(h *handover) {
	const giveInputs = "Give the deployment's inputs with --var or --var-file."
	if e.surprises[h.from] == nil {
		e.surprises[h.from] = h.from.surprisesOf(e.Held(h.from.Scenario))
	}
	state := e.surprises[h.from]
	if !h.imported && state.missing[h.old.Addr] {
		h.refuse("its state does not hold it", giveInputs)
	}
	for _, scope := range scopesOf(h.old.Addr) {
		extra, has := state.extra[scope]
		goesWhole := h.from.After == nil || !h.from.After.DeclaresStatic(scope)
		if has && goesWhole && h.argument == "" {
			h.refuse("its state also holds "+extra.String()+", which the old tree does not show and nothing would import", giveInputs)
		}
	}
}
