// Package settings reads .tfshift.hcl.
//
// Every value is a constant, and every path is given as a name in the tree. An
// argument or block that is not known is an error, so that a misspelling cannot
// turn a safeguard off.
package settings

import (
	"path"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/treepath"
)

// Name is the name of a settings file.
const Name = ".tfshift.hcl"

// File is what one or more settings files say. The zero value says nothing.
type File struct {
	Engine          engine.Kind
	Deployments     []Deployment
	Waivers         []Waiver
	IgnoreArguments []Argument
	// Table holds the resource_type, data_source and provider blocks, and
	// Migrations the migration blocks. Their users check their content.
	Table, Migrations hclsyntax.Blocks

	ignore []string // patterns over names in the tree
}

// Deployment declares one state of a root.
type Deployment struct {
	Name string
	Root string
	// VarFiles and BackendConfig are in the order of the engine's flags.
	VarFiles, BackendConfig []string
	// Vars are set after VarFiles.
	Vars      map[string]*term.Term
	Workspace string // or "" for the default one
	Range     hcl.Range
}

// Waiver accepts the findings about one subject.
type Waiver struct {
	Subject string // an address, or what else a finding is about
	Rule    string // or "" for any
	Reason  string
	Range   hcl.Range
}

// Argument is an argument of a resource type.
type Argument struct{ Type, Name string }

// Load reads the file at the top of a tree and then the one in dir. Their lists
// add up, and the latter's engine wins. Neither has to exist.
func Load(loader *config.Loader, tree source.Tree, dir string) (*File, hcl.Diagnostics) {
	return read(loader, tree, slices.Compact([]string{".", dir}))
}

// OfModule reads only the file in dir, as a module ships it. It need not exist.
func OfModule(loader *config.Loader, tree source.Tree, dir string) (*File, hcl.Diagnostics) {
	return read(loader, tree, []string{dir})
}

func read(loader *config.Loader, tree source.Tree, dirs []string) (*File, hcl.Diagnostics) {
	d := &decoder{File: &File{}}
	for _, dir := range dirs {
		d.dir = dir
		switch file, diags := loader.Parse(tree, path.Join(dir, Name)); {
		case config.IsMissing(diags):
		case diags.HasErrors():
			d.diags = append(d.diags, diags...)
		default:
			d.file(file.Body)
		}
	}
	if d.diags.HasErrors() {
		return nil, d.diags
	}
	return d.File, nil
}

// Ignores reports whether an ignore pattern matches a name or a folder above it.
func (f *File) Ignores(name string) bool {
	for above := range treepath.UpFrom(name) {
		if len(f.ignore) == 0 || above == "." && name != "." {
			break
		}
		if slices.ContainsFunc(f.ignore, func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, above) }) {
			return true
		}
	}
	return false
}
