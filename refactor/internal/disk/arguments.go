package disk

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/eval"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// NamedIn stands for the changed files and folders that a data source's
// arguments name, since local_file, archive_file and external read them.
func (v *View) NamedIn(args *term.Term) *term.Term {
	var found []*term.Term
	var visit func(argument string, value *term.Term)
	visit = func(argument string, value *term.Term) {
		value = value.Bare()
		if value.IsSequence() || value.IsMapping() {
			for i, member := range value.Args() {
				if value.IsMapping() {
					argument = value.Keys()[i]
				}
				visit(argument, member)
			}
			return
		}
		isPath := strings.Contains(argument, "dir") || strings.Contains(argument, "file") || argument == "chart"
		name, whole := eval.TreeName(v.dir, value)
		// A path may as well lead into a vault or an API, so it counts only if it is known and not empty.
		mayBePath := name != v.dir && pathArgument.MatchString(argument)
		switch {
		case strings.HasPrefix(argument, "output"):
		case whole && (isPath || mayBePath || v.isChanged(name)) && (name != v.dir || argument != "working_dir"):
			found = append(found, v.digestChanged(strings.TrimPrefix(name+"/", "./"), func(string) bool { return true }),
				v.digestChanged(name, func(changed string) bool { return changed == name }))
		case isPath && value.Op() == term.OpTemplate:
			found = append(found, v.Fingerprint(name, ""))
		}
	}
	visit("", args)
	return term.Tuple(found...)
}

var pathArgument = regexp.MustCompile(`(^|_)(path|dir|directory|folder|file|chart)s?$`)

// HandedTo stands for the changed files that the inputs of an opaque module
// name, themselves or by their folder, since it may read them. It is nil if
// there are none.
func (v *View) HandedTo(inputs *term.Term) *term.Term {
	var found []*term.Term
	differ.Leaves(inputs, func(at differ.Path, value *term.Term) {
		value = value.Bare()
		if value.Op() != term.OpString || value.Text() == "" {
			return
		}
		if !strings.ContainsAny(value.Text(), "./") && !pathArgument.MatchString(at.Argument()) {
			return
		}
		name, whole := eval.TreeName(v.dir, value)
		counts := func(file string) bool {
			return file == name || (name == "." || strings.HasPrefix(file, name+"/")) && isContent(file)
		}
		if prefix := strings.TrimSuffix(name, "."); whole && slices.ContainsFunc(v.mayDiffer(prefix), counts) {
			found = append(found, v.digestChanged(prefix, counts))
		}
	})
	if found == nil {
		return nil
	}
	return term.Tuple(found...)
}
