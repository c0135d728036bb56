package deploy

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/settings"
)

// isDeclared reports whether the user says that a folder is a root.
func (d *discovery) isDeclared(dir string, module *config.Module) bool {
	return d.isRequested(dir) || d.takesCommandLine(dir, module) ||
		slices.ContainsFunc(d.opts.Settings.Deployments, func(declared settings.Deployment) bool { return declared.Root == dir })
}

// isRequested reports whether Options.Roots names a folder or a deployment in it.
func (d *discovery) isRequested(dir string) bool {
	return slices.ContainsFunc(d.opts.Roots, func(name string) bool {
		return path.Clean(name) == dir || strings.HasPrefix(name, dir+":") ||
			slices.ContainsFunc(d.opts.Settings.Deployments, func(declared settings.Deployment) bool { return declared.Name == name && declared.Root == dir })
	})
}

// commandFolder returns the one folder that --var and --var-file are meant for:
// the current one or else DIR. It is "" if neither holds a module or unit.
func (d *discovery) commandFolder() string {
	scope := d.change.pair.Scope
	for _, dir := range []string{d.treeName("."), scope} {
		if within(scope, dir) && (d.new.configs[dir] != nil || d.new.unitFiles[dir]) {
			return dir
		}
	}
	return ""
}

// takesCommandLine reports whether --var and --var-file apply to a folder. With
// no one folder to go to, they go to each that nothing calls and that declares one of them.
func (d *discovery) takesCommandLine(dir string, module *config.Module) bool {
	switch {
	case len(d.command) == 0:
		return false
	case d.commandDir != "":
		return dir == d.commandDir
	case !within(d.change.pair.Scope, dir) || d.isCalled(dir) || d.unitSources[dir]:
		return false
	}
	return slices.ContainsFunc(d.command, func(l layer) bool {
		values := l.values
		if l.file != "" {
			values, _ = d.valuesIn(d.new.tree, l.file) // checkDeclarations reports what is wrong
		}
		return module.Variables[l.name] != nil || slices.ContainsFunc(sortedKeys(values), func(name string) bool { return module.Variables[name] != nil })
	})
}

// withCommandLine applies --var to every environment. --var-file makes an
// environment of its own, and the others then only constrain what is written.
func (d *discovery) withCommandLine(l *loaded, environments []environment) []environment {
	if !d.takesCommandLine(l.dir, l.top()) {
		return environments
	}
	assignments := slices.DeleteFunc(slices.Clone(d.command), func(given layer) bool { return given.name == "" })
	hasFiles := len(assignments) < len(d.command)
	var result []environment
	picked := false
	for _, e := range environments {
		files := filesOf(e.layers)
		if hasFiles && (len(files) == 0 || slices.Contains(filesOf(d.command), files[len(files)-1])) && (len(files) > 0 || len(l.vars) == 0) {
			e.layers, e.open, picked = d.command, nil, true
		} else {
			e.layers, e.aside = slices.Concat(e.layers, assignments), hasFiles
			for _, given := range assignments {
				delete(e.open, given.name)
			}
		}
		result = append(result, e)
	}
	if hasFiles && !picked {
		result = slices.DeleteFunc(result, func(e environment) bool { return e.name == "" })
		e := environment{layers: d.command}
		if !slices.ContainsFunc(environments, func(other environment) bool { return other.workspace != defaultWorkspace }) {
			e.workspace = defaultWorkspace
		}
		result = append(result, e)
	}
	return result
}

// declaredEnvironments returns what the settings declare for a root, or nil. On
// the old side it leaves out the files that the change adds, and a deployment
// that has no others.
func (d *discovery) declaredEnvironments(l *loaded) []environment {
	present := func(names []string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
			_, err := l.tree.Resolve(name)
			return err != nil && !l.isNew
		})
	}
	var environments []environment
	for _, declared := range d.opts.Settings.Deployments {
		files := present(declared.VarFiles)
		if declared.Root != l.dir || len(files) == 0 && len(declared.VarFiles) > 0 {
			continue
		}
		e := environment{name: declared.Name, declared: true, workspace: declared.Workspace, backends: present(declared.BackendConfig)}
		if e.layers = append(fileLayers(files), layer{values: declared.Vars}); e.workspace == "" {
			e.workspace = defaultWorkspace
		}
		environments = append(environments, e)
	}
	return environments
}

// touchesDeclared reports whether a file that the user gives to a root differs.
func (d *discovery) touchesDeclared(dir string) bool {
	return slices.ContainsFunc(d.opts.Settings.Deployments, func(declared settings.Deployment) bool {
		return declared.Root == dir && slices.ContainsFunc(slices.Concat(declared.VarFiles, declared.BackendConfig), d.change.differs)
	}) || slices.ContainsFunc(filesOf(d.command), d.change.differs)
}

// checkDeclarations refuses a declaration that names nothing, which would
// otherwise leave the real deployment unchecked.
func (d *discovery) checkDeclarations() error {
	var diags hcl.Diagnostics
	for _, declared := range d.opts.Settings.Deployments {
		if len(d.new.configFiles(declared.Root)) == 0 {
			diags = append(diags, problem(declared.Range, "Root not found", "The folder %q does not exist, or holds no configuration.", declared.Root)...)
		}
		for _, name := range slices.Concat(declared.VarFiles, declared.BackendConfig) {
			if _, err := d.new.tree.Resolve(name); err != nil {
				diags = append(diags, problem(declared.Range, "File not found", "%q cannot be read. Paths count from the deployment's root.", name)...)
			}
		}
	}
	for _, name := range filesOf(d.command) {
		_, fileDiags := d.valuesIn(d.new.tree, name)
		diags = append(diags, fileDiags...)
	}
	if diags.HasErrors() {
		return diags
	}
	for _, given := range d.command {
		if given.name != "" && !d.anyDeclares(given.name) {
			return fmt.Errorf("--var: no root declares a variable named %q", given.name)
		}
	}
	return nil
}

func (d *discovery) anyDeclares(variable string) bool {
	for _, v := range d.views() {
		for dir := range v.configs {
			if d.commandDir != "" && dir != d.commandDir && !d.new.unitFiles[d.commandDir] {
				continue
			}
			// A module that cannot be loaded has a better error to give.
			if module, _ := d.env.Loader.Load(v.tree, dir, engine.OpenTofu); module == nil || module.Variables[variable] != nil {
				return true
			}
		}
	}
	return false
}
