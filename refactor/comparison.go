package refactor

import (
	"context"
	"fmt"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/deploy"
	"github.com/tfshift/tfshift/refactor/internal/draft"
	"github.com/tfshift/tfshift/refactor/internal/evidence/planset"
	"github.com/tfshift/tfshift/refactor/internal/gate"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/provider"
	"github.com/tfshift/tfshift/refactor/internal/remote"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/internal/settings"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/report"
)

// comparison is one run of the pipeline: trees, deployments, graphs, proposals, proof.
type comparison struct {
	options  Options
	pair     *source.Pair
	env      *graph.Environment
	settings *settings.File
	policy   *gate.Policy
	// draft is the new tree with the patch so far.
	draft   *draft.Draft
	set     *scenario.Set
	plans   *planset.Set
	modules *remote.Opener
	// result gathers what each stage has to say, with names in the tree as its file names.
	result *report.Result
}

// open opens the two trees that options name.
func open(ctx context.Context, options Options) (*comparison, error) {
	pair, err := openTrees(ctx, options)
	if err != nil {
		return nil, err
	}
	return newComparison(options, pair, draft.New(pair.New))
}

// newComparison starts a run whose new tree is what patch holds.
func newComparison(options Options, pair *source.Pair, patch *draft.Draft) (*comparison, error) {
	c := &comparison{options: options, pair: pair, draft: patch, env: &graph.Environment{Loader: config.NewLoader()}}
	var err error
	if c.env.Changed, err = pair.Changed(); err != nil {
		return nil, err
	}
	file, diags := settings.Load(c.env.Loader, pair.New, pair.Scope)
	if diags.HasErrors() {
		return nil, c.located(diags)
	}
	if c.env.Providers, diags = provider.Builtin().Extend(file.Table); diags.HasErrors() {
		return nil, c.located(diags)
	}
	c.settings = file
	c.policy, err = gate.New(options.Allow, file.Waivers)
	return c, err
}

func (c *comparison) progress(format string, args ...any) {
	if c.options.Progress != nil {
		c.options.Progress(fmt.Sprintf(format, args...))
	}
}

// evaluate finds the deployments that the change can affect, and builds their graphs.
func (c *comparison) evaluate(ctx context.Context, command report.Command) error {
	c.progress("finding deployments")
	c.env.Stop = ctx.Done()
	discovery, err := c.discovery()
	if err != nil {
		return err
	}
	c.plans = c.newPlans(command)
	survey, err := c.plans.Survey(ctx, c.env, discovery)
	if err != nil {
		return c.located(err)
	}
	c.result = &report.Result{
		Command: command, Compared: c.pair.Compared, Unaffected: survey.Unaffected,
		Findings: survey.Findings, Assumptions: survey.Assumptions,
	}
	c.set = &scenario.Set{Env: c.env, Old: c.pair.Old, New: c.draft.Tree()}
	for _, deployment := range survey.Deployments {
		c.set.Scenarios = append(c.set.Scenarios, &scenario.Scenario{Deployment: deployment})
	}
	if err := c.readEvidence(ctx); err != nil {
		return c.located(err)
	}
	c.progress("evaluating")
	return c.located(c.buildGraphs(ctx))
}

func (c *comparison) discovery() (deploy.Options, error) {
	options := deploy.Options{Settings: c.settings, Engine: settings.EngineNamed(c.options.Engine)}
	for _, v := range c.options.Vars {
		options.Vars = append(options.Vars, deploy.Var(v))
	}
	if c.options.Engine != "" && c.options.Engine != options.Engine.String() {
		return options, fmt.Errorf("the engine is terraform or tofu, not %q", c.options.Engine)
	}
	return options, c.locateModules(&options)
}
