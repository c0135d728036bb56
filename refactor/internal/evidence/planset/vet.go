package planset

import (
	"github.com/tfshift/tfshift/refactor/internal/evidence/fit"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/report"
)

// vet holds a plan against the tree, once, and reports whether it can be trusted.
// The matcher gains from the keys that the plan's values give, so a patch tries those first.
func (ps *Set) vet(s *scenario.Scenario) bool {
	p, env := ps.planned[s], ps.scenarios.Env
	if p == nil || p.plan == nil {
		return false
	}
	if !p.vetted {
		p.vetted = true
		if ps.command != report.Patch || !p.fits(env, s, p.plan.Observe(env, s.After)) {
			p.fits(env, s, p.plan.Evaluate(env, s.After))
		}
	}
	return len(p.flaws) == 0
}

// fits notes the tree as it was planned, which may be nil, and the flaws that it shows.
func (p *planned) fits(env *graph.Environment, s *scenario.Scenario, tree *graph.Graph) bool {
	p.tree = tree
	p.flaws = p.findFlaws(env, s)
	return len(p.flaws) == 0
}

func (p *planned) findFlaws(env *graph.Environment, s *scenario.Scenario) []report.Finding {
	gap := p.plan.Gap()
	if gap == nil && p.tree == nil {
		gap = p.plan.UnplannedBlock()
	}
	switch {
	case gap != nil:
		return []report.Finding{*gap}
	case p.tree == nil:
		return nil
	}
	check := fit.Check{Env: env, Plan: p.plan, Before: s.Before, After: s.After, Tree: p.tree, Origin: s.New.Origin}
	if p.run != nil {
		return check.Omissions() // it is of this tree, but TF_CLI_ARGS may hold a -target
	}
	return check.Findings()
}
