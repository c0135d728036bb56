package planset

import (
	"context"
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/draft"
	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/evidence/planmatch"
	"github.com/tfshift/tfshift/refactor/internal/prove"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
	"github.com/tfshift/tfshift/refactor/report"
)

// Judgement is what a plan says of its deployment.
type Judgement struct {
	// Decides is false if the static verdict stands, and only gains the findings.
	Decides     bool
	Summary     report.Deployment
	Findings    []report.Finding
	Assumptions []string
}

// Replan has the engine plan the patched tree, where it makes the plans.
func (ps *Set) Replan(ctx context.Context, patch *draft.Draft) error {
	return ps.runPlans(ctx, patch, false)
}

// Supersedes reports whether a deployment's static verdict will give way, whatever its plan turns out to show.
func (ps *Set) Supersedes(s *scenario.Scenario) bool {
	return ps.planned[s] != nil && ps.command != report.Patch
}

// Judge returns the verdict of a deployment's plan, or nil if it has none.
// static is the prover's outcome, and nil for a bare deployment.
func (ps *Set) Judge(s *scenario.Scenario, static *prove.Outcome) *Judgement {
	p := ps.planned[s]
	if p == nil {
		return nil
	}
	j := &Judgement{}
	if !ps.vet(s) {
		j.Findings = append(j.Findings, p.flaws...)
		if ps.command == report.Patch && !ps.StandsAlone() {
			return j // the patch owes nothing to the plan
		}
	}
	plan := p.plan
	if changes := p.forecast(s, static); changes != nil {
		plan = plan.With(changes)
		j.Assumptions = []string{"The plan of " + s.Name + " is from before the patch, so this is a forecast. Plan again before you apply."}
	}
	findings := plan.Findings(s.Before, s.After)
	if plan != p.plan {
		findings = slices.DeleteFunc(findings, func(f report.Finding) bool { return f.Rule == report.OutputChange })
	}
	j.Decides, j.Summary = true, plan.Summary(s.Name)
	j.Findings = append(j.Findings, findings...)
	return j
}

// Overrules reports whether a static finding is about what a plan shows better.
func Overrules(f report.Finding) bool {
	switch f.Rule {
	case report.OutputChange:
		return true
	case report.InvalidMove:
		return false
	}
	return f.Rule.Severity != report.Note && f.Rule.Severity != report.Decision
}

// forecast returns the changes that are expected after the patch, or nil if the plan holds as it is.
func (p *planned) forecast(s *scenario.Scenario, static *prove.Outcome) []*evidence.Change {
	switch {
	case p.pairing == nil:
		return nil
	case s.After == nil:
		return planmatch.Forecast(p.plan, p.pairing, planmatch.Blocks{Moved: p.added})
	}
	removals := transfer.RemovalsOf(s.After)
	_, imported := static.HandedOver()
	return planmatch.Forecast(p.plan, p.pairing, planmatch.Blocks{
		Moved: s.After.Statements(), Target: s.After.Root.Target, Imported: imported,
		Forgets: func(address addr.Instance) bool {
			disposal, _ := removals.Disposal(address)
			return disposal == config.Forget
		},
	})
}
