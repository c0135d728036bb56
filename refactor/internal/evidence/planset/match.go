package planset

import (
	"context"

	"github.com/tfshift/tfshift/refactor/internal/draft"
	"github.com/tfshift/tfshift/refactor/internal/evidence/planmatch"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/internal/relocate"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/report"
)

// Match lets plans and states refine the matching, through options.Refine. For
// plans that come with no configuration it writes the blocks itself, and returns them.
// A partial plan is not used, since it may lack the twin that would show a match to be ambiguous.
func (ps *Set) Match(ctx context.Context, patch *draft.Draft, options *relocate.Options) (*relocate.Proposal, error) {
	if err := ps.runPlans(ctx, patch, true); err != nil {
		return nil, err
	}
	env, ignore := ps.scenarios.Env, options.Ignore
	options.Refine = func(s *scenario.Scenario, static *relocate.Pairing) (*relocate.Pairing, error) {
		input := planmatch.Input{Env: env, Before: s.Before, After: s.After, Ignore: ignore}
		if p := ps.planned[s]; ps.vet(s) {
			input.Plan, input.Tree = p.plan, p.tree
			p.pairing = planmatch.Refine(input, static)
			return p.pairing, nil
		}
		if state := ps.states[s]; state != nil {
			return planmatch.RefineByState(input, state, static), nil
		}
		return static, nil
	}
	proposal := &relocate.Proposal{}
	for _, s := range ps.bare {
		if p := ps.planned[s]; ps.vet(s) {
			p.pairing = planmatch.Refine(planmatch.Input{Env: env, Plan: p.plan, Ignore: ignore}, nil)
			if err := p.moveBare(s, patch, proposal); err != nil {
				return nil, err
			}
		}
	}
	return proposal, nil
}

// moveBare writes the blocks for a plan that comes with no configuration.
func (p *planned) moveBare(s *scenario.Scenario, patch *draft.Draft, proposal *relocate.Proposal) error {
	blocks, findings := relocate.ForPairing(s, p.pairing)
	proposal.Findings = append(proposal.Findings, findings...)
	if len(blocks) == 0 {
		return nil
	}
	texts := make([]string, len(blocks))
	for i, b := range blocks {
		texts[i] = draft.MovedBlock(b.From, b.To)
		p.added = append(p.added, moves.Statement{From: b.From, To: b.To})
	}
	file, err := patch.AddBlocks(draft.Home{Dir: s.Name}, report.Moved, texts)
	for _, b := range blocks {
		proposal.Blocks = append(proposal.Blocks, report.Block{Kind: report.Moved, From: b.From.String(), To: b.To.String(), File: file, Evidence: b.Evidence})
	}
	return err
}
