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
	"errors"
	"fmt"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/memo"
	"github.com/tfshift/tfshift/refactor/internal/source"
)

// Loader parses each distinct file once, whichever tree holds it. It is safe
// for concurrent use. A tree must be comparable and must not change.
type Loader struct {
	folders memoized[folderKey, *Module]
	modules memoized[string, *Module] // by the identity of their files
	files   memoized[fileKey, *File]
	parsers chan struct{} // bounds the files being read and parsed at one time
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
func NewLoader() *Loader {
	return &Loader{parsers: make(chan struct{}, 2*runtime.GOMAXPROCS(0))}
}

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
	files := make([]*File, len(names))
	diags := make([]hcl.Diagnostics, len(names))
	var group sync.WaitGroup
	for i, name := range names {
		l.parsers <- struct{}{}
		group.Go(func() {
			defer func() { <-l.parsers }()
			files[i], diags[i] = l.Parse(tree, path.Join(dir, name))
		})
	}
	group.Wait()
	// A file that is listed but absent is a broken link, not a missing module.
	all := slices.Concat(diags...)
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

type missing struct{}

// IsMissing reports whether diags say that the file or folder asked for is
// absent, or that the folder holds no configuration.
func IsMissing(diags hcl.Diagnostics) bool {
	return len(diags) == 1 && diags[0].Extra == missing{}
}

func unreadable(name string, err error) hcl.Diagnostics {
	diag := &hcl.Diagnostic{Severity: hcl.DiagError, Summary: fmt.Sprintf("Cannot read %q", name), Detail: err.Error() + "."}
	if errors.Is(err, fs.ErrNotExist) {
		diag.Detail, diag.Extra = "It does not exist.", missing{}
	}
	return hcl.Diagnostics{diag}
}

// withoutContent drops the parser's details, which may quote the file.
func withoutContent(diags hcl.Diagnostics) hcl.Diagnostics {
	var out hcl.Diagnostics
	for _, diag := range diags {
		if diag.Subject != nil && diag.Extra != (quotesNothing{}) {
			summary, _, _ := strings.Cut(diag.Summary, `"`)
			diag = &hcl.Diagnostic{
				Severity: diag.Severity, Summary: strings.TrimSpace(summary), Subject: diag.Subject,
				Detail: "The text is not shown, because this file may hold secrets.",
			}
		}
		out = append(out, diag)
	}
	return out
}

// IsConfigFile reports whether either engine loads a file of that name as part
// of a module.
func IsConfigFile(name string) bool {
	base := path.Base(name)
	extension := path.Ext(strings.TrimSuffix(base, ".json"))
	return !strings.HasPrefix(base, ".") && (extension == ".tf" || extension == ".tofu")
}

func isOverride(name string) bool {
	base := strings.TrimSuffix(path.Base(name), ".json")
	stem := strings.TrimSuffix(base, path.Ext(base))
	return IsConfigFile(name) && (stem == "override" || strings.HasSuffix(stem, "_override"))
}

// selectFiles lists the files that the engine loads, in its order.
func selectFiles(entries []source.Entry, kind engine.Kind) []string {
	var primary, overrides []string
	hidden := map[string]bool{}
	for _, entry := range entries {
		if entry.IsDir || !IsConfigFile(entry.Name) {
			continue
		}
		base := strings.TrimSuffix(entry.Name, ".json")
		if stem, isTofu := strings.CutSuffix(base, ".tofu"); isTofu {
			if kind != engine.OpenTofu {
				continue
			}
			hidden[stem+".tf"+entry.Name[len(base):]] = true
		}
		if isOverride(entry.Name) {
			overrides = append(overrides, entry.Name)
		} else {
			primary = append(primary, entry.Name)
		}
	}
	return slices.DeleteFunc(append(primary, overrides...), func(name string) bool { return hidden[name] })
}
