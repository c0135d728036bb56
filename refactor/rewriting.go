package refactor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/draft"
	"github.com/tfshift/tfshift/refactor/internal/gate"
	"github.com/tfshift/tfshift/refactor/internal/parallel"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/relocate"
	"github.com/tfshift/tfshift/refactor/internal/rewrite"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/report"
)

// rewriting is one run of [Rewrite]. It goes through the pipeline twice: to
// learn what reaches the module, and to judge the edits.
type rewriting struct {
	options Options
	working *source.Pair
	dir     string // of the module, in working
	loader  *config.Loader
}

func openRewriting(ctx context.Context, options Options) (*rewriting, error) {
	working, dir, err := source.OpenAround(ctx, options.Dir)
	return &rewriting{options, working, dir, config.NewLoader()}, err
}

func (r *rewriting) run(ctx context.Context, refactoring Refactoring) (*Proposal, error) {
	// This comparison of the tree with itself only names files for the user.
	idle := &comparison{pair: r.working}
	files := rewrite.NewFiles(r.loader, r.working.New)
	module, err := files.Module(r.dir)
	if err != nil {
		return nil, idle.located(err)
	}
	if len(module.Files) == 0 {
		return nil, fmt.Errorf("there is no module in %s\nRun this in the folder of the module to refactor", r.working.DiskPath(r.dir))
	}
	edit, err := refactoring.prepare(module)
	if err != nil {
		return nil, err
	}
	survey, err := r.compare(ctx, draft.New(r.working.New), []string{module.Files[0].Name})
	if err != nil {
		return nil, err
	}
	w, err := rewrite.Open(files, module, survey.set, r.working.NewFiles)
	if err != nil {
		return nil, idle.located(err)
	}
	edited, err := edit(ctx, w)
	if refusal, ok := errors.AsType[*rewrite.Refusal](err); ok {
		return survey.decline(ctx, refusal.Finding)
	}
	if err != nil {
		return nil, idle.located(err)
	}
	return r.prove(ctx, w, edited)
}

// compare evaluates every deployment that some files bear on, as it stands and as a draft has it.
func (r *rewriting) compare(ctx context.Context, patch *draft.Draft, changed []string) (*comparison, error) {
	pair := r.working.Edited(patch.Tree(), changed)
	pair.Scope = r.dir // where the settings are looked for, and whom --var is for
	c, err := newComparison(r.options, pair, patch)
	if err != nil {
		return nil, err
	}
	if len(r.options.Vars) == 0 {
		pair.Scope = "."
	}
	c.env.Loader = r.loader
	// Waivers were written for other changes, and must not hide what this one does.
	if c.policy, err = gate.New(r.options.Allow, nil); err != nil {
		return nil, err
	}
	if err := c.evaluate(ctx, report.Patch); err != nil {
		return nil, err
	}
	// A module that extract has made has no past, and is judged by way of its caller.
	c.set.Scenarios = slices.DeleteFunc(c.set.Scenarios, func(s *scenario.Scenario) bool { return s.Called && s.Before == nil })
	for _, s := range c.set.Scenarios {
		s.Judged = true
	}
	return c, nil
}

// prove returns the edits as a proposal, or one without them if they are not safe.
func (r *rewriting) prove(ctx context.Context, w *rewrite.Workspace, edited *rewrite.Rewrite) (*Proposal, error) {
	changes, err := edited.Draft.Changes()
	if err != nil {
		return nil, err
	}
	var changed []string
	for _, change := range changes {
		changed = append(changed, change.Name)
	}
	r.carryAssignments(edited.Renamed)
	c, err := r.compare(ctx, edited.Draft, changed)
	if err != nil {
		return nil, err
	}
	c.result.Blocks, c.result.Edits = edited.Blocks, edited.Edits
	if err := c.complete(ctx, w, edited); err != nil {
		return nil, c.located(err)
	}
	c.result.Findings = append(c.result.Findings, edited.Notes...)
	result, err := c.judge(ctx)
	if err != nil {
		return nil, err
	}
	result.Findings = slices.DeleteFunc(result.Findings, edited.Intends)
	if !slices.ContainsFunc(result.Findings, edited.SpoiledBy) {
		return c.proposal(result)
	}
	result.Blocks, result.Edits, result.Assumptions, result.Findings = nil, nil, nil, edited.Objections(result.Findings)
	return &Proposal{Result: result}, nil
}

// carryAssignments gives the value of each --var to the variable's new name too.
func (r *rewriting) carryAssignments(renamed map[refs.Name]refs.Name) {
	var vars []Var
	for _, v := range r.options.Vars {
		old, value, _ := strings.Cut(v.Assignment, "=")
		if name, ok := renamed[refs.Name{Kind: refs.Variable, Name: strings.TrimSpace(old)}]; ok {
			vars = append(vars, Var{Assignment: name.Name + "=" + value})
		}
		vars = append(vars, v)
	}
	r.options.Vars = vars
}

// complete gives the deployments what a rewrite knows of them, and places the moves that it could not.
func (c *comparison) complete(ctx context.Context, w *rewrite.Workspace, edited *rewrite.Rewrite) error {
	err := parallel.Each(ctx, c.set.Scenarios, func(_ int, s *scenario.Scenario) (err error) {
		if w.CarryInputs(edited, s) {
			s.After, err = c.set.Evaluate(s, c.set.New, nil)
		}
		return err
	})
	if err != nil || edited.Refine == nil {
		return err
	}
	placed, err := relocate.Propose(ctx, c.set, c.draft, relocate.Options{Refine: edited.Refine, Folder: c.folder})
	if err != nil {
		return err
	}
	c.result.Blocks, c.result.Findings = placed.Blocks, append(c.result.Findings, placed.Findings...)
	return c.reload(ctx)
}

// decline returns the result of a refactor that was not attempted, from a comparison of the tree with itself.
func (c *comparison) decline(ctx context.Context, reason report.Finding) (*Proposal, error) {
	if _, err := c.judge(ctx); err != nil {
		return nil, err
	}
	c.result.Findings, c.result.Assumptions = []report.Finding{reason}, nil
	return &Proposal{Result: c.finished()}, nil
}
