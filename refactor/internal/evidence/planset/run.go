package planset

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/planjson"
	"github.com/tfshift/tfshift/refactor/internal/draft"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/report"
)

// planRun is how the engine plans a deployment.
type planRun struct {
	// workspace is "" for the one that the user has chosen.
	workspace string
	// of is the tree that the latest plan is of.
	of source.Tree
}

// engineNames returns the programs that may plan for a kind of tree, in order of preference.
func (ps *Set) engineNames(kind engine.Kind) []string {
	switch {
	case ps.options.Engine != "":
		return []string{ps.options.Engine}
	case kind == engine.Either:
		return []string{engine.Terraform.String(), engine.OpenTofu.String()}
	}
	return []string{kind.String()}
}

// showPlan reads a binary plan through the engine that wrote it, which the file does not name.
func (ps *Set) showPlan(ctx context.Context, root, file string) (*evidence.Plan, error) {
	dir := "."
	if home, _, _ := strings.Cut(root, ":"); home != "" && ps.holdsModule(home) {
		dir = ps.pair.DiskPath(home)
	}
	failures := []error{planjson.ErrBinary}
	for _, name := range ps.engineNames(engine.Either) {
		program, err := planjson.FindEngine(name)
		if err != nil {
			failures = append(failures, err)
			continue
		}
		text, err := program.Show(ctx, dir, file)
		if err == nil {
			return evidence.ReadPlan(text, ps.depth())
		}
		failures = append(failures, err)
	}
	return nil, errors.Join(failures...)
}

// choosePlanRuns picks the deployments whose state the engine is sure to reach.
func (ps *Set) choosePlanRuns() (findings []report.Finding) {
	byHome := map[string][]*scenario.Scenario{}
	var roots []*scenario.Scenario
	for _, s := range ps.set.Scenarios {
		if s.Judged && !s.Library && s.New != nil {
			roots, byHome[s.New.Home] = append(roots, s), append(byHome[s.New.Home], s)
		}
	}
	for _, s := range roots {
		if ps.planned[s] != nil {
			continue
		}
		if workspace, obstacle := ps.workspaceOf(s, byHome[s.New.Home]); obstacle == "" {
			ps.planned[s] = &planned{run: &planRun{workspace: workspace}}
		} else {
			findings = append(findings, report.Finding{
				Rule: report.NotPlanned, Deployments: []string{s.Name}, Message: s.Name + " was not planned: " + obstacle + ".",
				Help: "Make its plan yourself, and give it with --plan.",
			})
		}
	}
	return findings
}

// workspaceOf returns the workspace in which to plan one of a folder's
// deployments, or why it cannot be planned. Environments that differ only in
// their var files have their states wherever the user's scripts say.
func (ps *Set) workspaceOf(s *scenario.Scenario, siblings []*scenario.Scenario) (workspace, obstacle string) {
	name := func(s *scenario.Scenario) string {
		root, _ := s.New.Root(ps.set.New) // building the graph reports what is wrong
		return root.Workspace
	}
	chosen, workspace := os.Getenv("TF_WORKSPACE"), name(s)
	switch {
	case s.New.Home != s.New.Module || len(s.New.UnitFiles) > 0:
		return "", "it is a Terragrunt unit"
	case len(siblings) == 1 && (chosen != "" || workspace == "default"):
		return "", ""
	case len(siblings) == 1:
		return workspace, ""
	case workspace == "" || slices.ContainsFunc(siblings, func(other *scenario.Scenario) bool { return other != s && name(other) == workspace }):
		return "", "its folder has several environments, and --var-file does not pick the one that is initialised"
	case chosen != "" && chosen != workspace:
		return "", "TF_WORKSPACE names another workspace"
	}
	return workspace, ""
}

// runPlans has the engine plan the tree as the draft holds it. A first plan for
// a patch may fail, since the patch may be what mends the tree.
func (ps *Set) runPlans(ctx context.Context, patch *draft.Draft, first bool) error {
	for _, s := range ps.set.Scenarios {
		p := ps.planned[s]
		if p == nil || p.run == nil || p.plan != nil && p.run.of == patch.Tree() {
			continue
		}
		plan, err := ps.runPlan(ctx, patch, s, p.run.workspace)
		switch {
		case first && errors.As(err, new(*planjson.PlanError)):
			continue
		case err != nil && p.plan != nil && ctx.Err() == nil:
			return fmt.Errorf("%s does not plan with the patch, so none is offered: %w", s.Name, err)
		case err != nil:
			return fmt.Errorf("planning %s: %w", s.Name, err)
		}
		if p.plan != nil {
			if lost, found := plan.DestroysBeyond(p.plan); found {
				return fmt.Errorf("the patch would make the plan of %s destroy %s, so none is offered", s.Name, lost)
			}
		}
		p.run.of = patch.Tree()
		*p = planned{plan: plan, run: p.run}
	}
	return nil
}

func (ps *Set) runPlan(ctx context.Context, patch *draft.Draft, s *scenario.Scenario, workspace string) (*evidence.Plan, error) {
	program, err := planjson.FindEngine(ps.engineNames(s.After.Root.Target.Kind)...)
	if err != nil {
		return nil, err
	}
	// The copy must hold the modules that lie beside the top, as "../modules" does outside git.
	top := "."
	for dir := range ps.set.Editable() {
		for strings.HasPrefix(dir+"/", path.Join(top, "..")+"/") {
			top = path.Join(top, "..")
		}
	}
	run := planjson.Run{
		Top: ps.pair.DiskPath(top), Files: map[string][]byte{}, Workspace: workspace,
		Progress: func(line string) { ps.options.Progress("%s: %s", s.Name, line) },
	}
	inCopy := func(name string) string {
		relative, _ := filepath.Rel(run.Top, ps.pair.DiskPath(name)) // both are absolute
		return filepath.ToSlash(relative)
	}
	changes, err := patch.Changes()
	if err != nil {
		return nil, err
	}
	for _, change := range changes {
		run.Files[inCopy(change.Name)] = change.After
	}
	run.Dir, run.Values = inCopy(s.New.Home), inputsOf(s.After.Root)
	text, err := program.Plan(ctx, run)
	if err != nil {
		return nil, err
	}
	return evidence.ReadPlan(text, ps.depth())
}

// inputsOf returns the values that var files, flags and settings give to a root.
func inputsOf(root graph.Root) map[string]cty.Value {
	values := map[string]cty.Value{}
	for name, input := range root.Inputs {
		if input.Known() {
			values[name], _ = input.Value().UnmarkDeep()
		}
	}
	return values
}
