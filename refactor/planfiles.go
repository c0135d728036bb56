package refactor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/planjson"
	"github.com/tfshift/tfshift/refactor/internal/deploy"
	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/report"
)

// standsAlone reports whether there is no old tree, so that only plans can decide.
func (c *comparison) standsAlone() bool {
	return c.pair.Compared == "" && (len(c.options.Plans) > 0 || c.options.RunPlan)
}

func isConfiguration(name string) bool {
	extension := path.Ext(strings.TrimSuffix(name, ".json"))
	return extension == ".tf" || extension == ".tofu" || path.Base(name) == "terragrunt.hcl"
}

// survey finds the deployments. Plans that come with no configuration need none.
func (c *comparison) survey(ctx context.Context, options deploy.Options) (*deploy.Survey, error) {
	if c.standsAlone() && !c.options.RunPlan {
		files, err := c.pair.NewFiles()
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(files, func(name string) bool { return c.inScope(name) && isConfiguration(name) }) {
			c.plans.noConfiguration = true
			return &deploy.Survey{}, nil
		}
	}
	return deploy.Discover(ctx, c.pair, c.env, options)
}

func (c *comparison) inScope(name string) bool {
	return c.pair.Scope == "." || strings.HasPrefix(name+"/", c.pair.Scope+"/")
}

// treeName returns the name in the trees of a folder on disk, which may have been deleted.
func (c *comparison) treeName(dir string) (string, bool) {
	if !filepath.IsAbs(dir) {
		here, _ := os.Getwd() // without it, no relative name is found
		here, _ = filepath.EvalSymlinks(here)
		dir = filepath.Join(here, dir)
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	relative, err := filepath.Rel(c.pair.Top, dir)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

func (c *comparison) holdsModule(dir string) bool {
	entries, _ := c.pair.New.ReadDir(dir)
	before, _ := c.pair.Old.ReadDir(dir)
	for _, entry := range slices.Concat(entries, before) {
		if !entry.IsDir && isConfiguration(entry.Name) {
			return true
		}
	}
	return false
}

// rootName returns the ROOT of a plan or state as a deployment's name, folder
// or environment. A folder counts from the current one, or else from the top.
// With none given it is the current folder or DIR, or "" if neither holds a module.
func (c *comparison) rootName(given string) string {
	dir, environment := given, ""
	if i := strings.LastIndex(given, ":"); i >= len(filepath.VolumeName(given)) {
		dir, environment = given[:i], given[i:]
	}
	if name, inside := c.treeName(cmp.Or(dir, ".")); inside && c.holdsModule(name) && (dir != "" || c.inScope(name)) {
		return name + environment
	}
	if dir == "" && c.holdsModule(c.pair.Scope) {
		return c.pair.Scope + environment
	}
	if dir == "" {
		return strings.TrimPrefix(environment, ":")
	}
	return path.Clean(filepath.ToSlash(dir)) + environment
}

// declareEvidence tells discovery of the roots that plans and states name.
func (c *comparison) declareEvidence(options *deploy.Options) {
	for _, given := range slices.Concat(c.options.Plans, c.options.States) {
		if name := c.rootName(given.Root); name != "" {
			options.Roots = append(options.Roots, name)
		} else {
			options.All = true
		}
	}
	if name := c.rootName(""); c.options.RunPlan && name != "" && name == c.pair.Scope {
		options.Roots = append(options.Roots, name)
	}
	options.All = options.All || c.options.RunPlan && c.standsAlone()
}

// readEvidence gives each scenario its plan and state, before the graphs are built.
func (c *comparison) readEvidence(ctx context.Context) error {
	c.plans.planned, c.plans.states = map[*scenario.Scenario]*planned{}, map[*scenario.Scenario]evidence.State{}
	all := slices.Concat(c.options.Plans, c.options.States)
	if len(slices.DeleteFunc(all, func(given Evidence) bool { return given.File != "-" })) > 1 {
		return errors.New("only one plan or state can come from standard input")
	}
	for _, given := range c.options.Plans {
		if err := c.readPlan(ctx, given); err != nil {
			return fmt.Errorf("--plan %s: %w", given.File, err)
		}
	}
	for _, given := range c.options.States {
		if err := c.readState(given); err != nil {
			return fmt.Errorf("--state %s: %w", given.File, err)
		}
	}
	if c.options.RunPlan {
		c.choosePlanRuns()
	}
	if !c.standsAlone() {
		return nil
	}
	if len(c.plans.planned) == 0 {
		return errors.New("there is no old tree, and no root that --run-plan can plan; run it in a root, and pick one environment with --var-file")
	}
	c.set.Scenarios = slices.DeleteFunc(c.set.Scenarios, func(s *scenario.Scenario) bool { return c.plans.planned[s] == nil })
	for _, s := range c.set.Scenarios {
		s.Old = nil
	}
	c.result.Unaffected = 0
	return nil
}

func (c *comparison) depth() evidence.Depth {
	switch {
	case c.result.Command == report.Patch:
		return evidence.Matching
	case c.plans.noConfiguration:
		return evidence.Alone
	}
	return evidence.Verdict
}

func (c *comparison) openEvidence(file string) (io.ReadCloser, error) {
	if file != "-" {
		return os.Open(file)
	}
	if c.options.Stdin == nil {
		return nil, errors.New("there is no standard input")
	}
	return io.NopCloser(c.options.Stdin), nil
}

func (c *comparison) readPlan(ctx context.Context, given Evidence) error {
	c.progress("reading %s", given.File)
	file, err := c.openEvidence(given.File)
	if err != nil {
		return err
	}
	defer file.Close()
	name := c.rootName(given.Root)
	plan, err := evidence.ReadPlan(file, c.depth())
	if errors.Is(err, planjson.ErrBinary) && given.File != "-" {
		plan, err = c.showPlan(ctx, name, given.File)
	}
	if err != nil {
		return err
	}
	var s *scenario.Scenario
	if c.plans.noConfiguration {
		s, err = c.bareScenario(given.Root)
	} else {
		s, err = c.scenarioFor(name, plan)
	}
	switch {
	case err != nil:
		return err
	case c.plans.planned[s] != nil:
		return fmt.Errorf("%s has a plan already", s.Name)
	}
	s.Library, s.Called, s.Judged, c.plans.planned[s] = false, false, true, &planned{plan: plan}
	return nil
}

func (c *comparison) bareScenario(root string) (*scenario.Scenario, error) {
	name := path.Join(c.pair.Scope, filepath.ToSlash(root))
	if root != "" && !filepath.IsLocal(root) {
		return nil, fmt.Errorf("%s holds no configuration", root)
	}
	for _, s := range c.plans.bare {
		if s.Name == name {
			return s, nil
		}
	}
	s := &scenario.Scenario{Deployment: &deploy.Deployment{Name: name}}
	c.plans.bare = append(c.plans.bare, s)
	return s, nil
}

func (c *comparison) readState(given Evidence) error {
	file, err := c.openEvidence(given.File)
	if err != nil {
		return err
	}
	defer file.Close()
	state, err := evidence.ReadState(file)
	if err != nil {
		return err
	}
	s, err := c.scenarioFor(c.rootName(given.Root), nil)
	if err == nil && c.plans.states[s] != nil {
		err = fmt.Errorf("%s has a state already", s.Name)
	}
	c.plans.states[s] = state
	return err
}

// scenarioFor returns the one deployment that a plan or, if that is nil, a state is of.
func (c *comparison) scenarioFor(name string, plan *evidence.Plan) (*scenario.Scenario, error) {
	found := slices.DeleteFunc(slices.Clone(c.set.Scenarios), func(s *scenario.Scenario) bool {
		side := s.Old
		if plan != nil || side == nil {
			side = s.New
		}
		return side == nil || name != "" && name != s.Name && name != s.Environment && name != side.Home && name != side.Home+":"+s.Environment
	})
	prefer := func(wanted func(*scenario.Scenario) bool) {
		if len(found) > 1 && slices.ContainsFunc(found, wanted) {
			found = slices.DeleteFunc(found, func(s *scenario.Scenario) bool { return !wanted(s) })
		}
	}
	prefer(func(s *scenario.Scenario) bool { return !s.Called })
	prefer(func(s *scenario.Scenario) bool { return !s.Library })
	prefer(func(s *scenario.Scenario) bool { return plan != nil || s.Old != nil })
	if plan != nil && len(found) > 0 && !slices.ContainsFunc(found, func(s *scenario.Scenario) bool { return s.New.Home != found[0].New.Home }) {
		prefer(func(s *scenario.Scenario) bool {
			root, diags := s.New.Root(c.set.New)
			return !diags.HasErrors() && len(root.Inputs) > 0 && plan.HasInputs(root.Inputs)
		})
	}
	prefer(func(s *scenario.Scenario) bool { return s.Judged })
	switch len(found) {
	case 0:
		return nil, fmt.Errorf("there is no root or environment named %q", cmp.Or(name, "."))
	case 1:
		return found[0], nil
	}
	const shown = 5
	var names []string
	for _, s := range found[:min(len(found), shown)] {
		names = append(names, s.Name)
	}
	return nil, fmt.Errorf("it could be of %d deployments (%s); name one, as ROOT=FILE", len(found), strings.Join(names, ", "))
}
