package refactor

import (
	"context"
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/handover"
	"github.com/tfshift/tfshift/refactor/internal/prove"
	"github.com/tfshift/tfshift/refactor/internal/relocate"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
	"github.com/tfshift/tfshift/refactor/report"
)

// proposeHandovers adds the import and removed blocks for objects that change state or type.
func (c *comparison) proposeHandovers(ctx context.Context, options relocate.Options) error {
	proposal, err := handover.Propose(ctx, c.set, c.draft, handover.Options{
		Records: c.records, Ignore: options.Ignore,
		Path: func(dir string) string { return relativeToHere(c.pair.DiskPath(dir)) },
	})
	if err != nil {
		return err
	}
	c.result.Findings = slices.DeleteFunc(c.result.Findings, func(f report.Finding) bool {
		return (f.Rule == report.PossibleMove || f.Rule == report.AmbiguousMove) && len(f.Deployments) == 1 &&
			proposal.Paired[handover.Object{Deployment: f.Deployments[0], Address: f.Address}]
	})
	c.result.Blocks = append(c.result.Blocks, proposal.Blocks...)
	c.result.Edits = append(c.result.Edits, proposal.Edits...)
	c.result.Findings = append(c.result.Findings, proposal.Findings...)
	return c.reload(ctx)
}

// records returns what the state or plan of a scenario shows of its old objects.
func (c *comparison) records(*scenario.Scenario) transfer.Records {
	return func(addr.Instance) transfer.Record { return transfer.Record{} }
}

// judgeHandovers accounts for import and removed blocks in the static outcomes.
func (c *comparison) judgeHandovers(_ context.Context, verdicts []*verdict) error {
	parties := make([]*prove.Party, len(verdicts))
	for i, v := range verdicts {
		parties[i] = c.party(v.Scenario, v.outcome)
	}
	// A root outside DIR is not reported on, but may hold the other half.
	for _, s := range c.set.Scenarios {
		if !s.Judged && !s.Library {
			parties = append(parties, c.party(s, prove.Compare(c.env, s.Before, s.After)))
		}
	}
	prove.Settle(parties)
	for i, v := range verdicts {
		for _, finding := range parties[i].Findings {
			if finding.Deployments = []string{v.Name}; v.New != nil {
				finding.Position.File = v.New.Origin(finding.Position.File)
			}
			c.result.Findings = append(c.result.Findings, finding)
		}
	}
	return nil
}

func (c *comparison) party(s *scenario.Scenario, outcome *prove.Outcome) *prove.Party {
	return &prove.Party{Name: s.Name, Site: handover.SiteOf(s), Outcome: outcome, Records: c.records(s)}
}
