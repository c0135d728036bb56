package deploy

import (
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/deploy/impact"
	"github.com/tfshift/tfshift/refactor/internal/deploy/layout"
	"github.com/tfshift/tfshift/refactor/internal/deploy/state"
	"github.com/tfshift/tfshift/refactor/internal/deploy/static"
	"github.com/tfshift/tfshift/refactor/internal/deploy/varfile"
	"github.com/tfshift/tfshift/refactor/internal/deploy/workspace"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// isRoot reports whether a folder is run on its own. What a shared module may
// carry too (a provider block, a lock file, an empty backend for Terragrunt to
// fill) counts only where nothing calls it.
func (d *discovery) isRoot(l *loaded) bool {
	top := l.Top()
	if d.isDeclared(l.dir, top) || l.Marks[path.Join(l.dir, layout.LocalState)] {
		return true
	}
	if d.unitSources[l.dir] != nil {
		return d.isRunBesideUnits(l)
	}
	isAutomatic := func(name string) bool { return path.Dir(name) == l.dir && varfile.IsAutomatic(name) }
	if top.Backend != nil || len(l.Vars)+len(l.Backends) > 0 || slices.ContainsFunc(l.Owned[l.dir], isAutomatic) {
		return true
	}
	configures := l.Marks[path.Join(l.dir, layout.LockFile)]
	for ref, provider := range top.Providers {
		configures = configures || ref.Alias == "" || len(provider.Body.Attributes)+len(provider.Body.Blocks) > 0
	}
	return configures && !d.calls.IsCalled(l.dir)
}

func (d *discovery) sideOf(l *loaded, e environment, library bool) *Side {
	side := &Side{Home: l.dir, Module: l.dir, Origin: func(name string) string { return name }}
	var layers []varfile.Layer
	if !library {
		layers = slices.Concat(varfile.FileLayers(varfile.Automatic(l.Tree, l.dir)), e.layers)
		side.VarFiles = varfile.FilesOf(layers)
	}
	template := graph.Root{Dir: l.dir, Target: l.target, Workspace: e.workspace}
	if l.anyWorkspace && !e.declared {
		template.Workspace = ""
	}
	if d.opts.Locate != nil {
		template.Locate = d.opts.Locate(l.dir, l.isNew)
	}
	if library || e.unknown || len(e.open) > 0 {
		template.Open = func(variable string) bool { return library || e.unknown || e.open[variable] }
	}
	rootWith := func(tree source.Tree, layers []varfile.Layer) (graph.Root, hcl.Diagnostics) {
		root := template
		root.Tree, root.Inputs = tree, map[string]*term.Term{}
		module, diags := d.env.Loader.Load(tree, root.Dir, root.Target.Kind)
		if diags.HasErrors() {
			return root, diags
		}
		root.Private, diags = d.varFiles.Assign(root.Inputs, tree, module, layers)
		for variable := range root.Inputs {
			// The doubtful file would override an automatic one.
			if e.open[variable] {
				delete(root.Inputs, variable)
			}
		}
		return root, diags
	}
	side.Root = func(tree source.Tree) (graph.Root, hcl.Diagnostics) { return rootWith(tree, layers) }
	side.Explicit = func(tree source.Tree) map[string]*term.Term {
		root, _ := rootWith(tree, e.layers)
		return root.Inputs
	}
	return side
}

// addRoots makes a half of each environment on each side.
func (d *discovery) addRoots(f *folder, sides [2]*loaded, variables varfile.Variables) {
	var plain [2]graph.Root
	named := [2]*workspace.Usage{{}, {}}
	established := sides[oldSide] != nil && sides[newSide] != nil
	for i, l := range sides {
		if l == nil {
			continue
		}
		var diags hcl.Diagnostics
		if plain[i], diags = d.sideOf(l, environment{}, false).Root(l.Tree); diags.HasErrors() {
			f.diags[i], sides[i] = slices.Concat(f.diags[i], diags), nil
			if slices.ContainsFunc(l.Owned[l.dir], d.change.Differs) {
				f.impact = impact.Certain
			}
			continue
		}
		named[i] = workspace.UsageOf(d.env, l.Closure, plain[i])
		established = established && len(l.Vars)+len(plain[i].Inputs) > 0
	}
	for i, l := range sides {
		if l == nil {
			continue
		}
		l.anyWorkspace = !named[oldSide].Used && !named[newSide].Used && (named[oldSide].Hidden || named[newSide].Hidden)
		environments := d.declaredEnvironments(l)
		if environments == nil {
			environments = inWorkspaces(environmentsOf(l, plain[i].Inputs, established), named[i], named[1-i])
			if l.isNew {
				f.assumptions = append(f.assumptions, assumptionsOn(f.dir, environments, named[i])...)
			}
			possible := d.varFiles.Possible(l.Index, l.dir, l.Belongings, variables, plain[i].Inputs)
			environments = append(environments, possibleEnvironments(l, possible, plain[i].Inputs, environments, named[i], named[1-i])...)
		}
		environments = d.withCommandLine(l, environments)
		for _, e := range environments {
			h, diags := d.halfOf(l, e, environments)
			f.diags[i] = slices.Concat(f.diags[i], diags)
			if h != nil {
				f.halves[i] = append(f.halves[i], h)
			}
		}
	}
}

func (d *discovery) halfOf(l *loaded, e environment, all []environment) (*half, hcl.Diagnostics) {
	h := &half{Side: d.sideOf(l, e, false), environment: e, dir: l.dir, closure: l.Closure, several: len(all) > 1, others: map[string]state.Location{}}
	root, diags := h.Root(l.Tree)
	if diags.HasErrors() {
		return nil, diags
	}
	h.inputs = term.Object(root.Inputs).Digest()
	block := state.OfBlock(l.Top().Backend, static.NewScope(d.env, root.Tree, l.Top(), root.Inputs))
	block.Private = root.Private
	exists := func(name string) bool {
		return slices.ContainsFunc(all, func(other environment) bool { return other.name == name })
	}
	var unmatched []*varfile.File
	for _, file := range l.Backends {
		name := file.Environment
		if exists(file.Alias) {
			name = file.Alias
		}
		switch {
		case e.declared || l.Top().Backend == nil:
		case name == "":
			h.backends = slices.Insert(h.backends, 0, file.Name)
		case name == e.name:
			h.backends = append(h.backends, file.Name)
		case !exists(name):
			unmatched = append(unmatched, file)
		}
	}
	var given []map[string]*term.Term
	for _, name := range h.backends {
		values, diags := d.varFiles.Values(l.Tree, name)
		if diags.HasErrors() {
			return nil, diags
		}
		given, block.Private = append(given, values), block.Private || l.Tree.Private(name)
	}
	h.state = block.Settled(l.dir, given...)
	for _, file := range unmatched {
		other := block.Settled(l.dir, append(slices.Clip(given), file.Values)...)
		other.Private = other.Private || l.Tree.Private(file.Name)
		h.others[file.Environment] = other
	}
	return h, nil
}
