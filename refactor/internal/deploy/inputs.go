package deploy

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/settings"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Var is one --var or --var-file. Exactly one field is set.
type Var struct {
	Assignment string // NAME=VALUE
	File       string // a path on disk
}

// layer is one source of values for a root's variables.
type layer struct {
	file       string                // a var file in the tree
	values     map[string]*term.Term // or values that are the same on both sides
	name, text string                // or an assignment
	private    bool
}

func fileLayers(names []string) []layer {
	layers := make([]layer, len(names))
	for i, name := range names {
		layers[i].file = name
	}
	return layers
}

func filesOf(layers []layer) []string {
	var files []string
	for _, l := range layers {
		if l.file != "" {
			files = append(files, l.file)
		}
	}
	return files
}

// automaticRank orders the var files that the engine loads unasked. It is 0 for any other.
func automaticRank(name string) int {
	switch base := path.Base(name); {
	case base == "terraform.tfvars":
		return 1
	case base == "terraform.tfvars.json":
		return 2
	case strings.HasSuffix(strings.TrimSuffix(base, ".json"), ".auto.tfvars"):
		return 3
	}
	return 0
}

// automaticFiles lists the var files that the engine loads from a folder, lowest precedence first.
func automaticFiles(tree source.Tree, dir string) []string {
	entries, _ := tree.ReadDir(dir) // loading the module reports what is wrong
	var names []string
	for _, entry := range entries {
		if !entry.IsDir && automaticRank(entry.Name) > 0 {
			names = append(names, path.Join(dir, entry.Name))
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return automaticRank(a) - automaticRank(b) })
	return names
}

type fileValues struct {
	values map[string]*term.Term
	diags  hcl.Diagnostics
}

// valuesIn evaluates a var file. The caller must not change the map.
func (d *discovery) valuesIn(tree source.Tree, name string) (map[string]*term.Term, hcl.Diagnostics) {
	file, diags := d.env.Loader.Values(tree, name)
	if diags.HasErrors() {
		return nil, diags
	}
	result := d.values.Get(file, func() fileValues {
		result := fileValues{values: map[string]*term.Term{}}
		for _, key := range sortedKeys(file.Body.Attributes) {
			value, diags := settings.Constant(file.Body.Attributes[key].Expr)
			if diags.HasErrors() {
				return fileValues{diags: diags}
			}
			result.values[key] = value
		}
		return result
	})
	return result.values, result.diags
}

// assign lays values over inputs, and reports whether any of them is private.
func (d *discovery) assign(inputs map[string]*term.Term, tree source.Tree, module *config.Module, layers []layer) (private bool, diags hcl.Diagnostics) {
	for _, l := range layers {
		values := l.values
		switch {
		case l.file != "":
			values, diags = d.valuesIn(tree, l.file)
			l.private = tree.Private(l.file)
		case l.name != "" && module.Variables[l.name] != nil:
			values = map[string]*term.Term{}
			values[l.name], diags = parseAssigned(module.Variables[l.name], l.text)
		}
		if diags.HasErrors() {
			return false, diags
		}
		maps.Copy(inputs, values)
		private = private || l.private
	}
	return private, nil
}

// parseAssigned reads the text of -var or TF_VAR_, which is an expression only
// for a variable whose type is declared and not primitive.
func parseAssigned(variable *config.Variable, text string) (*term.Term, hcl.Diagnostics) {
	if !variable.Typed || variable.Type.IsPrimitiveType() {
		return term.String(text), nil
	}
	if expr, diags := config.ParseExpression([]byte(text), variable.Name); !diags.HasErrors() {
		if value, diags := settings.Constant(expr); !diags.HasErrors() {
			return value, nil
		}
	}
	return nil, problem(variable.Block.DefRange(), "Invalid value for variable", "The text given for %q is not a constant in HCL syntax, which its type calls for.", variable.Name)
}

// commandLayers reads --var and --var-file. A file in the tree is read from each side.
func (d *discovery) commandLayers() ([]layer, error) {
	var layers []layer
	for _, given := range d.opts.Vars {
		if given.File == "" {
			name, text, ok := strings.Cut(given.Assignment, "=")
			if name = strings.TrimSpace(name); !ok || name == "" {
				return nil, errors.New("--var takes NAME=VALUE")
			}
			layers = append(layers, layer{name: name, text: text})
			continue
		}
		data, err := os.ReadFile(given.File)
		if err != nil {
			return nil, fmt.Errorf("--var-file: %w", err)
		}
		name := d.treeName(given.File)
		if _, err := d.old.tree.ReadFile(name); err == nil && !outside(name) {
			layers = append(layers, layer{file: name})
			continue
		}
		base := filepath.Base(given.File)
		values, diags := d.valuesIn(source.Memory(map[string]string{base: string(data)}), base)
		if diags.HasErrors() {
			return nil, diags
		}
		layers = append(layers, layer{values: values, private: outside(name) || d.new.tree.Private(name)})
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
		absolute, err = filepath.Rel(d.change.pair.Top, absolute)
	}
	if err != nil {
		return ".."
	}
	return filepath.ToSlash(absolute)
}
