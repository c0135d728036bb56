package deploy

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/settings"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/report"
)

// Options is what the user says about the deployments.
type Options struct {
	// Vars are --var and --var-file, in command order.
	Vars     []Var
	Engine   engine.Kind
	Settings *settings.File // may be nil
	// Roots are folders, deployment names or environments that are roots, and
	// are included, whatever the trees say.
	Roots []string
	// All includes the deployments that the change cannot affect.
	All bool
	// Locate returns the [graph.Root.Locate] of a root. It may be nil.
	Locate func(side source.Tree, rootDir string, isNew bool) func(graph.Remote) (graph.Package, error)
}

// discovery is the state of one [Discover]. Its maps are filled before any
// folder is examined, and only read from then on.
type discovery struct {
	env      *graph.Environment
	opts     Options
	old, new *view
	change   *change
	// surroundings are the changed var, backend, lock and version files.
	surroundings []string
	command      []layer
	commandDir   string

	outlines  map[string]*outline
	callers   map[string][]string
	suspected map[string]bool
	// places holds the names of the folders on the way to each module that nothing calls.
	places map[string]bool
	// unitSources holds the folders that Terragrunt units run.
	unitSources map[string]bool

	called memo[string, bool]
	reads  memo[*config.Module, *reads]
	values memo[*config.File, fileValues]
}

func (d *discovery) views() []*view { return []*view{d.old, d.new} }

// Discover finds the deployments that a change can affect. An error in a
// user's file is an [hcl.Diagnostics].
func Discover(ctx context.Context, pair *source.Pair, env *graph.Environment, opts Options) (*Survey, error) {
	d, err := newDiscovery(pair, env, opts)
	if err != nil {
		return nil, err
	}
	dirs := d.moduleFolders()
	if !slices.ContainsFunc(dirs, func(dir string) bool { return within(pair.Scope, dir) }) {
		return nil, fmt.Errorf("there is no Terraform, OpenTofu or Terragrunt configuration in %s", pair.DiskPath(pair.Scope))
	}
	d.outlineAll(dirs)
	d.suspected = d.suspects()
	for _, dir := range dirs {
		if len(d.callers[dir]) == 0 {
			for segment := range strings.SplitSeq(dir, "/") {
				d.places[segment] = true
			}
		}
	}
	if err := d.checkDeclarations(); err != nil {
		return nil, err
	}
	folders := inParallel(sortedKeys(d.outlines), func(dir string) *folder {
		if ctx.Err() != nil || !d.isCandidate(dir) {
			return &folder{dir: dir}
		}
		return d.examine(dir)
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return d.survey(folders)
}

func newDiscovery(pair *source.Pair, env *graph.Environment, opts Options) (*discovery, error) {
	if opts.Settings == nil {
		opts.Settings = &settings.File{}
	}
	changed, err := pair.Changed()
	if err != nil {
		return nil, err
	}
	oldFiles, oldErr := pair.OldFiles()
	newFiles, newErr := pair.NewFiles()
	if err := cmp.Or(oldErr, newErr); err != nil {
		return nil, err
	}
	d := &discovery{
		env: env, opts: opts, change: newChange(pair, changed),
		old: newView(pair.Old, oldFiles, false, opts.Settings.Ignores), new: newView(pair.New, newFiles, true, opts.Settings.Ignores),
		surroundings: slices.DeleteFunc(slices.Clone(changed), func(name string) bool { return !isSurrounding(name) }),
		outlines:     map[string]*outline{}, callers: map[string][]string{}, places: map[string]bool{}, unitSources: map[string]bool{},
	}
	if len(opts.Vars) > 0 {
		d.commandDir = d.commandFolder()
		d.command, err = d.commandLayers()
	}
	return d, err
}

// moduleFolders lists the folders that hold configuration on either side, or are declared to.
func (d *discovery) moduleFolders() []string {
	dirs := map[string]bool{}
	for _, v := range d.views() {
		for dir := range v.configs {
			dirs[dir] = true
		}
	}
	for _, declared := range d.opts.Settings.Deployments {
		dirs[declared.Root] = true
	}
	return sortedKeys(dirs)
}

func (d *discovery) isUnit(*view, string) bool { return false }

// isCandidate reports whether a folder is worth parsing.
func (d *discovery) isCandidate(dir string) bool {
	if d.isRequested(dir) {
		return true
	}
	if resolved, err := d.new.tree.Resolve(dir); d.opts.Settings.Ignores(dir) || d.new.configs[dir] == nil && err == nil && resolved != dir {
		return false
	}
	return d.opts.All || d.suspected[dir] || d.touchesSurroundings(dir) || d.touchesDeclared(dir) || len(d.opts.Roots) > 0 && len(d.new.owned[dir]) > 0
}

// isWanted reports whether a folder's deployments belong in the survey.
func (d *discovery) isWanted(f *folder) bool {
	return f.impact != unaffected || d.opts.All || d.isRequested(f.dir) ||
		slices.ContainsFunc(f.halves[1], func(h *half) bool { return slices.Contains(d.opts.Roots, h.name) })
}

// survey pairs the folders that matter, and accounts for the others.
func (d *discovery) survey(folders []*folder) (*Survey, error) {
	s := &Survey{}
	judged := d.judgedFolders(folders)
	var kept []*folder
	var diags hcl.Diagnostics
	for _, f := range folders {
		broken := slices.Concat(f.diags[1], inOldTree(f.diags[0], f.diags[1]))
		switch o := d.outlines[f.dir]; {
		case d.opts.Settings.Ignores(f.dir) && !d.isRequested(f.dir):
			if judged[f.dir] && d.suspected[f.dir] && !slices.Contains(s.Assumptions, ignoredAssumption) {
				s.Assumptions = append(s.Assumptions, ignoredAssumption)
			}
		case !d.isWanted(f):
			if o != nil && o.broken != nil && judged[f.dir] {
				s.Findings = append(s.Findings, skipped(f.dir, o.broken))
			} else if within(d.change.pair.Scope, f.dir) && (d.new.configs[f.dir] != nil || d.new.units[f.dir]) {
				s.Unaffected++
			}
		case !broken.HasErrors():
			kept = append(kept, f)
		case judged[f.dir] && !d.maySkip(f):
			diags = append(diags, broken...)
		case judged[f.dir] || f.impact == certain && constrains(f.halves[1], judged):
			s.Findings = append(s.Findings, skipped(f.dir, broken))
		}
	}
	if diags.HasErrors() {
		return nil, distinct(diags)
	}
	for _, f := range kept {
		if judged[f.dir] {
			s.Findings, s.Assumptions = append(s.Findings, f.findings...), append(s.Assumptions, f.assumptions...)
		}
	}
	d.addDeployments(s, kept, judged)
	return s, nil
}

const ignoredAssumption = "The folders that " + settings.Name + " ignores are not deployed."

// judgedFolders returns the folders under DIR, and the modules that those reach.
func (d *discovery) judgedFolders(folders []*folder) map[string]bool {
	var seeds []string
	for _, f := range folders {
		if !within(d.change.pair.Scope, f.dir) && !d.isRequested(f.dir) {
			continue
		}
		seeds = append(seeds, f.dir)
		for _, h := range slices.Concat(f.halves[:]...) {
			seeds = append(seeds, h.closure.dirs...)
		}
	}
	judged := make(map[string]bool, len(seeds))
	for _, dir := range seeds {
		judged[dir] = true
	}
	return judged
}

// constrains reports whether any of the halves reaches a module that is judged.
func constrains(halves []*half, judged map[string]bool) bool {
	return slices.ContainsFunc(halves, func(h *half) bool {
		return h != nil && slices.ContainsFunc(h.closure.dirs, func(dir string) bool { return judged[dir] })
	})
}

// maySkip reports whether a broken folder is none of the change's business: it
// was broken before, and is a test fixture or nothing that is known to be
// deployed with changed code.
func (d *discovery) maySkip(f *folder) bool {
	if !f.diags[0].HasErrors() || d.isRequested(f.dir) {
		return false
	}
	return f.impact != certain || isFixture(below(d.change.pair.Scope, f.dir)) && f.dir != d.change.pair.Scope
}

func (d *discovery) addDeployments(s *Survey, folders []*folder, judged map[string]bool) {
	reached := map[string]bool{}
	for _, f := range folders {
		for _, h := range slices.Concat(f.halves[:]...) {
			for _, dir := range h.closure.dirs {
				reached[dir] = reached[dir] || dir != h.Home
			}
		}
	}
	names := map[string]bool{}
	for _, c := range d.pairUp(folders) {
		h := c.latest()
		inScope := judged[h.Home] || c.old != nil && judged[c.old.Home]
		if !inScope && !constrains([]*half{c.old, c.new}, judged) {
			continue
		}
		deployment := &Deployment{Name: nameOf(h), Environment: h.name, Library: h.library, Judged: inScope && !h.aside, Relocation: d.relocationOf(c)}
		deployment.Called = h.library && (reached[h.Home] || d.unitSources[h.Home] || d.isCalled(h.Home))
		if c.old != nil {
			if deployment.Old = c.old.Side; c.old.several && !h.several && h.name == "" {
				deployment.Name, deployment.Environment = h.Home+":"+c.old.name, c.old.name
			}
		}
		if c.new != nil {
			deployment.New = c.new.Side
		}
		for names[deployment.Name] {
			deployment.Name += " (old)" // pairs come first, so this is a state that is left behind
		}
		if names[deployment.Name] = true; deployment.Relocation != nil {
			deployment.Relocation.Deployments = []string{deployment.Name}
		}
		if inScope && h.aside {
			s.Assumptions = append(s.Assumptions, deployment.Name+" is not judged, since --var-file picks another environment.")
		}
		s.Deployments = append(s.Deployments, deployment)
	}
	slices.SortFunc(s.Deployments, func(a, b *Deployment) int { return cmp.Compare(a.Name, b.Name) })
}

func nameOf(h *half) string {
	switch {
	case h.declared:
		return h.name
	case h.several && h.name != "":
		return h.Home + ":" + h.name
	}
	return h.Home
}

func skipped(dir string, diags hcl.Diagnostics) report.Finding {
	finding := report.Finding{Rule: report.Skipped, Message: fmt.Sprintf("%s was skipped, as it did not load before the change either: %s.", dir, diags[0].Summary)}
	if at := diags[0].Subject; at != nil {
		finding.Position = report.PositionOf(*at)
	}
	return finding
}

// inOldTree returns the old side's errors, marked as such, unless the new side has its own.
func inOldTree(old, current hcl.Diagnostics) hcl.Diagnostics {
	if current.HasErrors() {
		return nil
	}
	var marked hcl.Diagnostics
	for _, diag := range old {
		copied := *diag
		copied.Summary += " (in the old tree)"
		marked = append(marked, &copied)
	}
	return marked
}

// distinct drops the repeats that come from a module with many callers.
func distinct(diags hcl.Diagnostics) hcl.Diagnostics {
	seen := map[string]bool{}
	return slices.DeleteFunc(diags, func(diag *hcl.Diagnostic) bool {
		repeated := seen[diag.Error()]
		seen[diag.Error()] = true
		return repeated
	})
}
