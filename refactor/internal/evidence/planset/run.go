package planset

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/planjson"
	"github.com/tfshift/tfshift/refactor/internal/draft"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/term"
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

// runPlans has the engine plan the tree as the draft holds it. A first plan for
// a patch may fail, since the patch may be what mends the tree.
func (ps *Set) runPlans(ctx context.Context, patch *draft.Draft, first bool) error {
	for _, s := range ps.scenarios.Scenarios {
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
	for dir := range ps.scenarios.Editable() {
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
	run.Dir = inCopy(s.New.Home)
	// Automatic var files are left to the engine, or else they would win over a -var in TF_CLI_ARGS.
	run.Values = inputValues(s.New.Explicit(patch.Tree()))
	text, err := program.Plan(ctx, run)
	if err != nil {
		return nil, err
	}
	return evidence.ReadPlan(text, ps.depth())
}

func inputValues(inputs map[string]*term.Term) map[string]cty.Value {
	values := map[string]cty.Value{}
	for name, input := range inputs {
		if input.Known() {
			values[name], _ = input.Value().UnmarkDeep()
		}
	}
	return values
}
