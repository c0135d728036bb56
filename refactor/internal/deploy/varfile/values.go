package varfile

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/memo"
	"github.com/tfshift/tfshift/refactor/internal/settings"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Layer is one source of values for a root's variables.
type Layer struct {
	File       string                // a var file in the tree
	Values     map[string]*term.Term // or values that are the same on both sides
	Name, Text string                // or an assignment
	Private    bool
}

// FileLayers returns a layer for each file.
func FileLayers(names []string) []Layer {
	layers := make([]Layer, len(names))
	for i, name := range names {
		layers[i].File = name
	}
	return layers
}

// FilesOf lists the files among some layers.
func FilesOf(layers []Layer) []string {
	var files []string
	for _, l := range layers {
		if l.File != "" {
			files = append(files, l.File)
		}
	}
	return files
}

// IsAutomatic reports whether the engine loads a var file unasked.
func IsAutomatic(name string) bool { return automaticRank(name) > 0 }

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

// Automatic lists the var files that the engine loads from a folder, lowest precedence first.
func Automatic(tree source.Tree, dir string) []string {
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

// Reader evaluates each var file once. It is safe for concurrent use.
type Reader struct {
	Loader *config.Loader
	values memo.Fallible[*config.File, map[string]*term.Term, hcl.Diagnostics]
}

// Values evaluates a var file. The caller must not change the map.
func (r *Reader) Values(tree source.Tree, name string) (map[string]*term.Term, hcl.Diagnostics) {
	file, diags := r.Loader.Values(tree, name)
	if diags.HasErrors() {
		return nil, diags
	}
	return r.values.Get(file, func() (map[string]*term.Term, hcl.Diagnostics) {
		values := map[string]*term.Term{}
		for _, key := range slices.Sorted(maps.Keys(file.Body.Attributes)) {
			value, diags := settings.Constant(file.Body.Attributes[key].Expr)
			if diags.HasErrors() {
				return nil, diags
			}
			values[key] = value
		}
		return values, nil
	})
}

// Assign lays values over inputs, and reports whether any of them is private.
func (r *Reader) Assign(inputs map[string]*term.Term, tree source.Tree, module *config.Module, layers []Layer) (private bool, diags hcl.Diagnostics) {
	for _, l := range layers {
		values := l.Values
		switch {
		case l.File != "":
			values, diags = r.Values(tree, l.File)
			l.Private = tree.Private(l.File)
		case l.Name != "" && module.Variables[l.Name] != nil:
			values = map[string]*term.Term{}
			values[l.Name], diags = ParseAssigned(module.Variables[l.Name], l.Text)
		}
		if diags.HasErrors() {
			return false, diags
		}
		maps.Copy(inputs, values)
		private = private || l.Private
	}
	return private, nil
}

// ParseAssigned reads the text of -var or TF_VAR_, which is an expression only
// for a variable whose type is declared and not primitive.
func ParseAssigned(variable *config.Variable, text string) (*term.Term, hcl.Diagnostics) {
	if !variable.Typed || variable.Type.IsPrimitiveType() {
		return term.String(text), nil
	}
	if expr, diags := config.ParseExpression([]byte(text), variable.Name); !diags.HasErrors() {
		if value, diags := settings.Constant(expr); !diags.HasErrors() {
			return value, nil
		}
	}
	return nil, hcl.Diagnostics{{
		Severity: hcl.DiagError, Summary: "Invalid value for variable", Subject: variable.Block.DefRange().Ptr(),
		Detail: fmt.Sprintf("The text given for %q is not a constant in HCL syntax, which its type calls for.", variable.Name),
	}}
}
