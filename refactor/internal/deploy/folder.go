package deploy

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/config"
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
	closure *closure
	// unmodelled is an object of a unit's settings whose effect is not modelled, or nil.
	unmodelled *term.Term
	library    bool
	// several says that its folder has other environments.
	several bool
	state   location
	// others are the states in backend files that match no environment, by file.
	others map[string]location
	// inputs identifies the values that it is given.
	inputs term.Digest
}

// impact is how the change bears on a folder.
type impact uint8

const (
	unaffected impact = iota
	possible          // it may read a changed file, or call a changed module
	certain
)

// folder is a root, library or unit, on both sides.
type folder struct {
	dir         string
	halves      [2][]*half // old, new
	diags       [2]hcl.Diagnostics
	impact      impact
	isRoot      bool
	findings    []report.Finding
	assumptions []string
}

// loaded is a folder's module on one side.
type loaded struct {
	*view
	*closure
	belongings
	dir    string
	target engine.Target
}

// load reads a folder's modules as the engine that they are meant for would.
func (d *discovery) load(v *view, tree source.Tree, dir, home string, fallback engine.Kind) *loaded {
	l := &loaded{view: v, dir: dir, closure: d.closureOf(tree, dir, engine.OpenTofu)}
	kind := d.statedKind(v, home)
	// A version file or lock file can be left over from before a switch to OpenTofu.
	if forced := cmp.Or(d.opts.Engine, d.opts.Settings.Engine); forced == engine.Either && slices.ContainsFunc(l.modules, needsTofu) {
		if plain := d.closureOf(tree, dir, engine.Terraform); kind == engine.Either || plain.diags.HasErrors() || slices.ContainsFunc(plain.modules, needsTofu) {
			kind = engine.OpenTofu
		}
	}
	if kind = cmp.Or(kind, fallback); kind != engine.OpenTofu {
		l.closure = d.closureOf(tree, dir, kind)
	}
	l.target = targetOf(kind, v.pinsFor(home), l.modules)
	return l
}

// examine finds the deployments of a folder on each side where it is a module and no unit.
func (d *discovery) examine(dir string) *folder {
	f := &folder{dir: dir}
	var sides [2]*loaded
	fallback := engine.Either
	for i, v := range slices.Backward(d.views()) {
		if len(v.configFiles(dir)) == 0 || v.unitFiles[dir] && !v.included[dir] {
			continue
		}
		l := d.load(v, v.tree, dir, dir, fallback)
		if config.IsMissing(l.closure.diags) {
			continue // it has only files for the other engine
		}
		f.impact = max(f.impact, d.impactOn(v, l.closure, dir))
		if f.diags[i] = l.closure.diags; len(l.modules) > 0 {
			sides[i], fallback = l, l.target.Kind
		}
	}
	declares := func(variable string) bool {
		return slices.ContainsFunc(sides[:], func(l *loaded) bool { return l != nil && l.top().Variables[variable] != nil })
	}
	for i, l := range sides {
		if l != nil {
			l.belongings = d.belongingsOf(l.view, l.top(), declares)
			f.diags[i] = slices.Concat(f.diags[i], l.belongings.diags)
			f.isRoot = f.isRoot || d.isRoot(l)
		}
	}
	if d.touchesSurroundings(dir) && (f.isRoot || f.diags[1].HasErrors()) {
		f.impact = max(f.impact, possible)
	}
	if f.isRoot {
		d.addRoots(f, sides)
	}
	for i, l := range sides {
		if l == nil {
			continue
		}
		if !f.isRoot {
			f.halves[i] = []*half{{Side: d.sideOf(l, environment{}, true), dir: dir, closure: l.closure, library: true}}
		}
		d.finish(f, i, l)
	}
	return f
}

// finish follows computed sources, and counts the var files towards the impact.
func (d *discovery) finish(f *folder, i int, l *loaded) {
	for _, h := range f.halves[i] {
		if slices.ContainsFunc(slices.Concat(h.VarFiles, h.backends), d.change.differs) {
			f.impact = certain
		}
		if root, diags := h.Root(l.tree); l.dynamic && !diags.HasErrors() {
			l.addEvaluated(d.env, root)
			f.impact = max(f.impact, d.impactOn(l.view, l.closure, l.dir))
		}
	}
	if slices.ContainsFunc(slices.Concat(l.vars, l.backends), func(file *varFile) bool { return d.change.differs(file.name) }) ||
		len(l.belongings.diags) > 0 && slices.ContainsFunc(l.owned[l.dir], d.change.differs) {
		f.impact = certain
	}
	if l.isNew && l.target.Kind == engine.OpenTofu && d.statedKind(l.view, l.dir) == engine.Either && slices.ContainsFunc(l.top().Files, isTofuFile) {
		f.assumptions = append(f.assumptions, fmt.Sprintf("%s is run with OpenTofu, since it has .tofu files; --engine says otherwise", folderInWords(f.dir)))
	}
}

func (d *discovery) impactOn(v *view, c *closure, dir string) impact {
	reached := c.dirs
	if c.diags.HasErrors() {
		// What does not load may still be seen to call something.
		reached = sortedKeys(spread(reached, func(dir string) []string { return cmp.Or(d.outlines[dir], &outline{}).calls }))
	}
	switch {
	case slices.ContainsFunc(reached, func(dir string) bool {
		if o := d.outlines[dir]; o != nil {
			return o.touched
		}
		return d.touches(dir)
	}):
		return certain
	case c.diags.HasErrors() && d.suspected[dir], c.dynamic && len(d.change.modules) > 0, d.readsChange(v, c, dir):
		return possible
	}
	return unaffected
}
