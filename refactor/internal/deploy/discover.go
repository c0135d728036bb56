package deploy

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tfshift/tfshift/refactor/internal/deploy/impact"
	"github.com/tfshift/tfshift/refactor/internal/deploy/layout"
	"github.com/tfshift/tfshift/refactor/internal/deploy/varfile"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/parallel"
	"github.com/tfshift/tfshift/refactor/internal/settings"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/treepath"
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
	Locate func(rootDir string, isNew bool) func(graph.Remote) (graph.Package, error)
}

// discovery is the state of one [Discover]. Its maps are filled before any
// folder is examined, and only read from then on.
type discovery struct {
	env      *graph.Environment
	opts     Options
	old, new *view
	pair     *source.Pair
	change   *impact.Change
	calls    *impact.Map
	varFiles *varfile.Finder
	// surroundings are the changed var, backend, lock and version files.
	surroundings []string
	// changedValues are the changed files that -var-file could name.
	changedValues []string
	command       []varfile.Layer
	commandDir    string

	// unitSources holds, for each module that Terragrunt units run, the folders of those units.
	unitSources map[string][]string
	// readers holds, for each unit's folder, the references to its outputs.
	readers map[string][]reader
	// findings are about stacks, which belong to no folder.
	findings []report.Finding
}

// view is one side's tree.
type view struct {
	*layout.Index
	isNew bool
	// units holds the folders with a Terragrunt file that are run, and what the stacks generate.
	units map[string]*unit
	// templates holds the folders whose Terragrunt file is there only for others to include.
	templates map[string]bool
}

func newView(index *layout.Index, isNew bool) *view {
	return &view{Index: index, isNew: isNew, units: map[string]*unit{}, templates: map[string]bool{}}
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
	if len(d.findings) == 0 && !slices.ContainsFunc(slices.Concat(dirs, d.new.Stacks), func(dir string) bool { return treepath.Within(pair.Scope, dir) }) {
		return nil, fmt.Errorf("there is no Terraform, OpenTofu or Terragrunt configuration in %s", pair.DiskPath(pair.Scope))
	}
	d.mapCalls(dirs)
	if err := d.checkDeclarations(); err != nil {
		return nil, err
	}
	folders := parallel.Map(d.calls.Folders(), func(dir string) *folder {
		if ctx.Err() != nil || !d.isCandidate(dir) {
			return &folder{dir: dir}
		}
		return d.examine(dir)
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	d.addSharers(folders)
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
		env: env, opts: opts, pair: pair, change: impact.NewChange(pair, changed),
		old:          newView(layout.NewIndex(pair.Old, oldFiles, opts.Settings.Ignores), false),
		new:          newView(layout.NewIndex(pair.New, newFiles, opts.Settings.Ignores), true),
		varFiles:     &varfile.Finder{Reader: &varfile.Reader{Loader: env.Loader}, Places: map[string]bool{}},
		surroundings: slices.DeleteFunc(slices.Clone(changed), func(name string) bool { return !layout.IsSurrounding(name) }),
		unitSources:  map[string][]string{}, readers: map[string][]reader{},
	}
	d.varFiles.Mentions = sync.OnceValue(d.readScripts)
	d.changedValues = slices.DeleteFunc(slices.Clone(changed), func(name string) bool { return !layout.MayBeVarFile(name) })
	if len(opts.Vars) > 0 {
		d.commandDir = d.commandFolder()
		d.command, err = d.commandLayers()
	}
	return d, err
}

// readScripts reads those of both trees, so that a root has the same var files on both sides.
func (d *discovery) readScripts() *varfile.Mentions {
	mentions := &varfile.Mentions{}
	for _, v := range d.views() {
		for _, name := range v.Scripts {
			if !v.Ignores(name) && (v.isNew || d.change.Differs(name)) {
				mentions.Add(v.Index, name)
			}
		}
	}
	return mentions
}

// moduleFolders lists the folders that hold configuration on either side, or are declared to.
func (d *discovery) moduleFolders() []string {
	dirs := map[string]bool{}
	for _, v := range d.views() {
		for dir := range v.Configs {
			dirs[dir] = true
		}
		for dir := range v.units {
			dirs[dir] = true
		}
	}
	for dir := range d.unitSources {
		dirs[dir] = true
	}
	for _, declared := range d.opts.Settings.Deployments {
		dirs[declared.Root] = true
	}
	return slices.Sorted(maps.Keys(dirs))
}

// mapCalls outlines the calls between folders, which also tell what a var file may be meant for.
func (d *discovery) mapCalls(dirs []string) {
	d.calls = impact.NewMap(d.change, d.env.Loader, d.old.Index, d.new.Index, dirs)
	d.varFiles.IsCalled = d.calls.IsCalled
	uncalled := slices.DeleteFunc(slices.Clone(dirs), d.calls.MayBeCalled)
	d.varFiles.SoleRoot = len(uncalled) == 1
	for _, dir := range uncalled {
		for segment := range strings.SplitSeq(dir, "/") {
			d.varFiles.Places[segment] = true
		}
	}
}

// isCandidate reports whether a folder is worth parsing.
func (d *discovery) isCandidate(dir string) bool {
	if d.isRequested(dir) {
		return true
	}
	if d.isPassedOver(dir) {
		return false
	}
	mayBeNamed := len(d.opts.Roots) > 0 && len(d.new.Owned[dir]) > 0 // by one of its environments
	return d.opts.All || mayBeNamed || d.calls.Suspected(dir) || d.isSuspectUnit(dir) ||
		d.touchesSurroundings(dir) || d.touchesDeclared(dir) ||
		slices.ContainsFunc(d.change.Under(dir), func(name string) bool { return d.new.IsUnnamed(dir, name) }) ||
		d.mayBeGivenAny(dir, d.changedValues)
}

// mayBeGivenAny reports whether a folder may be given one of some files that no convention makes its own.
func (d *discovery) mayBeGivenAny(dir string, names []string) bool {
	return len(names) > 0 && slices.ContainsFunc(d.views(), func(v *view) bool {
		return v.Configs[dir] != nil && d.varFiles.MayBeGiven(v.Index, dir, names)
	})
}

// isPassedOver reports whether a folder is ignored, or only a symlink to another.
func (d *discovery) isPassedOver(dir string) bool {
	return d.opts.Settings.Ignores(dir) || d.new.Configs[dir] == nil && d.realName(dir) != dir
}

// touchesSurroundings reports whether a var, backend, lock or version file that
// may apply to a folder differs.
func (d *discovery) touchesSurroundings(dir string) bool {
	return slices.ContainsFunc(d.surroundings, func(name string) bool {
		switch base := path.Base(name); {
		case base == layout.LockFile:
			return path.Dir(name) == dir
		case slices.Contains(layout.VersionFiles, base):
			return treepath.Within(path.Dir(name), dir)
		}
		return slices.ContainsFunc(d.views(), func(v *view) bool {
			_, isOwned := slices.BinarySearch(v.Owned[dir], name)
			_, isLoose := slices.BinarySearch(v.Loose, name)
			return isOwned || isLoose && d.varFiles.MayServe(name, dir)
		})
	})
}

// isWanted reports whether a folder's deployments belong in the survey.
func (d *discovery) isWanted(f *folder) bool {
	return f.impact != impact.Unaffected || f.shares || d.opts.All || d.isRequested(f.dir) ||
		slices.ContainsFunc(f.halves[newSide], func(h *half) bool { return slices.Contains(d.opts.Roots, h.name) })
}
