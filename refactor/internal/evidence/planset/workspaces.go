package planset

import (
	"os"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/report"
)

// choosePlanRuns picks the deployments whose state the engine is sure to reach.
func (ps *Set) choosePlanRuns() (findings []report.Finding) {
	byHome := map[string][]*scenario.Scenario{}
	var roots []*scenario.Scenario
	for _, s := range ps.scenarios.Scenarios {
		if s.Judged && !s.Library && s.New != nil {
			roots = append(roots, s)
			byHome[s.New.Home] = append(byHome[s.New.Home], s)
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
		root, _ := s.New.Root(ps.scenarios.New) // building the graph reports what is wrong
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
