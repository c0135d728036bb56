// Package config reads the files of a module folder into one model.
//
// It accepts what any Terraform from 0.13 on or any OpenTofu accepts, applies
// override files, and gives JSON syntax the nodes of the native syntax. It
// refuses what no engine would load, where that changes what a module means,
// and input past its limits, before the parser can exhaust time or stack.
// Nothing is evaluated except constants. A result that comes with errors is nil,
// and all results are shared, so callers must not change them.
package config

import (
	"fmt"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/memo"
	"github.com/tfshift/tfshift/refactor/internal/parallel"
	"github.com/tfshift/tfshift/refactor/internal/source"
)

// Loader parses each distinct file once, whichever tree holds it. It is safe
// for concurrent use. A tree must be comparable and must not change.
type Loader struct {
	folders memoized[folderKey, *Module]
	modules memoized[string, *Module] // by the identity of their files
	files   memoized[fileKey, *File]
}

type folderKey struct {
	tree source.Tree
	dir  string
	kind engine.Kind
}

type fileKey struct {
	name    string
	format  format
	content string
}

// memoized keeps diagnostics too, which callers may append to.
type memoized[K comparable, V any] struct {
	results memo.Fallible[K, V, hcl.Diagnostics]
}

func (m *memoized[K, V]) get(key K, compute func() (V, hcl.Diagnostics)) (V, hcl.Diagnostics) {
	value, diags := m.results.Get(key, compute)
	return value, slices.Clip(diags)
}

// NewLoader returns a loader that has read nothing yet.
func NewLoader() *Loader { return &Loader{} }

// Load reads the module in dir. Where that folder has the same files in two
// trees, both give the same pointer.
func (l *Loader) Load(tree source.Tree, dir string, kind engine.Kind) (*Module, hcl.Diagnostics) {
	return l.folders.get(folderKey{tree, dir, kind}, func() (*Module, hcl.Diagnostics) {
		entries, err := tree.ReadDir(dir)
		if err != nil {
			return nil, unreadable(dir, err)
		}
		names := selectFiles(entries, kind)
		if len(names) == 0 {
			return nil, hcl.Diagnostics{{
				Severity: hcl.DiagError, Summary: "No configuration files",
				Detail: fmt.Sprintf("The folder %q holds no module.", dir), Extra: missing{},
			}}
		}
		files, diags := l.readAll(tree, dir, names)
		if diags.HasErrors() {
			return nil, diags
		}
		return l.modules.get(identity(files, kind), func() (*Module, hcl.Diagnostics) { return decode(dir, files, kind) })
	})
}

// identity is equal for file lists that decode alike. The engines differ only
// over what an override file may hold.
func identity(files []*File, kind engine.Kind) string {
	var key []byte
	for _, file := range files {
		key = fmt.Appendf(key, "%p %t,", file, file.Override && kind == engine.Terraform)
	}
	return string(key)
}

func (l *Loader) readAll(tree source.Tree, dir string, names []string) ([]*File, hcl.Diagnostics) {
	type parsed struct {
		file  *File
		diags hcl.Diagnostics
	}
	results := parallel.Map(names, func(name string) parsed {
		file, diags := l.Parse(tree, path.Join(dir, name))
		return parsed{file, diags}
	})
	var files []*File
	var all hcl.Diagnostics
	for _, result := range results {
		files, all = append(files, result.file), append(all, result.diags...)
	}
	// A file that is listed but absent is a broken link, not a missing module.
	for _, diag := range all {
		if diag.Extra == (missing{}) {
			diag.Extra = nil
		}
	}
	return files, all
}

// Parse reads any file in the native syntax, or a module's file in JSON syntax.
func (l *Loader) Parse(tree source.Tree, name string) (*File, hcl.Diagnostics) {
	file, diags := l.read(tree, name, configuration)
	if diags.HasErrors() && tree.Private(name) {
		return nil, withoutContent(diags)
	}
	return file, diags
}

// Values reads a .tfvars or .tfvars.json file, whose Body has only attributes.
// Its diagnostics quote nothing from the file.
func (l *Loader) Values(tree source.Tree, name string) (*File, hcl.Diagnostics) {
	file, diags := l.read(tree, name, values)
	return file, withoutContent(diags)
}

func (l *Loader) read(tree source.Tree, name string, format format) (*File, hcl.Diagnostics) {
	src, err := tree.ReadFile(name)
	if err != nil {
		return nil, unreadable(name, err)
	}
	if diags := checkBytes(src, name); diags != nil {
		return nil, diags
	}
	return l.files.get(fileKey{name, format, string(src)}, func() (*File, hcl.Diagnostics) {
		return parseFile(src, name, format)
	})
}
