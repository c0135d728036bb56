// Package scenario evaluates each deployment on both sides of a change.
//
// The old graphs are built once. The new ones are built again, in parallel,
// whenever the patch changes something that they were read from.
package scenario

import (
	"context"
	"errors"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/deploy"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/parallel"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Scenario is one deployment, evaluated before and after the change.
type Scenario struct {
	*deploy.Deployment
	// Before or After is nil where the deployment has no such side.
	Before, After *graph.Graph
	// Observed gives the graphs what a plan or state shows. It may be nil.
	Observed func(isNew bool, root *graph.Root)

	// open says that no variable is taken to have its default.
	open bool
	// standsAlone says that no judged deployment answers for this called library.
	standsAlone bool
}

// Set is the scenarios of one comparison.
type Set struct {
	Env *graph.Environment
	// Old is the old tree, and New the new one as it has been patched so far.
	Old, New  source.Tree
	Scenarios []*Scenario
}

// Build evaluates both sides of every scenario. One that is not judged and
// cannot be loaded is dropped.
func (s *Set) Build(ctx context.Context) error {
	broken := make([]bool, len(s.Scenarios))
	err := parallel.Each(ctx, s.Scenarios, func(i int, scenario *Scenario) error {
		err := s.build(ctx, scenario)
		if err == nil && scenario.failsWithDefaults() {
			scenario.open = true
			err = s.build(ctx, scenario)
		}
		broken[i] = err != nil && !scenario.Judged && errors.As(err, new(hcl.Diagnostics))
		if broken[i] {
			return nil
		}
		return err
	})
	var kept []*Scenario
	for i, scenario := range s.Scenarios {
		if !broken[i] {
			kept = append(kept, scenario)
		}
	}
	s.Scenarios = kept
	if err == nil {
		s.markStandingAlone()
	}
	return err
}

// failsWithDefaults reports whether the old tree cannot be planned with the
// defaults that it took, which shows that it is given other values.
func (s *Scenario) failsWithDefaults() bool {
	return s.Before != nil && len(s.Before.Defaults) > 0 && slices.ContainsFunc(s.Before.Problems, func(p graph.Problem) bool { return p.Certain })
}

func (s *Set) build(ctx context.Context, scenario *Scenario) error {
	err := parallel.Each(ctx, []bool{true, false}, func(_ int, isNew bool) (err error) {
		if isNew {
			scenario.After, err = s.Evaluate(scenario, s.New, nil)
		} else {
			scenario.Before, err = s.evaluateOld(scenario)
		}
		return err
	})
	if err != nil || scenario.After == nil {
		return err
	}
	return s.newlyMissing(scenario)
}

// newlyMissing returns an error for each module that is not there, unless the
// old tree did without the same folder and the change leaves that alone.
func (s *Set) newlyMissing(scenario *Scenario) error {
	var diags hcl.Diagnostics
	for _, missing := range scenario.After.Missing {
		same := func(before graph.Missing) bool { return before.Folder == missing.Folder }
		if _, changed := slices.BinarySearch(s.Env.Changed, missing.Folder); changed || scenario.Before == nil || !slices.ContainsFunc(scenario.Before.Missing, same) {
			diags = append(diags, missing.Error)
		}
	}
	if diags.HasErrors() {
		return diags
	}
	return nil
}

func (s *Set) evaluateOld(scenario *Scenario) (*graph.Graph, error) {
	if scenario.Old == nil {
		return nil, nil
	}
	root, diags := scenario.Old.Root(s.Old)
	if diags.HasErrors() {
		return nil, deploy.InOldTree(diags)
	}
	if scenario.open {
		root.Open = func(string) bool { return true }
	}
	if scenario.Observed != nil {
		scenario.Observed(false, &root)
	}
	g, diags := graph.Build(s.Env, root)
	if diags.HasErrors() {
		return nil, deploy.InOldTree(diags)
	}
	return g, nil
}

// Evaluate builds the new side of a scenario from any patched tree, and leaves
// the scenario as it is. inputs, unless nil, replace the values of variables.
func (s *Set) Evaluate(scenario *Scenario, tree source.Tree, inputs map[string]*term.Term) (*graph.Graph, error) {
	if scenario.New == nil {
		return nil, nil
	}
	root, diags := scenario.New.Root(tree)
	if diags.HasErrors() {
		return nil, diags
	}
	if inputs != nil {
		root.Inputs = inputs
	}
	if scenario.open || root.Open != nil {
		root.Open = s.openAsBefore(scenario, root.Open)
	}
	if scenario.Observed != nil {
		scenario.Observed(true, &root)
	}
	g, diags := graph.Build(s.Env, root)
	if diags.HasErrors() {
		return nil, diags
	}
	return g, nil
}

// openAsBefore closes the variables that the change adds: nothing outside the
// tree can be setting those yet.
func (s *Set) openAsBefore(scenario *Scenario, open func(string) bool) func(string) bool {
	isOpen := func(name string) bool { return scenario.open || open(name) }
	if scenario.Old == nil {
		return isOpen
	}
	root, diags := scenario.Old.Root(s.Old)
	if diags.HasErrors() {
		return isOpen
	}
	before, diags := s.Env.Loader.Load(root.Tree, root.Dir, root.Target.Kind)
	return func(name string) bool { return isOpen(name) && (diags.HasErrors() || before.Variables[name] != nil) }
}

// Generic returns the scenario for any inputs of a deployment's top module.
func (s *Set) Generic(ctx context.Context, scenario *Scenario) (*Scenario, error) {
	if scenario.Library {
		return scenario, nil
	}
	deployment := *scenario.Deployment
	deployment.Old, deployment.New = withoutInputs(scenario.Old), withoutInputs(scenario.New)
	generic := &Scenario{Deployment: &deployment, open: true}
	return generic, s.build(ctx, generic)
}

func withoutInputs(side *deploy.Side) *deploy.Side {
	if side == nil {
		return nil
	}
	generic := *side
	generic.Root = func(tree source.Tree) (graph.Root, hcl.Diagnostics) {
		root, diags := side.Root(tree)
		root.Inputs, root.Workspace = nil, ""
		return root, diags
	}
	return &generic
}

// Rebuild makes tree the new tree, and evaluates every new side again.
func (s *Set) Rebuild(ctx context.Context, tree source.Tree) error {
	s.New = tree
	return parallel.Each(ctx, s.Scenarios, func(_ int, scenario *Scenario) (err error) {
		scenario.After, err = s.Evaluate(scenario, tree, nil)
		return err
	})
}

// Reload is [Set.Rebuild] for a tree that differs only in moved, import and
// removed blocks, which leave the instances as they are.
func (s *Set) Reload(ctx context.Context, tree source.Tree) error {
	s.New = tree
	return parallel.Each(ctx, s.Scenarios, func(_ int, scenario *Scenario) error {
		if scenario.After == nil {
			return nil
		}
		root, diags := scenario.New.Root(tree)
		if !diags.HasErrors() {
			scenario.After, diags = scenario.After.Reloaded(s.Env, root.Tree)
		}
		if diags.HasErrors() {
			return diags
		}
		return nil
	})
}

// Editable returns the folders that the patch may change: those of the judged
// deployments, and of the local modules that they reach.
func (s *Set) Editable() map[string]bool {
	folders := map[string]bool{}
	for _, scenario := range s.Scenarios {
		if !scenario.Judged || scenario.After == nil {
			continue
		}
		folders[scenario.New.Home] = true
		for _, name := range slices.Concat(scenario.New.VarFiles, scenario.New.UnitFiles) {
			folders[path.Dir(name)] = true
		}
		for _, module := range scenario.After.Sources {
			if !module.Remote && scenario.New.Module != "" {
				folders[module.Config.Dir] = true
			}
		}
	}
	return folders
}
