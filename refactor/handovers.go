package refactor

import (
	"cmp"
	"context"
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/handover"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/prove"
	"github.com/tfshift/tfshift/refactor/internal/relocate"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
	"github.com/tfshift/tfshift/refactor/report"
)

// proposeHandovers adds the import and removed blocks for objects that change state or type.
func (c *comparison) proposeHandovers(ctx context.Context, options relocate.Options) (err error) {
	defer ops.CatchLimit(func(limit *ops.LimitError) { err = limit })
	proposal, err := handover.Propose(ctx, c.set, c.draft, handover.Options{
		Records: c.records, Before: c.oldSide, Agree: c.plansAgree, Ignore: options.Ignore,
		Path: func(dir string) string { return relativeToHere(c.pair.DiskPath(dir)) },
	})
	if err != nil {
		return err
	}
	c.result.Blocks = append(c.result.Blocks, proposal.Blocks...)
	c.result.Edits = append(c.result.Edits, proposal.Edits...)
	c.result.Findings = append(c.result.Findings, proposal.Findings...)
	if err := c.reload(ctx); err != nil {
		return err
	}
	answered := func(f report.Finding) bool {
		return isDoubt(f) && proposal.Paired[handover.Object{Deployment: f.Deployments[0], Address: f.Address}]
	}
	if len(proposal.Blocks) > 0 && slices.ContainsFunc(c.result.Findings, answered) {
		err = c.relocateRest(ctx, options)
	}
	c.result.Findings = slices.DeleteFunc(c.result.Findings, answered)
	return err
}

func isDoubt(f report.Finding) bool {
	return (f.Rule == report.PossibleMove || f.Rule == report.AmbiguousMove) && len(f.Deployments) == 1
}

// relocateRest proposes moves again, since a twin that has left may leave one that is now unique.
func (c *comparison) relocateRest(ctx context.Context, options relocate.Options) error {
	moved, err := relocate.Propose(ctx, c.set, c.draft, options)
	if err != nil {
		return err
	}
	c.result.Blocks = append(c.result.Blocks, moved.Blocks...)
	c.result.Edits = append(c.result.Edits, moved.Edits...)
	c.result.Findings = append(slices.DeleteFunc(c.result.Findings, isDoubt), moved.Findings...)
	return c.reload(ctx)
}

// oldSide returns a scenario's old graph or, where it has none, one of the objects that its plan starts from.
func (c *comparison) oldSide(s *scenario.Scenario) *graph.Graph {
	plan, state := c.evidenceOf(s)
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

func (c *comparison) plansAgree(from *scenario.Scenario, old addr.Instance, to *scenario.Scenario, current addr.Instance) bool {
	source, destination := c.plans.planned[from], c.plans.planned[to]
	if destination == nil || destination.plan == nil {
		return false
	}
	was, is := source.plan.At(old), destination.plan.At(current)
	return was != nil && was.Old != nil && is != nil && len(evidence.Differing(was.Old.Attributes, is.After, is.Unknown)) == 0
}

// records returns what the state or plan of a scenario shows of its old objects.
func (c *comparison) records(s *scenario.Scenario) transfer.Records {
	_, state := c.evidenceOf(s)
	known := map[addr.Instance]transfer.Record{}
	return func(old addr.Instance) transfer.Record {
		if _, done := known[old]; !done && state[old] != nil {
			known[old] = recordOf(state[old])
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

// judgeHandovers accounts for import and removed blocks in the static outcomes.
func (c *comparison) judgeHandovers(_ context.Context, verdicts []*verdict) (err error) {
	defer ops.CatchLimit(func(limit *ops.LimitError) { err = limit })
	var judged []*scenario.Scenario
	var parties []*prove.Party
	for _, v := range verdicts {
		if v.Before == nil && c.result.Command == report.Patch && len(transfer.RemovalsOf(v.After).Blocks) > 0 {
			v.outcome = prove.Compare(c.env, c.oldSide(v.Scenario), v.After) // the plan overrules all but the handovers
		}
		judged, parties = append(judged, v.Scenario), append(parties, c.party(v.Scenario, v.outcome))
	}
	for _, s := range c.plans.bare {
		judged, parties = append(judged, s), append(parties, c.party(s, prove.Compare(c.env, graph.Empty(graph.Root{}), nil)))
	}
	// A root outside DIR is not reported on, but may hold the other half.
	for _, s := range c.set.Scenarios {
		if !s.Judged && !s.Library {
			parties = append(parties, c.party(s, prove.Compare(c.env, s.Before, s.After)))
		}
	}
	prove.Settle(parties)
	for i, s := range judged {
		for _, finding := range parties[i].Findings {
			if finding.Deployments = []string{s.Name}; s.New != nil {
				finding.Position.File = s.New.Origin(finding.Position.File)
			}
			c.result.Findings = append(c.result.Findings, finding)
		}
	}
	return nil
}

func (c *comparison) party(s *scenario.Scenario, outcome *prove.Outcome) *prove.Party {
	party := &prove.Party{Name: s.Name, Site: handover.SiteOf(s), Outcome: outcome, Records: c.records(s), Aside: !s.Judged}
	// The plan that patch is given is from before its blocks.
	if plan, _ := c.evidenceOf(s); plan != nil && c.result.Command == report.Check {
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
