package deploy

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/deploy/impact"
	"github.com/tfshift/tfshift/refactor/internal/deploy/state"
	"github.com/tfshift/tfshift/refactor/internal/deploy/static"
	"github.com/tfshift/tfshift/refactor/internal/deploy/target"
	"github.com/tfshift/tfshift/refactor/internal/deploy/varfile"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/report"
)

// half is a deployment on one side, before it is paired.
type half struct {
	*Side
	environment
	// dir is the root's or unit's folder, which for a stack's unit is not its Home.
	dir     string
	closure *static.Closure
	// unmodelled is an object of a unit's settings whose effect is not modelled, or nil.
	unmodelled *term.Term
	library    bool
	// several says that its folder has other environments.
	several bool
	state   state.Location
	// others are the states in backend files that match no environment, by file.
	others map[string]state.Location
	// inputs identifies the values that it is given.
	inputs term.Digest
}

// The places of the two sides in an array.
const oldSide, newSide = 0, 1

// folder is a root, library or unit, on both sides.
type folder struct {
	dir      string
	halves   [2][]*half
	diags    [2]hcl.Diagnostics
	impact   impact.Level
	isRoot   bool
	examined bool
	// shares says that it reads a var file which the patch may edit for the sake of another.
	shares bool
	// claims are the var and backend files that are taken to be its own.
	claims      []string
	findings    []report.Finding
	assumptions []string
}

// loaded is a folder's module on one side.
type loaded struct {
	*view
	*static.Closure
	varfile.Belongings
	dir    string
	target engine.Target
	// anyWorkspace says that only remote modules may read the workspace, so that nothing in the tree tells its name.
	anyWorkspace bool
}

// load reads a folder's modules as the engine that they are meant for would.
func (d *discovery) load(v *view, tree source.Tree, dir, home string, fallback engine.Kind) *loaded {
	l := &loaded{view: v, dir: dir, Closure: static.ClosureOf(d.env.Loader, tree, dir, engine.OpenTofu)}
	kind := d.statedKind(v, home)
	// A version file or lock file can be left over from before a switch to OpenTofu.
	if d.chosenKind() == engine.Either && slices.ContainsFunc(l.Modules, target.NeedsTofu) {
		plain := static.ClosureOf(d.env.Loader, tree, dir, engine.Terraform)
		if kind == engine.Either || plain.Diags.HasErrors() || slices.ContainsFunc(plain.Modules, target.NeedsTofu) {
			kind = engine.OpenTofu
		}
	}
	kind = cmp.Or(kind, fallback)
	if kind != engine.OpenTofu {
		l.Closure = static.ClosureOf(d.env.Loader, tree, dir, kind)
	}
	l.target = target.Of(kind, v.Index, home, l.Modules)
	return l
}

// chosenKind returns the engine that the user names.
func (d *discovery) chosenKind() engine.Kind { return cmp.Or(d.opts.Engine, d.opts.Settings.Engine) }

// statedKind returns the engine that the user, a version file or the lock file names.
func (d *discovery) statedKind(v *view, dir string) engine.Kind {
	if kind := d.chosenKind(); kind != engine.Either {
		return kind
	}
	return target.Stated(v.Index, dir)
}

// examine finds the deployments of a folder.
func (d *discovery) examine(dir string) *folder {
	f := &folder{dir: dir, examined: true}
	d.examineModule(f)
	d.examineUnit(f)
	return f
}

// examineModule adds the halves for each side on which a folder is a module and no unit.
func (d *discovery) examineModule(f *folder) {
	dir := f.dir
	var sides [2]*loaded
	var tops []*config.Module
	fallback := engine.Either
	for i, v := range slices.Backward(d.views()) {
		if len(v.ConfigFiles(dir)) == 0 || v.UnitFiles[dir] && !v.templates[dir] {
			continue
		}
		l := d.load(v, v.Tree, dir, dir, fallback)
		if config.IsMissing(l.Diags) {
			continue // it has only files for the other engine
		}
		f.impact = max(f.impact, d.calls.On(v.Tree, l.Closure, dir))
		f.diags[i] = l.Diags
		if l.Top() != nil {
			sides[i], fallback, tops = l, l.target.Kind, append(tops, l.Top())
		}
	}
	variables := varfile.VariablesOf(tops...)
	for i, l := range sides {
		if l != nil {
			l.Belongings = d.varFiles.BelongingsOf(l.Index, l.Top(), variables)
			f.diags[i] = slices.Concat(f.diags[i], l.Broken)
			f.isRoot = f.isRoot || d.isRoot(l)
		}
	}
	if d.touchesSurroundings(dir) && (f.isRoot || f.diags[newSide].HasErrors()) {
		f.impact = max(f.impact, impact.Possible)
	}
	if f.isRoot {
		d.addRoots(f, sides, variables)
	}
	for i, l := range sides {
		if l == nil {
			continue
		}
		if !f.isRoot {
			f.halves[i] = []*half{{Side: d.sideOf(l, environment{}, true), dir: dir, closure: l.Closure, library: true}}
		}
		d.finish(f, i, l)
	}
}

// finish follows computed sources, and counts the var files towards the impact.
func (d *discovery) finish(f *folder, i int, l *loaded) {
	for _, h := range f.halves[i] {
		if slices.ContainsFunc(slices.Concat(h.VarFiles, h.backends), d.change.Differs) {
			f.impact = impact.Certain
		}
		if root, diags := h.Root(l.Tree); l.Dynamic && !diags.HasErrors() {
			l.AddEvaluated(d.env, root)
			f.impact = max(f.impact, d.calls.On(l.Tree, l.Closure, l.dir))
		}
	}
	for _, file := range slices.Concat(l.Vars, l.Backends) {
		f.claims = append(f.claims, file.Name)
	}
	if slices.ContainsFunc(f.claims, d.change.Differs) || len(l.Broken) > 0 && slices.ContainsFunc(l.Owned[l.dir], d.change.Differs) {
		f.impact = impact.Certain
	}
	if l.isNew && l.target.Kind == engine.OpenTofu && d.statedKind(l.view, l.dir) == engine.Either && target.HasTofuFiles(l.Top()) {
		f.assumptions = append(f.assumptions, fmt.Sprintf("%s is run with OpenTofu, since it has .tofu files; --engine says otherwise", folderInWords(f.dir)))
	}
}
