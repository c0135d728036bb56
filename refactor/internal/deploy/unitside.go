package deploy

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/deploy/impact"
	"github.com/tfshift/tfshift/refactor/internal/deploy/state"
	"github.com/tfshift/tfshift/refactor/internal/deploy/static"
	"github.com/tfshift/tfshift/refactor/internal/deploy/target"
	"github.com/tfshift/tfshift/refactor/internal/deploy/varfile"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/memo"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/terragrunt"
	"github.com/tfshift/tfshift/refactor/report"
)

// run is a unit on one side.
type run struct {
	*unit
	view   *view
	other  *run // on the other side, or nil
	target engine.Target
	locate func(graph.Remote) (graph.Package, error)
	roots  memo.Map[rootKey, unitRoot]
	latest atomic.Pointer[source.Tree] // the last working tree, which has the patch's files
}

// examineUnit adds the halves for each side on which a folder is a unit.
func (d *discovery) examineUnit(f *folder) {
	var runs [2]*run
	for i, v := range d.views() {
		u := v.units[f.dir]
		if u == nil {
			continue
		}
		f.impact = max(f.impact, d.impactOnUnit(v, u))
		f.diags[i] = slices.Concat(f.diags[i], u.diags)
		if u.diags.HasErrors() {
			continue
		}
		runs[i] = &run{unit: u, view: v}
		if d.opts.Locate != nil {
			runs[i].locate = d.opts.Locate(u.home, v.isNew)
		}
	}
	if runs[oldSide] != nil && runs[newSide] != nil {
		runs[oldSide].other, runs[newSide].other = runs[newSide], runs[oldSide]
	}
	var refusals [2][]report.Finding
	for i, r := range runs {
		if r == nil {
			continue
		}
		h, diags := d.halfOfUnit(r)
		f.impact = max(f.impact, d.calls.On(r.view.Tree, h.closure, h.closure.Dirs[0]))
		if slices.ContainsFunc(h.VarFiles, d.change.Differs) {
			f.impact = impact.Certain
		}
		f.diags[i] = slices.Concat(f.diags[i], diags)
		if !diags.HasErrors() {
			f.halves[i] = []*half{h}
			refusals[i] = slices.Concat(uncopiedCalls(r.Unit, h), obstacles(r.Unit, d.placeOf(r.site, r.view.Tree).Tree))
		}
	}
	if len(refusals[oldSide]) == 0 { // or else the pipeline has some way around them
		f.findings = append(f.findings, refusals[newSide]...)
	}
}

func (d *discovery) impactOnUnit(v *view, u *unit) impact.Level {
	module, isLocal := u.LocalSource()
	_, isRemote := u.RemoteSource()
	runsChangedCode := func() bool {
		closure := static.ClosureOf(d.env.Loader, v.Tree, module, engine.OpenTofu)
		return d.calls.On(v.Tree, closure, module) == impact.Certain
	}
	switch {
	case u.touched, isLocal && d.calls.Suspected(module) && runsChangedCode():
		return impact.Certain
	case !isLocal && !isRemote && d.change.AnyModule(), d.touchesSurroundings(u.dir), u.diags.HasErrors():
		return impact.Possible
	}
	return impact.Unaffected
}

func (d *discovery) halfOfUnit(r *run) (*half, hcl.Diagnostics) {
	w := r.ownWorkplace()
	tree := d.working(r, w, r.Unit, r.view.Tree)
	l := d.load(r.view, tree, w.dir, r.dir, target.KindOfBinary(r.Binary))
	h := &half{Side: d.sideOfUnit(r, w, tree), dir: r.dir, environment: environment{workspace: r.Workspace}, closure: l.Closure, unmodelled: r.Unmodelled}
	// The unit's own and generated files would make any folder look like a module.
	_, err := r.view.Tree.ReadDir(w.dir)
	if r.Source != nil && (config.IsMissing(l.Diags) || err != nil && h.Module == w.dir) {
		return h, problem(r.SourceAt, "Module not found", "The folder %q does not exist, or holds no configuration.", w.dir)
	}
	if l.Diags.HasErrors() {
		return h, relocated(l.Diags, tree)
	}
	r.target = target.Constrained(l.target, r.VersionConstraint)
	root := d.rootOf(r, w, r.view.Tree)
	if root.diags.HasErrors() {
		return h, root.diags
	}
	if l.Dynamic {
		l.AddEvaluated(d.env, root.Root)
	}
	h.inputs, h.state = term.Object(root.Inputs).Digest(), d.stateOfUnit(r, w, l.Top(), root.Root)
	h.state.At.Filename = h.Origin(h.state.At.Filename)
	return h, nil
}

// sideOfUnit describes a unit whose working tree, before any patch, is given.
func (d *discovery) sideOfUnit(r *run, w workplace, working source.Tree) *Side {
	side := &Side{Home: r.home}
	if module, isLocal := r.LocalSource(); module == r.dir {
		side.Module = r.home
	} else if isLocal {
		side.Module = module
	}
	side.unit = func(tree source.Tree) unitRoot { return d.rootOf(r, r.workplace(), cmp.Or(tree, r.view.Tree)) }
	side.Root = func(tree source.Tree) (graph.Root, hcl.Diagnostics) {
		root := side.unit(tree)
		if root.Tree != nil {
			r.latest.Store(&root.Tree)
		}
		return root.Root, root.diags
	}
	side.Explicit = func(tree source.Tree) map[string]*term.Term { return side.unit(tree).Inputs }
	r.latest.Store(&working)
	side.Origin = func(name string) string {
		if name == path.Join(r.dir, cacheFolder, standInFile) {
			return side.unitFile()
		}
		if _, err := working.Resolve(name); err != nil {
			return terragrunt.Origin(*r.latest.Load(), name)
		}
		return terragrunt.Origin(working, name)
	}
	for _, name := range r.Files {
		side.UnitFiles = append(side.UnitFiles, side.Origin(name))
	}
	if w.unavailable != nil {
		w.dir = r.dir
	}
	for _, name := range varfile.FilesOf(layersOf(r.Unit, working, w.dir)) {
		if origin := side.Origin(name); !slices.Contains(side.UnitFiles, origin) && !strings.Contains(origin, cacheFolder) {
			side.VarFiles = append(side.VarFiles, origin)
		}
	}
	return side
}

func (d *discovery) stateOfUnit(r *run, w workplace, top *config.Module, root graph.Root) state.Location {
	location := state.OfBlock(top.Backend, static.NewScope(d.env, root.Tree, top, root.Inputs))
	switch {
	case r.Backend != nil && r.Backend.Op() == term.OpString && r.BackendConfig.IsMapping():
		// It reaches the engine as -backend-config, which completes the module's own block.
		if location.Backend != r.Backend.Text() {
			location.Args = map[string]*term.Term{}
		}
		maps.Copy(location.Args, r.BackendConfig.Fields())
		location.Backend, location.At = r.Backend.Text(), r.BackendAt
	case r.Backend != nil:
		location = state.Location{Backend: "remote_state", Args: map[string]*term.Term{"backend": r.Backend, "config": r.BackendConfig}, At: r.BackendAt}
	case w.unavailable != nil:
		// The generated files alone may hold the backend.
		if module, _ := d.env.Loader.Load(r.Over(d.placeOf(r.site, r.view.Tree).Tree, w.dir), w.dir, r.target.Kind); module != nil {
			location = state.OfBlock(module.Backend, static.NewScope(d.env, root.Tree, module, root.Inputs))
		}
	}
	location.Private = root.Private
	return location.Settled(r.dir)
}
