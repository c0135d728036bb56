package planset

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/internal/prove"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
	"github.com/tfshift/tfshift/refactor/report"
)

// Before returns a scenario's old graph or, where it has none, one of the objects that its plan starts from.
func (ps *Set) Before(s *scenario.Scenario) *graph.Graph {
	plan, state := ps.of(s)
	if s.Before != nil || plan == nil || len(state) == 0 {
		return s.Before
	}
	objects := map[addr.Instance]*term.Term{}
	for address, object := range state {
		if address.Resource.Mode == addr.Managed {
			objects[address] = cmp.Or(transfer.WithoutNulls(object.Value()), term.EmptyObject)
		}
	}
	return s.After.Preceding(objects)
}

// Agree reports whether plans show that an old object has all the known values of a new instance.
func (ps *Set) Agree(from *scenario.Scenario, old addr.Instance, to *scenario.Scenario, current addr.Instance) bool {
	source, destination := ps.planned[from], ps.planned[to]
	if destination == nil || destination.plan == nil {
		return false
	}
	was, is := source.plan.At(old), destination.plan.At(current)
	return was != nil && was.Old != nil && is != nil && len(evidence.Differing(was.Old.Attributes, is.After, is.Unknown)) == 0
}

// oldObjects returns the objects of a scenario's state or plan by their addresses
// in the old tree, whose own moved blocks may not have been applied yet.
func (ps *Set) oldObjects(s *scenario.Scenario) evidence.State {
	_, state := ps.of(s)
	switch {
	case ps.anyWorkspace[s]:
		return nil
	case state == nil || s.Before == nil:
		return state
	}
	addresses := slices.SortedFunc(maps.Keys(state), addr.Instance.Compare)
	moved := make(evidence.State, len(state))
	for i, landing := range moves.NewSet(s.Before.Statements()).Apply(addresses, s.Before.Layout, s.Before.Root.Target) {
		moved[landing.At] = state[addresses[i]]
	}
	return moved
}

// Held returns the managed objects of a scenario's state by their addresses in
// the old tree. It is nil unless a state or a whole plan shows all of them.
func (ps *Set) Held(s *scenario.Scenario) map[addr.Instance]bool {
	plan, _ := ps.of(s)
	state := ps.oldObjects(s)
	if state == nil || ps.states[s] == nil && plan.Gap() != nil {
		return nil
	}
	held := make(map[addr.Instance]bool, len(state))
	for address := range state {
		if address.Resource.Mode == addr.Managed {
			held[address] = true
		}
	}
	return held
}

// Records returns what the state or plan of a scenario shows of its old objects.
func (ps *Set) Records(s *scenario.Scenario) transfer.Records {
	state := sync.OnceValue(func() evidence.State { return ps.oldObjects(s) })
	known := map[addr.Instance]transfer.Record{}
	return func(old addr.Instance) transfer.Record {
		if _, done := known[old]; !done && state()[old] != nil {
			known[old] = recordOf(state()[old])
		}
		return known[old]
	}
}

func recordOf(object *evidence.Object) transfer.Record {
	record := transfer.Record{Attributes: object.Value()}
	if len(object.Identity) > 0 {
		record.Identity = evidence.Term(object.Identity)
	}
	return record
}

// Party returns a scenario as the prover of handovers takes it.
func (ps *Set) Party(s *scenario.Scenario, outcome *prove.Outcome) *prove.Party {
	party := &prove.Party{Name: s.Name, Site: s.Site(), Outcome: outcome, Records: ps.Records(s), Aside: !s.Judged}
	// The plan that patch is given is from before its blocks.
	if plan, _ := ps.of(s); plan != nil && ps.command == report.Check {
		party.Planned, party.Entries = true, entriesOf(plan)
	}
	return party
}

func entriesOf(plan *evidence.Plan) (entries []prove.Entry) {
	for _, change := range plan.Changes {
		entry := prove.Entry{Addr: change.Was}
		switch {
		case change.Import != nil:
			entry.Addr, entry.Action, entry.ImportID = change.Addr, prove.Imports, change.Import.ID
		case change.Action == evidence.Forget:
			entry.Action = prove.Forgets
		case change.Action != evidence.Delete:
			continue
		}
		if change.Values != nil && change.Old != nil {
			entry.Record = recordOf(change.Old)
		}
		entries = append(entries, entry)
	}
	return entries
}
