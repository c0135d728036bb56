package deploy

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// isRoot reports whether a folder is run on its own. What a shared module may
// carry too (a provider block, a lock file, an empty backend for Terragrunt to
// fill) counts only where nothing calls it.
func (d *discovery) isRoot(l *loaded) bool {
	top := l.top()
	if d.isDeclared(l.dir, top) || l.marks[path.Join(l.dir, "terraform.tfstate")] {
		return true
	}
	hasValues := len(l.vars)+len(l.backends) > 0 || slices.ContainsFunc(l.owned[l.dir], func(name string) bool { return path.Dir(name) == l.dir && automaticRank(name) > 0 })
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
	established := sides[0] != nil && sides[1] != nil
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
		established = established && len(l.vars)+len(plain[i].Inputs) > 0
	}
	for i, l := range sides {
		if l == nil {
			continue
		}
		environments := d.declaredEnvironments(l)
		if environments == nil {
			environments = inWorkspaces(environmentsOf(l.top(), l.vars, plain[i].Inputs, established), named[i], named[1-i])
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
			assumptions = append(assumptions, fmt.Sprintf("%s is given %s together, in that order", folderInWords(dir), strings.Join(files, ", ")))
		}
		if named.used && e.workspace != "" {
			workspaces = append(workspaces, e.workspace)
		}
	}
	if len(workspaces) == len(environments) && named.required == nil {
		assumptions = append(assumptions, fmt.Sprintf("%s has no workspaces besides those that its code names: %s", folderInWords(dir), strings.Join(workspaces, ", ")))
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
	exists := func(name string) bool {
		return slices.ContainsFunc(all, func(other environment) bool { return other.name == name })
	}
	var unmatched []*varFile
	for _, file := range l.backends {
		name := file.environment
		if exists(file.alias) {
			name = file.alias
		}
		switch {
		case e.declared || l.top().Backend == nil:
		case name == "":
			h.backends = slices.Insert(h.backends, 0, file.name)
		case name == e.name:
			h.backends = append(h.backends, file.name)
		case !exists(name):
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
