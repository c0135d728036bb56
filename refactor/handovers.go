package refactor

import (
	"context"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/handover"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/prove"
	"github.com/tfshift/tfshift/refactor/internal/relocate"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
	"github.com/tfshift/tfshift/refactor/report"
)

// proposeHandovers adds the import and removed blocks for objects that change state or type.
func (c *comparison) proposeHandovers(ctx context.Context, options relocate.Options, moved *relocate.Proposal) (err error) {
	defer ops.CatchLimit(func(limit *ops.LimitError) { err = limit })
	proposal, err := handover.Propose(ctx, c.set, c.draft, handover.Options{
		Evidence: c.plans, Pairings: moved.Pairings, Ignore: options.Ignore,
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

// judgeHandovers accounts for import and removed blocks in the static outcomes.
func (c *comparison) judgeHandovers(_ context.Context, verdicts []*verdict) (err error) {
	defer ops.CatchLimit(func(limit *ops.LimitError) { err = limit })
	var judged []*scenario.Scenario
	var parties []*prove.Party
	for _, v := range verdicts {
		if v.Before == nil && c.result.Command == report.Patch && len(transfer.RemovalsOf(v.After).Blocks) > 0 {
			v.outcome = prove.Compare(c.env, c.plans.Before(v.Scenario), v.After) // the plan overrules all but the handovers
		}
		judged, parties = append(judged, v.Scenario), append(parties, c.plans.Party(v.Scenario, v.outcome))
	}
	for _, s := range c.plans.Bare() {
		judged, parties = append(judged, s), append(parties, c.plans.Party(s, prove.Compare(c.env, graph.Empty(graph.Root{}), nil)))
	}
	// A root outside DIR is not reported on, but may hold the other half.
	for _, s := range c.set.Scenarios {
		if !s.Judged && !s.Library {
			parties = append(parties, c.plans.Party(s, prove.Compare(c.env, s.Before, s.After)))
		}
	}
	prove.Settle(parties)
	for i, s := range judged {
		for _, finding := range parties[i].Findings {
			finding.Deployments = []string{s.Name}
			if s.New != nil {
				finding.Position.File = s.New.Origin(finding.Position.File)
			}
			c.result.Findings = append(c.result.Findings, finding)
		}
	}
	return nil
}
