package rewrite

import (
	"path"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/source"
)

// Files parses the files of a tree, and remembers them for the sake of edits.
type Files struct {
	source.Tree
	loader   *config.Loader
	parsed   map[string]*config.File
	comments map[string]hclwrite.Comments
}

// NewFiles returns the files of a tree.
func NewFiles(loader *config.Loader, tree source.Tree) *Files {
	return &Files{Tree: tree, loader: loader, parsed: map[string]*config.File{}, comments: map[string]hclwrite.Comments{}}
}

// Parse reads a file of configuration, of tests, of Terragrunt or of values.
func (f *Files) Parse(name string) (*config.File, error) {
	parse := f.loader.Parse
	if config.IsVarFile(name) {
		parse = f.loader.Values
	}
	file, diags := parse(f.Tree, name)
	if diags.HasErrors() {
		return nil, diags
	}
	f.parsed[name] = file
	return file, nil
}

// In parses the files of a folder whose names are wanted. A folder that is absent has none.
func (f *Files) In(dir string, wanted func(name string) bool) ([]*config.File, error) {
	entries, _ := f.ReadDir(dir)
	var files []*config.File
	for _, entry := range entries {
		if !entry.IsDir && wanted(entry.Name) {
			file, err := f.Parse(path.Join(dir, entry.Name))
			if err != nil {
				return nil, err
			}
			files = append(files, file)
		}
	}
	return files, nil
}

// Holding returns the parsed file in which a range lies.
func (f *Files) Holding(at hcl.Range) *config.File { return f.parsed[at.Filename] }

// SameFolder reports whether two names lead to one folder.
func (f *Files) SameFolder(a, b string) bool { return a == b || f.real(a) == f.real(b) }

func (f *Files) real(name string) string {
	if resolved, err := f.Resolve(name); err == nil {
		return resolved
	}
	return name
}
