package deploy

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/deploy/varfile"
	"github.com/tfshift/tfshift/refactor/internal/deploy/workspace"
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

// declaredEnvironments returns what the settings declare for a root, or nil. On
// the old side it leaves out the files that the change adds, and a deployment
// that has no others.
func (d *discovery) declaredEnvironments(l *loaded) []environment {
	present := func(names []string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
			_, err := l.Tree.Resolve(name)
			return err != nil && !l.isNew
		})
	}
	var environments []environment
	for _, declared := range d.opts.Settings.Deployments {
		files := present(declared.VarFiles)
		if declared.Root != l.dir || len(files) == 0 && len(declared.VarFiles) > 0 {
			continue
		}
		e := environment{name: declared.Name, declared: true, workspace: cmp.Or(declared.Workspace, workspace.Default)}
		e.layers, e.backends = append(varfile.FileLayers(files), varfile.Layer{Values: declared.Vars}), present(declared.BackendConfig)
		environments = append(environments, e)
	}
	return environments
}

// touchesDeclared reports whether a file that the user gives to a root differs.
func (d *discovery) touchesDeclared(dir string) bool {
	return slices.ContainsFunc(d.opts.Settings.Deployments, func(declared settings.Deployment) bool {
		return declared.Root == dir && slices.ContainsFunc(slices.Concat(declared.VarFiles, declared.BackendConfig), d.change.Differs)
	}) || slices.ContainsFunc(varfile.FilesOf(d.command), d.change.Differs)
}

// checkDeclarations refuses a declaration that names nothing, which would
// otherwise leave the real deployment unchecked.
func (d *discovery) checkDeclarations() error {
	var diags hcl.Diagnostics
	for _, declared := range d.opts.Settings.Deployments {
		if len(d.new.ConfigFiles(declared.Root)) == 0 {
			diags = append(diags, problem(declared.Range, "Root not found", "The folder %q does not exist, or holds no configuration.", declared.Root)...)
		}
		for _, name := range slices.Concat(declared.VarFiles, declared.BackendConfig) {
			if _, err := d.new.Tree.Resolve(name); err != nil {
				diags = append(diags, problem(declared.Range, "File not found", "%q cannot be read. Paths count from the deployment's root.", name)...)
			}
		}
	}
	for _, name := range varfile.FilesOf(d.command) {
		_, fileDiags := d.varFiles.Values(d.new.Tree, name)
		diags = append(diags, fileDiags...)
	}
	if diags.HasErrors() {
		return diags
	}
	for _, given := range d.command {
		if given.Name != "" && !d.anyDeclares(given.Name) {
			return fmt.Errorf("--var: no root declares a variable named %q", given.Name)
		}
	}
	return nil
}

func problem(at hcl.Range, summary, detail string, args ...any) hcl.Diagnostics {
	return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: summary, Detail: fmt.Sprintf(detail, args...), Subject: &at}}
}
