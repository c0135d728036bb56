package deploy

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/deploy/varfile"
	"github.com/tfshift/tfshift/refactor/internal/deploy/workspace"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/treepath"
)

// Var is one --var or --var-file. Exactly one field is set.
type Var struct {
	Assignment string // NAME=VALUE
	File       string // a path on disk
}

// commandLayers reads --var and --var-file. A file in the tree is read from each side.
func (d *discovery) commandLayers() ([]varfile.Layer, error) {
	var layers []varfile.Layer
	for _, given := range d.opts.Vars {
		if given.File == "" {
			name, text, ok := strings.Cut(given.Assignment, "=")
			name = strings.TrimSpace(name)
			if !ok || name == "" {
				return nil, errors.New("--var takes NAME=VALUE")
			}
			layers = append(layers, varfile.Layer{Name: name, Text: text})
			continue
		}
		data, err := os.ReadFile(given.File)
		if err != nil {
			return nil, fmt.Errorf("--var-file: %w", err)
		}
		name := d.treeName(given.File)
		if _, err := d.old.Tree.ReadFile(name); err == nil && !treepath.Outside(name) {
			layers = append(layers, varfile.Layer{File: name})
			continue
		}
		base := filepath.Base(given.File)
		values, diags := d.varFiles.Values(source.Memory(map[string]string{base: string(data)}), base)
		if diags.HasErrors() {
			return nil, diags
		}
		layers = append(layers, varfile.Layer{Values: values, Private: treepath.Outside(name) || d.new.Tree.Private(name)})
	}
	return layers, nil
}

// treeName returns the name in the new tree of a path on disk, or ".." if it has none.
func (d *discovery) treeName(onDisk string) string {
	absolute, err := filepath.Abs(onDisk)
	if err == nil {
		absolute, err = filepath.EvalSymlinks(absolute)
	}
	if err == nil {
		absolute, err = filepath.Rel(d.pair.Top, absolute)
	}
	if err != nil {
		return ".."
	}
	return filepath.ToSlash(absolute)
}

// commandFolder returns the one folder that --var and --var-file are meant for:
// the current one or else DIR. It is "" if neither holds a module or unit.
func (d *discovery) commandFolder() string {
	scope := d.pair.Scope
	for _, dir := range []string{d.treeName("."), scope} {
		if treepath.Within(scope, dir) && (d.new.Configs[dir] != nil || d.new.UnitFiles[dir]) {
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
	case !treepath.Within(d.pair.Scope, dir) || d.calls.IsCalled(dir) || d.unitSources[dir] != nil:
		return false
	}
	return slices.ContainsFunc(d.command, func(l varfile.Layer) bool {
		values := l.Values
		if l.File != "" {
			values, _ = d.varFiles.Values(d.new.Tree, l.File) // checkDeclarations reports what is wrong
		}
		return module.Variables[l.Name] != nil || slices.ContainsFunc(slices.Sorted(maps.Keys(values)), func(name string) bool { return module.Variables[name] != nil })
	})
}

// withCommandLine applies --var to every environment. --var-file makes an
// environment of its own, and the others then only constrain what is written.
func (d *discovery) withCommandLine(l *loaded, environments []environment) []environment {
	if !d.takesCommandLine(l.dir, l.Top()) {
		return environments
	}
	assignments := slices.DeleteFunc(slices.Clone(d.command), func(given varfile.Layer) bool { return given.Name == "" })
	hasFiles := len(assignments) < len(d.command)
	var result []environment
	picked := false
	for _, e := range environments {
		files := varfile.FilesOf(e.layers)
		if hasFiles && (len(files) == 0 || slices.Contains(varfile.FilesOf(d.command), files[len(files)-1])) && (len(files) > 0 || len(l.Vars) == 0) {
			e.layers, e.open, picked = d.command, nil, true
		} else {
			e.layers, e.aside = slices.Concat(e.layers, assignments), hasFiles
			for _, given := range assignments {
				delete(e.open, given.Name)
			}
		}
		result = append(result, e)
	}
	if hasFiles && !picked {
		result = slices.DeleteFunc(result, func(e environment) bool { return e.name == "" })
		e := environment{layers: d.command}
		if !slices.ContainsFunc(environments, func(other environment) bool { return other.workspace != workspace.Default }) {
			e.workspace = workspace.Default
		}
		result = append(result, e)
	}
	return result
}

func (d *discovery) anyDeclares(variable string) bool {
	for _, v := range d.views() {
		for dir := range v.Configs {
			if d.commandDir != "" && dir != d.commandDir && !d.new.UnitFiles[d.commandDir] {
				continue
			}
			// A module that cannot be loaded has a better error to give.
			if module, _ := d.env.Loader.Load(v.Tree, dir, engine.OpenTofu); module == nil || module.Variables[variable] != nil {
				return true
			}
		}
	}
	return false
}
