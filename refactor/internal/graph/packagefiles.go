package graph

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/eval"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// mayDiffer lists the files with a prefix whose content may not be the same on
// the other side. In a remote package, which may be another release there, that
// is all of them.
func (f *files) mayDiffer(prefix string) []string {
	names, dir := f.builder.env.Changed, path.Dir(prefix+"_")
	if _, inner := f.find(dir); inner != dir {
		names, _ = f.Glob(dir, "**") // what cannot be listed cannot be read by the engine either
		names = slices.DeleteFunc(names, func(name string) bool { return strings.HasPrefix(name, ".git/") })
		for i, name := range names {
			names[i] = path.Join(dir, name)
		}
		slices.Sort(names)
	}
	first, _ := slices.BinarySearch(names, prefix)
	last := first
	for last < len(names) && strings.HasPrefix(names[last], prefix) {
		last++
	}
	return names[first:last]
}

var pathArgument = regexp.MustCompile(`(^|_)(path|dir|directory|folder|file|chart)s?$`)

// handedTo stands for the changed files that the inputs of an opaque module
// name, themselves or by their folder, since it may read them. It is nil if
// there are none.
func (f *files) handedTo(inputs *term.Term) *term.Term {
	var found []*term.Term
	differ.Leaves(inputs, func(at differ.Path, value *term.Term) {
		if value = value.Bare(); value.Op() != term.OpString || value.Text() == "" {
			return
		}
		if !strings.ContainsAny(value.Text(), "./") && !pathArgument.MatchString(at.Argument()) {
			return
		}
		name, whole := eval.TreeName(f.Dir(), value)
		counts := func(file string) bool {
			return file == name || (name == "." || strings.HasPrefix(file, name+"/")) && isContent(file)
		}
		if prefix := strings.TrimSuffix(name, "."); whole && slices.ContainsFunc(f.mayDiffer(prefix), counts) {
			found = append(found, f.digestChanged(prefix, counts))
		}
	})
	if found == nil {
		return nil
	}
	return term.Tuple(found...)
}
