package deploy

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/memo"
	"github.com/tfshift/tfshift/refactor/internal/parallel"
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
	// readers holds, for each unit's folder, the references to its outputs.
	readers map[string][]reader
	// findings are about stacks, which belong to no folder.
	findings []report.Finding

	called memo.Map[string, bool]
	reads  memo.Map[*config.Module, *reads]
	values memo.Map[*config.File, fileValues]
}

func (d *discovery) views() []*view { return []*view{d.old, d.new} }

// Discover finds the deployments that a change can affect. An error in a
// user's file is an [hcl.Diagnostics].
func Discover(ctx context.Context, pair *source.Pair, env *graph.Environment, opts Options) (*Survey, error) {
	d, err := newDiscovery(pair, env, opts)
	if err != nil {
		return nil, err
	}
	if err := d.findUnits(); err != nil {
		return nil, err
	}
	dirs := d.moduleFolders()
	if len(d.findings) == 0 && !slices.ContainsFunc(slices.Concat(dirs, d.new.stacks), func(dir string) bool { return within(pair.Scope, dir) }) {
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
	folders := parallel.Map(sortedKeys(d.outlines), func(dir string) *folder {
		if ctx.Err() != nil || !d.isCandidate(dir) {
			return &folder{dir: dir}
		}
		f := d.examine(dir)
		d.examineUnit(f)
		return f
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
		outlines:     map[string]*outline{}, callers: map[string][]string{}, places: map[string]bool{}, unitSources: map[string]bool{}, readers: map[string][]reader{},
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
		for dir := range v.units {
			dirs[dir] = true
		}
	}
	maps.Copy(dirs, d.unitSources)
	for _, declared := range d.opts.Settings.Deployments {
		dirs[declared.Root] = true
	}
	return sortedKeys(dirs)
}

// isCandidate reports whether a folder is worth parsing.
func (d *discovery) isCandidate(dir string) bool {
	if d.isRequested(dir) {
		return true
	}
	if resolved, err := d.new.tree.Resolve(dir); d.opts.Settings.Ignores(dir) || d.new.configs[dir] == nil && err == nil && resolved != dir {
		return false
	}
	return d.opts.All || d.suspected[dir] || d.isSuspectUnit(dir) || d.touchesSurroundings(dir) || d.touchesDeclared(dir) || len(d.opts.Roots) > 0 && len(d.new.owned[dir]) > 0
}

// isWanted reports whether a folder's deployments belong in the survey.
func (d *discovery) isWanted(f *folder) bool {
	return f.impact != unaffected || d.opts.All || d.isRequested(f.dir) ||
		slices.ContainsFunc(f.halves[1], func(h *half) bool { return slices.Contains(d.opts.Roots, h.name) })
}
