package relocate

import (
	"context"
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/compact"
	"github.com/tfshift/tfshift/refactor/internal/parallel"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/report"
)

// planRoots gives each root or unit the blocks that its modules could not take.
func (p *planner) planRoots(ctx context.Context, callers []*scenario.Scenario) error {
	// A module's new blocks may settle what a caller had left open.
	stale := slices.DeleteFunc(slices.Clone(callers), func(s *scenario.Scenario) bool {
		return !s.Judged || len(p.Pairings[s].Unpaired) == 0 || len(p.statements(s, s.After)) == len(p.Pairings[s].Statements)
	})
	if err := p.pairAll(ctx, stale); err != nil {
		return err
	}
	p.doubtEmigrants(callers)
	byHome := map[string][]*scenario.Scenario{}
	for _, s := range callers {
		byHome[s.New.Home] = append(byHome[s.New.Home], s)
	}
	homes := slices.DeleteFunc(slices.Sorted(maps.Keys(byHome)), func(home string) bool {
		return !slices.ContainsFunc(byHome[home], func(s *scenario.Scenario) bool { return s.Judged })
	})
	blocks, findings := make([][]block, len(homes)), make([][]report.Finding, len(homes))
	err := parallel.Each(ctx, homes, func(i int, home string) error {
		blocks[i], findings[i] = p.planRoot(byHome[home])
		return nil
	})
	for i, home := range homes {
		p.add(byHome[home][0], blocks[i])
		p.Findings = append(p.Findings, findings[i]...)
	}
	return err
}

// planRoot finds the blocks that are right in all environments of one folder.
func (p *planner) planRoot(environments []*scenario.Scenario) ([]block, []report.Finding) {
	scenarios, pairings := make([]compact.Scenario, len(environments)), make([]*Pairing, len(environments))
	var findings []report.Finding
	for i, s := range environments {
		pairings[i] = p.Pairings[s]
		scenarios[i] = pairings[i].scenario(p.statements(s, s.After), s.After.Root.Target)
		findings = append(findings, doubtFindings(s, pairings[i])...)
	}
	blocks, refusals := compact.Blocks(scenarios)
	return withEvidence(blocks, pairings...), append(findings, p.refusalFindings(environments, scenarios, blocks, refusals)...)
}
