package refactor

import (
	"context"
	"errors"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/evidence/planset"
	"github.com/tfshift/tfshift/refactor/internal/relocate"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/report"
)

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

// newPlans returns the plans and states that the options name, yet to be read.
func (c *comparison) newPlans(command report.Command) *planset.Set {
	files := func(given []Evidence) (files []planset.File) {
		for _, file := range given {
			files = append(files, planset.File{Root: file.Root, Name: file.File})
		}
		return files
	}
	return planset.New(c.pair, command, planset.Options{
		Plans: files(c.options.Plans), States: files(c.options.States),
		RunPlan: c.options.RunPlan, Engine: c.options.Engine, Stdin: c.options.Stdin, Progress: c.progress,
	})
}

// readEvidence gives each scenario its plan and state, before the graphs are built.
func (c *comparison) readEvidence(ctx context.Context) error {
	findings, err := c.plans.Read(ctx, c.set)
	c.result.Findings = append(c.result.Findings, findings...)
	if c.plans.StandsAlone() {
		c.result.Unaffected = 0
	}
	return err
}

// matchByEvidence lets plans and states refine the matching.
func (c *comparison) matchByEvidence(ctx context.Context, options *relocate.Options) error {
	moved, err := c.plans.Match(ctx, c.draft, options)
	if err != nil {
		return err
	}
	c.result.Blocks = append(c.result.Blocks, moved.Blocks...)
	c.result.Findings = append(c.result.Findings, moved.Findings...)
	return nil
}

// judgeByPlans lets each plan decide for its own deployment.
func (c *comparison) judgeByPlans(ctx context.Context, verdicts []*verdict) error {
	if err := c.plans.Replan(ctx, c.draft); err != nil {
		return err
	}
	decided := map[string]bool{}
	for _, v := range verdicts {
		decided[v.Name] = c.judgeByPlan(v)
	}
	c.result.Findings = slices.DeleteFunc(c.result.Findings, func(f report.Finding) bool {
		return (f.Rule == report.NotCovered || f.Rule == report.ProviderChange) && len(f.Deployments) == 1 && decided[f.Deployments[0]]
	})
	for _, s := range c.plans.Bare() {
		v := &verdict{Scenario: s}
		c.judgeByPlan(v)
		c.enter(v)
	}
	return nil
}

func (c *comparison) judgeByPlan(v *verdict) (decided bool) {
	judgement := c.plans.Judge(v.Scenario, v.outcome)
	if judgement == nil {
		return false
	}
	if judgement.Decides {
		v.summary, v.assumptions = judgement.Summary, judgement.Assumptions
		v.findings = slices.DeleteFunc(v.findings, planset.Overrules)
	}
	v.findings = append(v.findings, judgement.Findings...)
	return judgement.Decides
}
