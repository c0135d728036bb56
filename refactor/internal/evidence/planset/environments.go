package planset

import (
	"fmt"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/deploy"
	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/evidence/fit"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
)

// withInputs returns the environments whose var files give what the plan was made with.
func (a *assigner) withInputs(environments []*scenario.Scenario, plan *evidence.Plan) []*scenario.Scenario {
	given := map[*scenario.Scenario]bool{}
	agreeing := filter(environments, func(s *scenario.Scenario) bool {
		root, diags := s.New.Root(a.scenarios.New)
		given[s] = len(root.Inputs) > 0
		return !diags.HasErrors() && fit.HasInputs(plan, root.Inputs)
	})
	return prefer(agreeing, func(s *scenario.Scenario) bool { return given[s] })
}

// fitting returns the one of several environments that has the objects of a plan or state, or else all that may.
func (a *assigner) fitting(environments []*scenario.Scenario, sideOf side, held fit.Objects) []*scenario.Scenario {
	environments = prefer(environments, isJudged)
	if len(environments) < 2 {
		return environments
	}
	graphs := a.graphsOf(environments, sideOf)
	if graphs == nil {
		return environments
	}
	i, found := held.Best(graphs)
	if !found {
		return environments
	}
	inWorkspaces := slices.ContainsFunc(graphs, func(g *graph.Graph) bool { return g.Root.Workspace != graphs[i].Root.Workspace })
	if inWorkspaces && a.fitsUnnamedWorkspace(held, graphs[i]) {
		a.anyWorkspace[environments[i]] = true
	}
	return environments[i : i+1]
}

// checkName refuses a file that is given for one environment of a folder, and
// has the objects of another wherever those differ.
func (a *assigner) checkName(named *scenario.Scenario, sideOf side, held fit.Objects) error {
	siblings := filter(a.scenarios.Scenarios, func(s *scenario.Scenario) bool {
		return !s.Called && sideOf(s) != nil && sideOf(s).Home == sideOf(named).Home
	})
	if len(siblings) < 2 {
		return nil
	}
	graphs := a.graphsOf(siblings, sideOf)
	if graphs == nil {
		return nil
	}
	if i, found := held.Best(graphs); found && siblings[i] != named {
		return fmt.Errorf("it is given for %s, but its objects are those of %s", named.Name, siblings[i].Name)
	}
	return nil
}

// fitsUnnamedWorkspace reports whether the objects that fit the default workspace
// would fit one that the code does not name just as well, as those of dev do
// where the code asks only whether it is in prod.
func (a *assigner) fitsUnnamedWorkspace(held fit.Objects, g *graph.Graph) bool {
	root := g.Root
	if root.Workspace != "default" {
		return false
	}
	root.Workspace = "unnamed"
	unnamed, _ := graph.Build(a.scenarios.Env, root)
	if unnamed == nil || len(unnamed.Problems) > len(g.Problems) {
		return false
	}
	best, found := held.Best([]*graph.Graph{g, unnamed})
	return !found || best != 0
}

// graphsOf returns nil unless every environment can be loaded.
func (a *assigner) graphsOf(environments []*scenario.Scenario, sideOf side) []*graph.Graph {
	graphs := make([]*graph.Graph, len(environments))
	for i, s := range environments {
		graphs[i] = a.graphOf(s, sideOf(s))
		if graphs[i] == nil {
			return nil
		}
	}
	return graphs
}

// graphOf evaluates a side without its remote modules. It returns nil for one that cannot be loaded.
func (a *assigner) graphOf(s *scenario.Scenario, side *deploy.Side) *graph.Graph {
	if a.graphs[side] == nil {
		tree := a.scenarios.New
		if side == s.Old {
			tree = a.scenarios.Old
		}
		if root, diags := side.Root(tree); !diags.HasErrors() {
			root.Locate = nil
			a.graphs[side], _ = graph.Build(a.scenarios.Env, root) // building the scenarios reports what is wrong
		}
	}
	return a.graphs[side]
}
