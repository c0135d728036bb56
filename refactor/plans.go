package refactor

import (
	"context"
	"errors"
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/draft"
	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/evidence/planmatch"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/internal/relocate"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
	"github.com/tfshift/tfshift/refactor/report"
)

// plans holds the plans and states of a comparison.
type plans struct {
	planned map[*scenario.Scenario]*planned
	states  map[*scenario.Scenario]evidence.State
	// bare are the deployments of plans that come with no configuration.
	bare            []*scenario.Scenario
	noConfiguration bool
}

// planned is a deployment that a plan decides for.
type planned struct {
	// plan is nil while the engine has yet to make it.
	plan *evidence.Plan
	// run is set if the engine makes the plan.
	run *planRun

	// tree is the new tree with the plan's values, and gap says why the plan proves nothing.
	tree    *graph.Graph
	gap     *report.Finding
	checked bool

	pairing *relocate.Pairing
	// added holds the new blocks of a bare deployment.
	added []moves.Statement
}

// openTrees opens the trees that options name. A plan needs no old tree.
func openTrees(ctx context.Context, options Options) (*source.Pair, error) {
	pair, err := source.Open(ctx, source.Options{Dir: options.Dir, Base: options.Base, Old: options.Old})
	if errors.Is(err, source.ErrNothingToCompare) && len(options.Modules) > 0 { // the stand-in is the change
		return source.Open(ctx, source.Options{Dir: options.Dir, Base: "HEAD"})
	}
	if err != nil && options.Base == "" && options.Old == "" && (len(options.Plans) > 0 || options.RunPlan) {
		return source.OpenWorking(ctx, options.Dir)
	}
	return pair, err
}

// evidenceOf returns a deployment's plan and the objects of its old state. Either may be nil.
func (c *comparison) evidenceOf(s *scenario.Scenario) (*evidence.Plan, evidence.State) {
	p, state := c.plans.planned[s], c.plans.states[s]
	if p == nil || p.plan == nil {
		return nil, state
	}
	if state == nil {
		state = p.plan.State()
	}
	return p.plan, state
}

// vet holds a plan against the tree, once, and reports whether it can be trusted.
func (p *planned) vet(env *graph.Environment, s *scenario.Scenario) bool {
	if p.plan != nil && !p.checked {
		p.tree = p.plan.Evaluate(env, s.After)
		p.gap, p.checked = p.plan.Gap(p.tree), true
	}
	return p.plan != nil && p.gap == nil
}

// matchByEvidence lets plans and states refine the matching. A partial plan
// does not, since it may lack the twin that would show a match to be ambiguous.
func (c *comparison) matchByEvidence(ctx context.Context, options *relocate.Options) error {
	if err := c.runPlans(ctx, true); err != nil {
		return err
	}
	for _, s := range c.plans.bare {
		if p := c.plans.planned[s]; p.vet(c.env, s) {
			p.pairing = planmatch.Refine(planmatch.Input{Env: c.env, Plan: p.plan, Ignore: options.Ignore}, nil)
			if err := c.moveBare(s, p); err != nil {
				return err
			}
		}
	}
	ignore := options.Ignore
	options.Refine = func(s *scenario.Scenario, static *relocate.Pairing) (*relocate.Pairing, error) {
		input := planmatch.Input{Env: c.env, Before: s.Before, After: s.After, Ignore: ignore}
		if p := c.plans.planned[s]; p != nil && p.vet(c.env, s) {
			input.Plan, input.Tree = p.plan, p.tree
			p.pairing = planmatch.Refine(input, static)
			return p.pairing, nil
		}
		if state := c.plans.states[s]; state != nil {
			return planmatch.RefineByState(input, state, static), nil
		}
		return static, nil
	}
	return nil
}

// moveBare writes the blocks for a plan that comes with no configuration.
func (c *comparison) moveBare(s *scenario.Scenario, p *planned) error {
	blocks, findings := relocate.ForPairing(s, p.pairing)
	c.result.Findings = append(c.result.Findings, findings...)
	if len(blocks) == 0 {
		return nil
	}
	texts := make([]string, len(blocks))
	for i, b := range blocks {
		texts[i], p.added = draft.MovedBlock(b.From, b.To), append(p.added, moves.Statement{From: b.From, To: b.To})
	}
	file, err := c.draft.AddBlocks(draft.Home{Dir: s.Name}, report.Moved, texts)
	for _, b := range blocks {
		c.result.Blocks = append(c.result.Blocks, report.Block{Kind: report.Moved, From: b.From.String(), To: b.To.String(), File: file, Evidence: b.Evidence})
	}
	return err
}

// judgeByPlans lets each plan decide for its own deployment.
func (c *comparison) judgeByPlans(ctx context.Context, verdicts []*verdict) error {
	if err := c.runPlans(ctx, false); err != nil {
		return err
	}
	decided := map[string]bool{}
	for _, v := range verdicts {
		switch p := c.plans.planned[v.Scenario]; {
		case p == nil:
		case !p.vet(c.env, v.Scenario) && c.result.Command == report.Patch && !c.standsAlone():
			v.findings = append(v.findings, *p.gap) // the patch owes nothing to the plan
		default:
			v.findings = slices.DeleteFunc(v.findings, overruledByPlan)
			c.judgeByPlan(v, p)
			decided[v.Name] = true
		}
	}
	c.result.Findings = slices.DeleteFunc(c.result.Findings, func(f report.Finding) bool {
		return (f.Rule == report.NotCovered || f.Rule == report.ProviderChange) && len(f.Deployments) == 1 && decided[f.Deployments[0]]
	})
	for _, s := range c.plans.bare {
		v := &verdict{Scenario: s}
		c.judgeByPlan(v, c.plans.planned[s])
		c.enter(v)
	}
	return nil
}

// overruledByPlan reports whether a static finding is about what a plan shows better.
func overruledByPlan(f report.Finding) bool {
	return f.Rule == report.OutputChange || f.Rule != report.InvalidMove && f.Rule.Severity != report.Note && f.Rule.Severity != report.Decision
}

func (c *comparison) judgeByPlan(v *verdict, p *planned) {
	plan := p.plan
	if v.assumptions = nil; !p.vet(c.env, v.Scenario) {
		v.findings = append(v.findings, *p.gap)
	}
	if changes := p.forecast(v); changes != nil {
		plan = plan.With(changes)
		v.assumptions = append(v.assumptions, "The plan of "+v.Name+" is from before the patch, so this is a forecast. Plan again before you apply.")
	}
	findings := plan.Findings(v.Before, v.After)
	if plan != p.plan {
		findings = slices.DeleteFunc(findings, func(f report.Finding) bool { return f.Rule == report.OutputChange })
	}
	v.summary, v.findings = plan.Summary(v.Name), append(v.findings, findings...)
}

// forecast returns the changes that are expected after the patch, or nil if the plan holds as it is.
func (p *planned) forecast(v *verdict) []*evidence.Change {
	switch {
	case p.pairing == nil:
		return nil
	case v.After == nil:
		return planmatch.Forecast(p.plan, p.pairing, planmatch.Blocks{Moved: p.added})
	}
	removals := transfer.RemovalsOf(v.After)
	_, imported := v.outcome.HandedOver()
	return planmatch.Forecast(p.plan, p.pairing, planmatch.Blocks{
		Moved: v.After.Statements(), Target: v.After.Root.Target, Imported: imported,
		Forgets: func(address addr.Instance) bool {
			disposal, _ := removals.Disposal(address)
			return disposal == config.Forget
		},
	})
}
