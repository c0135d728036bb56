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
	// A root's blocks also act wherever its folder serves as a module, so such a
	// root goes before those users, and the innermost first.
	users := usersByFolder(callers)
	var shared, others []string
	for _, home := range homes {
		users[home] = slices.DeleteFunc(users[home], func(s *scenario.Scenario) bool { return s.New.Home == home })
		if len(users[home]) > 0 {
			shared = append(shared, home)
		} else {
			others = append(others, home)
		}
	}
	slices.SortStableFunc(shared, func(a, b string) int { return bySize(byHome[a][0], byHome[b][0]) })
	for _, batch := range append(slices.Collect(slices.Chunk(shared, 1)), others) {
		blocks, findings := make([][]block, len(batch)), make([][]report.Finding, len(batch))
		err := parallel.Each(ctx, batch, func(i int, home string) error {
			blocks[i], findings[i] = p.planRoot(byHome[home], users[home])
			return nil
		})
		if err != nil {
			return err
		}
		for i, home := range batch {
			p.add(byHome[home][0], blocks[i])
			p.Findings = append(p.Findings, findings[i]...)
		}
	}
	return nil
}

// planRoot finds the blocks that are right in all environments of one folder, and for those who use it as a module.
func (p *planner) planRoot(environments, users []*scenario.Scenario) ([]block, []report.Finding) {
	scenarios, pairings := make([]compact.Scenario, len(environments)), make([]*Pairing, len(environments))
	var findings []report.Finding
	for i, s := range environments {
		pairings[i] = p.Pairings[s]
		scenarios[i] = pairings[i].scenario(p.statements(s, s.After), s.After.Root.Target)
		findings = append(findings, doubtFindings(s, pairings[i])...)
	}
	blocks, refusals := p.blocksFor(environments[0].New.Home, scenarios, users)
	return withEvidence(blocks, pairings...), append(findings, p.refusalFindings(environments, scenarios, blocks, refusals)...)
}

// blocksFor is [compact.Blocks] without the pairs whose blocks would harm a user of the folder.
func (p *planner) blocksFor(dir string, scenarios []compact.Scenario, users []*scenario.Scenario) ([]compact.Block, []compact.Refusal) {
	scenarios = slices.Clone(scenarios)
	var withheld []compact.Refusal
	for {
		blocks, refusals := compact.Blocks(scenarios)
		harmful := slices.Concat(p.rejected(dir, blocks, users), p.misleading(dir, blocks, users))
		if len(harmful) == 0 {
			return blocks, append(refusals, withheld...)
		}
		soFar := len(withheld)
		for i := range scenarios {
			scenarios[i].Pairs = slices.DeleteFunc(slices.Clone(scenarios[i].Pairs), func(pair compact.Pair) bool {
				served := servedBy(harmful, pair)
				if served {
					withheld = append(withheld, compact.Refusal{Pair: pair, Scenario: i, Reason: compact.FolderShared})
				}
				return served
			})
		}
		if len(withheld) == soFar {
			return nil, append(refusals, withheld...)
		}
	}
}
