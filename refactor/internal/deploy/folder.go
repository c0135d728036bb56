package deploy

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/graph"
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
		if l != nil && !f.isRoot {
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
	if l != nil && slices.ContainsFunc(slices.Concat(l.vars, l.belongings.backends), func(file *varFile) bool { return d.change.differs(file.name) }) ||
		l != nil && len(l.belongings.diags) > 0 && slices.ContainsFunc(l.owned[l.dir], d.change.differs) {
		f.impact = certain
	}
	if l != nil && i == 1 && l.target.Kind == engine.OpenTofu && d.statedKind(l.view, l.dir) == engine.Either && slices.ContainsFunc(l.top().Files, isTofuFile) {
		f.assumptions = append(f.assumptions, fmt.Sprintf("%s is run with OpenTofu, since it has .tofu files; --engine says otherwise", f.dir))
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

// isRoot reports whether a folder is run on its own. What a shared module may
// carry too (a provider block, a lock file, an empty backend for Terragrunt to
// fill) counts only where nothing calls it.
func (d *discovery) isRoot(l *loaded) bool {
	top := l.top()
	if d.isDeclared(l.dir, top) || l.marks[path.Join(l.dir, "terraform.tfstate")] {
		return true
	}
	hasValues := len(l.vars)+len(l.belongings.backends) > 0 || slices.ContainsFunc(l.owned[l.dir], func(name string) bool { return path.Dir(name) == l.dir && automaticRank(name) > 0 })
	if d.unitSources[l.dir] {
		return false
	}
	if top.Backend != nil || hasValues {
		return true
	}
	configures := l.marks[path.Join(l.dir, lockFile)]
	for ref, provider := range top.Providers {
		configures = configures || ref.Alias == "" || len(provider.Body.Attributes)+len(provider.Body.Blocks) > 0
	}
	return configures && !d.isCalled(l.dir)
}

func (d *discovery) sideOf(l *loaded, e environment, library bool) *Side {
	side := &Side{Home: l.dir, Module: l.dir, Origin: func(name string) string { return name }}
	var layers []layer
	if !library {
		layers = slices.Concat(fileLayers(automaticFiles(l.tree, l.dir)), e.layers)
		side.VarFiles = filesOf(layers)
	}
	template := graph.Root{Dir: l.dir, Target: l.target, Workspace: e.workspace}
	if d.opts.Locate != nil {
		template.Locate = d.opts.Locate(l.tree, l.dir, l.isNew)
	}
	if library || e.unknown || len(e.open) > 0 {
		template.Open = func(variable string) bool { return library || e.unknown || e.open[variable] }
	}
	side.Root = func(tree source.Tree) (graph.Root, hcl.Diagnostics) {
		root := template
		root.Tree, root.Inputs = tree, map[string]*term.Term{}
		module, diags := d.env.Loader.Load(tree, root.Dir, root.Target.Kind)
		if diags.HasErrors() {
			return root, diags
		}
		root.Private, diags = d.assign(root.Inputs, tree, module, layers)
		for variable := range root.Inputs {
			// The doubtful file would override an automatic one.
			if e.open[variable] {
				delete(root.Inputs, variable)
			}
		}
		return root, diags
	}
	return side
}

// addRoots makes a half of each environment on each side.
func (d *discovery) addRoots(f *folder, sides [2]*loaded) {
	var plain [2]graph.Root
	named := [2]*workspaces{{}, {}}
	for i, l := range sides {
		if l == nil {
			continue
		}
		var diags hcl.Diagnostics
		if plain[i], diags = d.sideOf(l, environment{}, false).Root(l.tree); diags.HasErrors() {
			f.diags[i], sides[i] = slices.Concat(f.diags[i], diags), nil
			if slices.ContainsFunc(l.owned[l.dir], d.change.differs) {
				f.impact = certain
			}
			continue
		}
		named[i] = d.workspacesOf(l.closure, plain[i])
	}
	for i, l := range sides {
		if l == nil {
			continue
		}
		environments := d.declaredEnvironments(l)
		if environments == nil {
			environments = inWorkspaces(environmentsOf(l.top(), l.vars, plain[i].Inputs), named[i], named[1-i])
			if l.isNew {
				f.assumptions = append(f.assumptions, assumptionsOn(f.dir, environments, named[i])...)
			}
		}
		environments = d.withCommandLine(l, environments)
		for _, e := range environments {
			h, diags := d.halfOf(l, e, environments)
			if f.diags[i] = slices.Concat(f.diags[i], diags); h != nil {
				f.halves[i] = append(f.halves[i], h)
			}
		}
	}
}

func assumptionsOn(dir string, environments []environment, named *workspaces) []string {
	var assumptions, workspaces []string
	for _, e := range environments {
		if files := filesOf(e.layers); len(files) > 1 {
			assumptions = append(assumptions, fmt.Sprintf("%s is given %s together, in that order", dir, strings.Join(files, ", ")))
		}
		if named.used && e.workspace != "" {
			workspaces = append(workspaces, e.workspace)
		}
	}
	if len(workspaces) == len(environments) && named.required == nil {
		assumptions = append(assumptions, fmt.Sprintf("%s has no workspaces besides those that its code names: %s", dir, strings.Join(workspaces, ", ")))
	}
	return assumptions
}

func (d *discovery) halfOf(l *loaded, e environment, all []environment) (*half, hcl.Diagnostics) {
	h := &half{Side: d.sideOf(l, e, false), environment: e, dir: l.dir, closure: l.closure, several: len(all) > 1, others: map[string]location{}}
	root, diags := h.Root(l.tree)
	if diags.HasErrors() {
		return nil, diags
	}
	h.inputs = term.Object(root.Inputs).Digest()
	block := backendOf(l.top().Backend, d.staticScope(l.top(), root, true))
	block.private = root.Private
	var unmatched []*varFile
	for _, file := range l.belongings.backends {
		switch {
		case e.declared || l.top().Backend == nil:
		case file.environment == "":
			h.backends = slices.Insert(h.backends, 0, file.name)
		case file.environment == e.name:
			h.backends = append(h.backends, file.name)
		case !slices.ContainsFunc(all, func(other environment) bool { return other.name == file.environment }):
			unmatched = append(unmatched, file)
		}
	}
	var given []map[string]*term.Term
	for _, name := range h.backends {
		values, diags := d.valuesIn(l.tree, name)
		if diags.HasErrors() {
			return nil, diags
		}
		given, block.private = append(given, values), block.private || l.tree.Private(name)
	}
	h.state = block.settled(l.dir, given...)
	for _, file := range unmatched {
		other := block.settled(l.dir, append(slices.Clip(given), file.values)...)
		other.private = other.private || l.tree.Private(file.name)
		h.others[file.environment] = other
	}
	return h, nil
}
