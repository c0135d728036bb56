package refactor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/advise"
	"github.com/tfshift/tfshift/refactor/internal/parallel"
	"github.com/tfshift/tfshift/refactor/internal/prove"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/report"
)

// verdict is what is known of one deployment.
type verdict struct {
	*scenario.Scenario
	// outcome is the static proof, which a plan may overrule.
	outcome     *prove.Outcome
	summary     report.Deployment
	findings    []report.Finding
	assumptions []string
}

// subject names the deployment at the start of a sentence.
func (v *verdict) subject() string {
	if v.Name == "." {
		return "the top folder"
	}
	return v.Name
}

// judge gives the verdict on the new tree as the draft holds it.
func (c *comparison) judge(ctx context.Context) (*report.Result, error) {
	verdicts, err := c.verdicts(ctx)
	if err != nil {
		return nil, c.located(err)
	}
	for _, v := range verdicts {
		c.enter(v)
	}
	c.result.Findings = append(c.policy.Apply(c.result.Findings), c.policy.Stale()...)
	return c.finished(), nil
}

// verdicts proves each deployment, and then lets what the prover does not see have its say.
func (c *comparison) verdicts(ctx context.Context) ([]*verdict, error) {
	c.progress("proving")
	verdicts, err := c.compare(ctx)
	if err != nil {
		return nil, err
	}
	for _, stage := range []func(context.Context, []*verdict) error{c.judgeHandovers, c.concludeAll, c.judgeInterfaces, c.judgeByPlans} {
		if err := stage(ctx, verdicts); err != nil {
			return nil, err
		}
	}
	return verdicts, nil
}

func (c *comparison) concludeAll(ctx context.Context, verdicts []*verdict) error {
	return parallel.Each(ctx, verdicts, func(_ int, v *verdict) error { return c.conclude(ctx, v) })
}

// compare runs the prover on each deployment that has a say.
func (c *comparison) compare(ctx context.Context) ([]*verdict, error) {
	var verdicts []*verdict
	for _, s := range c.set.Scenarios {
		if s.Decides() && (s.After != nil || !s.Library) {
			verdicts = append(verdicts, &verdict{Scenario: s})
		}
	}
	return verdicts, parallel.Each(ctx, verdicts, func(_ int, v *verdict) error {
		v.outcome = prove.Compare(c.env, v.Before, v.After)
		if !v.Library {
			v.outcome.AsRoot()
		}
		return nil
	})
}

// conclude words a deployment's static outcome.
func (c *comparison) conclude(ctx context.Context, v *verdict) error {
	v.summary = report.Deployment{Name: v.Name, Library: v.Library, Instances: len(v.outcome.New.Instances), Moved: v.outcome.Moved()}
	if v.Library && v.Before == nil && len(v.outcome.Created) > 0 {
		v.outcome.Created = nil
		v.assumptions = append(v.assumptions, v.subject()+" is new and has no backend, provider or var file, so it is taken for a module that nothing deploys yet")
	}
	v.findings = append(v.findings, advise.OnAdoption(c.env, v.outcome, v.outcome.Findings())...)
	v.assumptions = append(v.assumptions, v.outcome.Assumptions...)
	if v.Relocation != nil {
		v.findings = append(v.findings, *v.Relocation)
	}
	if v.Library || v.Before == nil || v.After == nil || !v.outcome.Clean() || c.plans.Supersedes(v.Scenario) {
		return nil
	}
	return c.weighInputs(ctx, v)
}

// weighInputs says which of a root's inputs a pass rests on: none, if it holds for any.
func (c *comparison) weighInputs(ctx context.Context, v *verdict) error {
	defaults := slices.DeleteFunc(slices.Clone(v.After.Defaults), func(name string) bool { return v.Before.Top.Source.Config.Variables[name] == nil })
	if len(defaults) == 0 && len(v.New.VarFiles) == 0 {
		return nil
	}
	generic, err := c.set.Generic(ctx, v.Scenario)
	if err != nil {
		return err
	}
	outcome := prove.Compare(c.env, generic.Before, generic.After)
	if outcome.Clean() {
		return nil
	}
	if len(defaults) > 0 {
		v.findings = append(v.findings, outcome.DormantRenames(v.outcome)...)
		v.assumptions = append(v.assumptions, fmt.Sprintf("%s keeps the default of var.%s", v.subject(), strings.Join(defaults, ", var.")))
	}
	if len(v.New.VarFiles) > 0 {
		files := make([]string, len(v.New.VarFiles))
		for i, name := range v.New.VarFiles {
			files[i] = c.pair.PatchPath(name)
		}
		v.assumptions = append(v.assumptions, fmt.Sprintf("%s takes its values from %s", v.subject(), strings.Join(files, ", ")))
	}
	return nil
}

// enter adds a verdict to the result, less what is allowed or waived.
func (c *comparison) enter(v *verdict) {
	findings := c.policy.Apply(append(v.findings, v.Consequences(c.env, c.set.New, v.findings)...))
	if !v.summary.Planned && slices.ContainsFunc(findings, func(f report.Finding) bool { return f.Waived != "" }) {
		findings = append(findings, c.policy.Apply(v.outcome.Dependents())...)
	}
	for _, finding := range findings {
		finding.Deployments = []string{v.Name}
		if v.New != nil {
			finding.Position.File = v.New.Origin(finding.Position.File)
			for i := range finding.Differences {
				finding.Differences[i].Position.File = v.New.Origin(finding.Differences[i].Position.File)
			}
		}
		if v.Old != nil {
			finding.Was.File = v.Old.Origin(finding.Was.File)
		}
		c.result.Findings = append(c.result.Findings, finding)
	}
	c.result.Deployments = append(c.result.Deployments, v.summary)
	c.result.Assumptions = append(c.result.Assumptions, v.assumptions...)
}
