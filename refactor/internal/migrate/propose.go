package migrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/draft"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/migrate/infer"
	"github.com/tfshift/tfshift/refactor/internal/migrate/readers"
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
			files: map[string]*config.File{}, edits: map[string][]hclwrite.Edit{}, touched: map[string]bool{}, read: map[sitePlace]bool{},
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
	found, tops := &calls{known: map[[2]string]*call{}}, newRoots(r.Upgrader)
	err := r.eachJudged(ctx, func(s *scenario.Scenario) error {
		found.add(s)
		tops.add(s)
		return nil
	})
	if err != nil {
		return err
	}
	slices.SortStableFunc(found.list, func(a, b *call) int { return cmp.Compare(len(a.below), len(b.below)) })
	suites := r.suites()
	var callers []*caller
	for _, c := range found.list {
		callers = append(callers, c.caller)
	}
	for _, s := range suites {
		callers = append(callers, s.callers(newLooseScope(r.set.Env.Providers, nil))...)
	}
	// Readers go first, since an argument may be one, and its value is needed to rewrite it.
	if err := r.editReaders(ctx, found.list, suites); err != nil || len(r.edits) > 0 {
		r.deferred = true
		return err
	}
	return r.editArguments(ctx, append(callers, tops.list...))
}

// isWaiting reports whether a module is being edited itself in this round, and notes that another is needed then.
func (r *round) isWaiting(m modules) bool {
	waits := !m.remote && slices.ContainsFunc(m.below, func(module *config.Module) bool { return r.touched[module.Dir] })
	r.deferred = r.deferred || waits
	return waits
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
	name := r.realName(file)
	r.files[name], r.edits[name] = file, append(r.edits[name], edits...)
}

// realName returns the name behind any symlinks, since folders may share a file that way.
func (r *round) realName(file *config.File) string {
	if name, err := r.set.New.Resolve(file.Name); err == nil {
		return name
	}
	return file.Name
}

func (r *round) editReaders(ctx context.Context, found []*call, suites []*suite) error {
	indexes := map[*config.File]*readers.Index{}
	for _, c := range found {
		if r.isWaiting(c.modules) {
			continue
		}
		migration, err := r.migration(ctx, c.modules)
		if err != nil {
			return err
		}
		if migration == nil || len(migration.Outputs) == 0 {
			continue
		}
		if indexes[c.files[0]] == nil {
			indexes[c.files[0]] = readers.NewIndex(c.files, c.oldFiles)
		}
		for _, edit := range indexes[c.files[0]].OfCall(c.block, c.oldBlock, migration) {
			file := renamed(c.files[slices.IndexFunc(c.files, func(f *config.File) bool { return f.Name == edit.Range.Filename })], c.shownAs)
			if r.editReader(file, c.address, edit) {
				r.touched[path.Dir(file.Name)] = true
			}
		}
	}
	for _, s := range suites {
		if r.isWaiting(s.modules) {
			continue
		}
		migration, err := r.migration(ctx, s.modules)
		if err != nil {
			return err
		}
		if migration != nil {
			old := slices.DeleteFunc([]*config.File{s.old}, func(file *config.File) bool { return file == nil })
			for _, edit := range readers.NewIndex([]*config.File{s.file}, old).OfTests(s.runs, migration) {
				r.editReader(s.file, "", edit)
			}
		}
	}
	return nil
}

func (r *round) editReader(file *config.File, address string, edit readers.Edit) bool {
	if finding := r.refusal(file, address, edit.Range); finding != nil {
		r.Findings = append(r.Findings, *finding)
		return false
	}
	at := sitePlace{r.realName(file), edit.Range.Start.Byte}
	if r.read[at] {
		return true
	}
	r.read[at] = true
	r.edit(file, hclwrite.Edit{Start: edit.Range.Start.Byte, End: edit.Range.End.Byte, Text: edit.Text})
	edit.Range.Filename = file.Name
	r.Edits = append(r.Edits, report.Edit{Position: report.PositionOf(edit.Range), Summary: fmt.Sprintf("%s is now %s", strings.TrimPrefix(address+"."+string(edit.Old), "."), edit.New)})
	return true
}

// sitePlace identifies a site, which several callers may share.
type sitePlace struct {
	file   string
	offset int
}

func (r *round) placeOf(site *restate.Site) sitePlace {
	return sitePlace{r.realName(site.File), site.Range.Start.Byte}
}

// solved is a caller with its edits.
type solved struct {
	*upgrade
	attempt
}

func (r *round) editArguments(ctx context.Context, callers []*caller) error {
	var all []solved
	wanted, contested := map[sitePlace][]hclwrite.Edit{}, map[sitePlace]bool{}
	loose := newLooseScope(r.set.Env.Providers, nil)
	for _, c := range callers {
		if r.isWaiting(c.modules) {
			continue
		}
		migration, err := r.migration(ctx, c.modules)
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if r.tooLarge[c.current.Config] && c.setsAny(func(name string) bool { return c.current.Config.Variables[name] == nil }) {
			r.Findings = append(r.Findings, (&upgrade{caller: c}).notKept(&infer.Loss{Reason: infer.ErrTooLarge.Error()}))
		}
		name := c.address + " " + c.at.Filename
		if migration == nil || r.upgraded[name] && c.kind == moduleCall {
			continue
		}
		s, ok := r.solve(newUpgrade(c, migration, r.set.New, loose))
		if !ok {
			continue
		}
		all, r.upgraded[name] = append(all, s), true
		for i, l := range c.layers {
			if other, seen := wanted[r.placeOf(l.now)]; seen && !slices.Equal(other, s.attempt[i].Edits) {
				contested[r.placeOf(l.now)] = true
			}
			wanted[r.placeOf(l.now)] = s.attempt[i].Edits
			r.touched[path.Dir(l.now.File.Name)] = r.touched[path.Dir(l.now.File.Name)] || c.kind == moduleCall && len(s.attempt[i].Edits) > 0
		}
	}
	for _, s := range all {
		if i := slices.IndexFunc(s.layers, func(l *layer) bool { return contested[r.placeOf(l.now)] }); i >= 0 {
			r.Findings = append(r.Findings, s.notKept(&infer.Loss{Reason: "those that share " + path.Base(s.layers[i].now.File.Name) + " need different values in it"}))
			continue
		}
		for i, l := range s.layers {
			if edits := wanted[r.placeOf(l.now)]; len(edits) > 0 {
				delete(wanted, r.placeOf(l.now))
				r.edit(l.now.File, edits...)
				r.Edits = append(r.Edits, s.summaries(l.now, s.attempt[i])...)
			}
		}
	}
	return nil
}

// solve reports whether a caller has edits that are proved and can be made.
func (r *round) solve(u *upgrade) (solved, bool) {
	if len(u.groups) == 0 {
		return solved{}, false
	}
	u.takesDefaults = !r.pins
	a, loss := u.solve()
	if loss == nil && a.changes() {
		loss = u.proveMovable()
	}
	if loss != nil {
		r.Findings = append(r.Findings, u.notKept(u.diagnosed(loss)))
		return solved{}, false
	}
	for i, result := range a {
		site := u.layers[i].now
		if finding := r.refusal(site.File, u.address, site.Range); finding != nil && len(result.Edits) > 0 {
			finding.Help = "Make this change there: " + strings.Join(describe(result), "; ") + "."
			if r.Findings = append(r.Findings, *finding); u.kind == moduleCall {
				return solved{}, false
			}
			a[i] = &restate.Result{} // a developer's own var file does not hold up those that everyone uses
		}
	}
	return solved{u, a}, a.changes()
}
