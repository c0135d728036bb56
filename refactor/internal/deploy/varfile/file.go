// Package varfile finds a root's var and backend files, reads them, and works out
// which of them are used together.
//
// Nothing in a tree says that, so it goes by names and contents. Where two files
// may or may not be combined, what only the other one sets is left open, and
// never takes its default.
package varfile

import (
	"path"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/deploy/layout"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/treepath"
)

// File is a file that a root may be given with -var-file or -backend-config.
type File struct {
	Name string
	// Environment is what its path says besides that it holds values; "" if nothing.
	Environment string
	// Alias is the environment if the twofold words in its path name one too.
	Alias  string
	Values map[string]*term.Term

	shared bool // its own name says that others build on it
	staged bool // its path names a stage, such as prod
}

func describe(name, root string) *File {
	f := &File{Name: name}
	relative := withoutExtension(treepath.Below(treepath.CommonFolder(root, name), name))
	isFiller := func(word string) bool {
		return layout.Containers[word] || layout.Shared[word] || word == path.Base(root) && !layout.Stages[word]
	}
	var plain, aliased []string
	for segment := range strings.SplitSeq(relative, "/") {
		kept := slices.DeleteFunc(layout.Words(segment), isFiller)
		f.shared = len(kept) == 0 && !slices.Contains(layout.Words(segment), path.Base(root))
		f.staged = f.staged || slices.ContainsFunc(kept, func(word string) bool { return layout.Stages[strings.TrimRight(word, "0123456789")] })
		if !strings.EqualFold(segment, path.Base(root)) {
			wider := slices.DeleteFunc(layout.Words(segment), func(word string) bool { return isFiller(word) && !layout.Twofold[word] })
			plain, aliased = append(plain, strings.Join(kept, "-")), append(aliased, strings.Join(wider, "-"))
		}
	}
	f.Environment, f.Alias = path.Join(slices.Compact(plain)...), path.Join(slices.Compact(aliased)...)
	return f
}

// withoutExtension keeps one that names the environment, as in terraform.tfvars.eu or values.prod.
func withoutExtension(name string) string {
	extension := path.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	if layout.Stages.In(extension) || config.IsVarFile(stem) && extension != ".json" && extension != ".txt" {
		return name
	}
	return stem
}

// specificity orders the files of one environment: those that others build on come first.
func (f *File) specificity() int {
	depth := 2 * strings.Count(f.Name, "/")
	if f.shared {
		return depth
	}
	return depth + 1
}
