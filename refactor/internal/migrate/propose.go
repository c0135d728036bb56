package migrate

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/draft"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/migrate/infer"
	"github.com/tfshift/tfshift/refactor/internal/migrate/restate"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/report"
)

// Proposal is what was edited in a draft, and what was left to a person.
type Proposal struct {
	Edits    []report.Edit
	Findings []report.Finding
}

// round is one pass over the callers. Its edits do not depend on each other.
type round struct {
	*Upgrader
	draft    *draft.Draft
	pins     bool
	editable map[string]bool
	Proposal
	files map[string]*config.File
	edits map[string][]hclwrite.Edit // by file
	// touched holds the folders that it edits. A module that calls one is not inferred until that is done.
	touched  map[string]bool
	deferred bool
	// upgraded holds the callers that this round or an earlier one has edited.
	upgraded map[string]bool
	// read holds the references to outputs that it has edited.
	read map[sitePlace]bool
	// reshaped holds the outputs that have changed within.
	reshaped map[callOutput]bool
}

// Propose edits a draft, which must be what the set was evaluated from, and
// evaluates the set again. pins says whether to keep defaults that have changed.
func (u *Upgrader) Propose(ctx context.Context, patch *draft.Draft, pins bool) (proposal *Proposal, err error) {
	defer ops.CatchLimit(func(limit *ops.LimitError) { proposal, err = nil, limit })
	proposal = &Proposal{}
	upgraded := map[string]bool{}
	for range maxRounds {
		r := &round{
			Upgrader: u, draft: patch, pins: pins, upgraded: upgraded, editable: u.set.Editable(),
			files: map[string]*config.File{}, edits: map[string][]hclwrite.Edit{}, touched: map[string]bool{},
			read: map[sitePlace]bool{}, reshaped: map[callOutput]bool{},
		}
		if err := r.run(ctx); err != nil {
			return nil, err
		}
		proposal.Edits, proposal.Findings = append(proposal.Edits, r.Edits...), r.Findings
		if len(r.edits) == 0 {
			return proposal, nil
		}
		for _, name := range slices.Sorted(maps.Keys(r.edits)) {
			if err := patch.Edit(r.files[name], r.edits[name]); err != nil {
				return nil, err
			}
		}
		if err := u.set.Rebuild(ctx, patch.Tree()); err != nil || !r.deferred {
			return proposal, err
		}
	}
	return nil, errors.New("internal error, which is a fault in tfshift: the edits to callers do not come to an end")
}

// maxRounds allows each level of modules a round for readers and one for arguments.
const maxRounds = 2*graph.MaxModuleDepth + 1

func (r *round) run(ctx context.Context) error {
	found, tops := newCalls(), newRoots(r.Upgrader)
	err := r.eachJudged(ctx, func(s *scenario.Scenario) error {
		found.add(s)
		tops.add(s)
		return nil
	})
	if err != nil {
		return err
	}
	all := found.all()
	slices.SortStableFunc(all, func(a, b *call) int { return cmp.Compare(len(a.below), len(b.below)) })
	suites := r.suites()
	var callers []*caller
	for _, c := range all {
		callers = append(callers, c.caller)
	}
	for _, s := range suites {
		callers = append(callers, s.callers(newLooseScope(r.set.Env.Providers, nil))...)
	}
	// Readers go first, since an argument may be one, and its value is needed to rewrite it.
	if err := r.editReaders(ctx, all, suites); err != nil || len(r.edits) > 0 {
		r.deferred = true
		return err
	}
	return r.editArguments(ctx, append(callers, tops.list...))
}

// readyMigration returns a module's migration, or nil. One that this round edits itself has to wait for the next.
func (r *round) readyMigration(ctx context.Context, m modules) (*infer.Migration, error) {
	if !m.remote && slices.ContainsFunc(m.below, func(module *config.Module) bool { return r.touched[module.Dir] }) {
		r.deferred = true
		return nil, nil
	}
	return r.migration(ctx, m)
}

// refusal returns the finding that a file cannot be edited, or nil.
func (r *round) refusal(file *config.File, address string, at hcl.Range) *report.Finding {
	reason := r.draft.Refusal(file)
	dir := path.Dir(file.Name)
	inside := r.editable[dir] || config.IsTestFile(file.Name) && r.editable[path.Dir(dir)]
	if reason == "" && !inside {
		reason = "it lies outside the folder that is being patched"
	}
	if reason == "" {
		return nil
	}
	at.Filename = file.Name
	return &report.Finding{
		Rule: report.NotEdited, Address: address, Position: report.PositionOf(at),
		Message: worded(address, "written for the old module, but "+path.Base(file.Name)+" is not edited: "+reason),
		Help:    "Make the change where the file comes from.",
	}
}

func (r *round) edit(file *config.File, edits ...hclwrite.Edit) {
	name := r.realName(file.Name)
	r.files[name], r.edits[name] = file, append(r.edits[name], edits...)
}

// sitePlace identifies a site, which several callers may share.
type sitePlace struct {
	file   string
	offset int
}

func (r *round) placeOf(site *restate.Site) sitePlace {
	return sitePlace{r.realName(site.File.Name), site.Range.Start.Byte}
}
