package planset

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/deploy"
	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/evidence/fit"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/report"
)

// assigner works out which deployment each plan and state is of. Neither names
// its workspace, and pipelines often know a root only by its folder.
type assigner struct {
	*Set
	// plans and stateFiles hold the file that each deployment has been given.
	plans, stateFiles map[*scenario.Scenario]string
	graphs            map[*deploy.Side]*graph.Graph
	// further are the deployments that only a plan shows.
	further  []*scenario.Scenario
	findings []report.Finding
}

func newAssigner(ps *Set) *assigner {
	return &assigner{Set: ps, plans: map[*scenario.Scenario]string{}, stateFiles: map[*scenario.Scenario]string{}, graphs: map[*deploy.Side]*graph.Graph{}}
}

// A side picks the side of a deployment that a file is of: a plan is of the new one, and a state of the old.
type side func(*scenario.Scenario) *deploy.Side

func newSide(s *scenario.Scenario) *deploy.Side { return s.New }
func oldSide(s *scenario.Scenario) *deploy.Side { return cmp.Or(s.Old, s.New) }

func (a *assigner) assignPlan(given File, plan *evidence.Plan) error {
	if a.noConfiguration {
		return a.assignBare(given, plan)
	}
	named, err := a.named(given.Root, newSide)
	if err == nil {
		named, err = oneFolder(named, newSide)
	}
	if err != nil {
		return err
	}
	found := named
	if len(named) > 1 {
		found = a.fitting(a.withInputs(named, plan), newSide, fit.OfPlan(plan))
	} else if len(a.withInputs(named, plan)) == 0 {
		if err := a.checkName(named[0], newSide, fit.OfPlan(plan)); err != nil {
			return err
		}
	}
	s := named[0]
	switch {
	case len(found) == 1 && a.planned[found[0]] == nil:
		s = found[0]
	case len(found) == 1 && a.plans[found[0]] == given.Name:
		return fmt.Errorf("%s has a plan already", found[0].Name)
	default:
		s = s.Sibling(a.furtherName(s.New.Home))
		a.further = append(a.further, s)
		a.note("--plan %s is judged on its own, as %s, since nothing shows which of the deployments without a plan it is of (known: %s).", filepath.Base(given.Name), s.Name, namesOf(named))
	}
	s.Library, s.Called, s.Judged = false, false, true
	a.planned[s], a.plans[s] = &planned{plan: plan}, given.Name
	return nil
}

// furtherName names a deployment by its folder and by its plan's place among the flags.
func (a *assigner) furtherName(home string) string {
	return fmt.Sprintf("%s:#%d", home, len(a.plans)+1)
}

func (a *assigner) assignBare(given File, plan *evidence.Plan) error {
	if given.Root != "" && !filepath.IsLocal(given.Root) {
		return fmt.Errorf("%s holds no configuration", given.Root)
	}
	name := path.Join(a.pair.Scope, filepath.ToSlash(given.Root))
	if slices.ContainsFunc(a.bare, func(s *scenario.Scenario) bool { return s.Name == name }) {
		return fmt.Errorf("%s has a plan already; several plans of one root need its configuration", name)
	}
	s := &scenario.Scenario{Deployment: &deploy.Deployment{Name: name, Judged: true}}
	a.bare, a.planned[s] = append(a.bare, s), &planned{plan: plan}
	return nil
}

// assignState uses neither of two states that fit one deployment: it then
// stands for several, and an import ID from one would be wrong in the other.
func (a *assigner) assignState(given File, state evidence.State) error {
	named, err := a.named(given.Root, oldSide)
	if err == nil {
		named, err = oneFolder(prefer(named, func(s *scenario.Scenario) bool { return s.Old != nil }), oldSide)
	}
	if err != nil {
		return err
	}
	objects := fit.OfState(state)
	if len(named) == 1 {
		if err := a.checkName(named[0], oldSide, objects); err != nil {
			return err
		}
	}
	found := a.fitting(named, oldSide, objects)
	if len(found) != 1 {
		a.note("--state %s is not used, since nothing shows which of %s it is of.", filepath.Base(given.Name), namesOf(named))
		return nil
	}
	switch s := found[0]; a.stateFiles[s] {
	case "":
		a.states[s], a.stateFiles[s] = state, given.Name
	case given.Name:
		return fmt.Errorf("%s has a state already", s.Name)
	default:
		delete(a.states, s)
		a.note("--state %s and %s are not used, since both fit %s.", filepath.Base(a.stateFiles[s]), filepath.Base(given.Name), s.Name)
	}
	return nil
}

func (a *assigner) note(format string, args ...any) {
	a.findings = append(a.findings, report.Finding{
		Rule: report.UnknownEnvironment, Message: fmt.Sprintf(format, args...),
		Help: "Name its environment, as ROOT:ENVIRONMENT=FILE. Declare in .tfshift.hcl those that the tree does not show.",
	})
}

// named returns the deployments that have a side and go by a ROOT, the deployed ones if there are any.
func (a *assigner) named(root string, sideOf side) ([]*scenario.Scenario, error) {
	name := a.rootName(root)
	found := filter(a.scenarios.Scenarios, func(s *scenario.Scenario) bool {
		own := sideOf(s)
		return own != nil && slices.Contains([]string{"", s.Name, s.Environment, own.Home, own.Home + ":" + s.Environment}, name)
	})
	if len(found) == 0 {
		return nil, fmt.Errorf("there is no root or environment named %q", cmp.Or(name, "."))
	}
	found = prefer(found, func(s *scenario.Scenario) bool { return !s.Called })
	return prefer(found, func(s *scenario.Scenario) bool { return !s.Library }), nil
}

// oneFolder returns those of the deployments that are of the only folder that can be meant.
func oneFolder(named []*scenario.Scenario, sideOf side) ([]*scenario.Scenario, error) {
	for _, found := range [][]*scenario.Scenario{named, prefer(named, isJudged)} {
		if !slices.ContainsFunc(found, func(s *scenario.Scenario) bool { return sideOf(s).Home != sideOf(found[0]).Home }) {
			return found, nil
		}
	}
	return nil, fmt.Errorf("it could be of %d deployments (%s); name one, as ROOT=FILE", len(named), namesOf(named))
}

func isJudged(s *scenario.Scenario) bool { return s.Judged }

func filter(scenarios []*scenario.Scenario, wanted func(*scenario.Scenario) bool) []*scenario.Scenario {
	return slices.DeleteFunc(slices.Clone(scenarios), func(s *scenario.Scenario) bool { return !wanted(s) })
}

// prefer is filter, unless that would leave none.
func prefer(scenarios []*scenario.Scenario, wanted func(*scenario.Scenario) bool) []*scenario.Scenario {
	if found := filter(scenarios, wanted); len(found) > 0 {
		return found
	}
	return scenarios
}

func namesOf(scenarios []*scenario.Scenario) string {
	const shown = 5
	var names []string
	for _, s := range scenarios[:min(len(scenarios), shown)] {
		names = append(names, s.Name)
	}
	return strings.Join(names, ", ")
}
