package planset

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/planjson"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/report"
)

// Read gives each scenario its plan and state, before the graphs are built. It
// adds a scenario for each plan that is of no known one, and with no old tree
// drops those that have no plan. The findings say what could not be used.
func (ps *Set) Read(ctx context.Context, set *scenario.Set) ([]report.Finding, error) {
	ps.scenarios = set
	all := slices.Concat(ps.options.Plans, ps.options.States)
	if len(slices.DeleteFunc(all, func(given File) bool { return given.Name != "-" })) > 1 {
		return nil, errors.New("only one plan or state can come from standard input")
	}
	a := newAssigner(ps)
	for _, given := range ps.options.Plans {
		plan, err := ps.readPlan(ctx, given)
		if err == nil {
			err = a.assignPlan(given, plan)
		}
		if err != nil {
			return nil, fmt.Errorf("--plan %s: %w", given.Name, err)
		}
	}
	for _, given := range ps.options.States {
		state, err := ps.readState(given)
		if err == nil {
			err = a.assignState(given, state)
		}
		if err != nil {
			return nil, fmt.Errorf("--state %s: %w", given.Name, err)
		}
	}
	set.Scenarios = append(set.Scenarios, a.further...)
	if ps.options.RunPlan {
		a.findings = append(a.findings, ps.choosePlanRuns()...)
	}
	if ps.StandsAlone() {
		return a.findings, ps.keepPlanned()
	}
	return a.findings, nil
}

// keepPlanned leaves only what a plan can decide, since there is no old tree.
func (ps *Set) keepPlanned() error {
	if len(ps.planned) == 0 {
		return errors.New("there is no old tree, and no root that --run-plan can plan; run it in a root, and pick one environment with --var-file")
	}
	ps.scenarios.Scenarios = slices.DeleteFunc(ps.scenarios.Scenarios, func(s *scenario.Scenario) bool { return ps.planned[s] == nil })
	for _, s := range ps.scenarios.Scenarios {
		s.Old = nil
	}
	return nil
}

func (ps *Set) depth() evidence.Depth {
	switch {
	case ps.command == report.Patch:
		return evidence.Matching
	case ps.noConfiguration:
		return evidence.Alone
	}
	return evidence.Verdict
}

func (ps *Set) open(file string) (io.ReadCloser, error) {
	if file != "-" {
		return os.Open(file)
	}
	if ps.options.Stdin == nil {
		return nil, errors.New("there is no standard input")
	}
	return io.NopCloser(ps.options.Stdin), nil
}

func (ps *Set) readPlan(ctx context.Context, given File) (*evidence.Plan, error) {
	ps.options.Progress("reading %s", given.Name)
	file, err := ps.open(given.Name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	plan, err := evidence.ReadPlan(file, ps.depth())
	if errors.Is(err, planjson.ErrBinary) && given.Name != "-" {
		return ps.showPlan(ctx, ps.rootName(given.Root), given.Name)
	}
	return plan, err
}

func (ps *Set) readState(given File) (evidence.State, error) {
	file, err := ps.open(given.Name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return evidence.ReadState(file)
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
