// Package rename gives declarations new names, or moves one to another file.
//
// Every reference follows, as do imports, tests, callers and var files. It
// refuses a name that is taken, and a rename that another state would feel.
package rename

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/rewrite"
	"github.com/tfshift/tfshift/refactor/report"
)

// Names holds the new name of each declaration that gets one.
type Names map[refs.Name]refs.Name

// One reads a rename. to is an address of the same kind, or just the new name.
func One(module *rewrite.Module, from, to string) (Names, error) {
	old, err := module.Find(from)
	if err != nil {
		return nil, err
	}
	name, err := newName(old, to)
	if err == nil && name == old {
		err = fmt.Errorf("%s has that name already", old)
	}
	return Names{old: name}, err
}

// Matching returns the renames that a pattern makes. It is tried on each name,
// and where it finds nothing there, on the whole address.
func Matching(module *rewrite.Module, pattern, replacement string) (Names, error) {
	expression, err := regexp.Compile(pattern)
	if err != nil {
		return nil, err
	}
	names := Names{}
	for _, old := range rewrite.Sorted(module.Declarations) {
		subject := old.Label()
		if !expression.MatchString(subject) {
			subject = old.String()
		}
		result := expression.ReplaceAllString(subject, replacement)
		if result == subject {
			continue
		}
		name, err := newName(old, result)
		if err != nil && subject == old.String() && !strings.Contains(pattern, `.`) {
			continue // a pattern for names that happens to match the type
		}
		if err != nil {
			return nil, fmt.Errorf("%s would become %q: %w", old, result, err)
		}
		if name != old {
			names[old] = name
		}
	}
	if len(names) == 0 {
		return nil, fmt.Errorf("the pattern %s changes no name in this module", pattern)
	}
	return names, nil
}

func newName(old refs.Name, text string) (refs.Name, error) {
	name := old.WithLabel(text)
	if !hclsyntax.ValidIdentifier(text) {
		if !strings.Contains(text, ".") {
			return name, fmt.Errorf("%q is not a name\nA name starts with a letter or underscore, and holds only letters, digits, underscores and dashes", text)
		}
		var err error
		if name, err = rewrite.ParseName(text); err != nil {
			return name, err
		}
	}
	switch label := name.Label(); {
	case name != old.WithLabel(label):
		return name, fmt.Errorf("%s cannot become %s\nOnly the name can change, not the kind or the type", old, name)
	case name.Kind == refs.Variable && config.IsReservedVariable(label):
		return name, fmt.Errorf("%q has a meaning of its own in module blocks, and cannot name a variable", label)
	}
	return name, nil
}

type renamer struct {
	*rewrite.Workspace
	names Names
	edits *rewrite.Edits
	// undone are the moves that took the place of earlier blocks.
	undone []report.Block
	// reshapes says that a caller passes the module's outputs on whole, new names and all.
	reshapes bool
}

// Apply renames declarations, and writes the moved blocks that follow.
func Apply(w *rewrite.Workspace, names Names) (*rewrite.Rewrite, error) {
	r := &renamer{Workspace: w, names: names, edits: w.Tree.NewEdits()}
	moves, err := r.declarations()
	if err != nil {
		return nil, err
	}
	r.references()
	if err := r.variables(); err != nil {
		return nil, err
	}
	if err := r.outputs(); err != nil {
		return nil, err
	}
	result, err := w.Begin(r.edits)
	if err != nil {
		return nil, err
	}
	r.describe(result)
	return result, w.AddMoves(result, moves, "renamed")
}

func (r *renamer) declarations() ([]rewrite.Move, error) {
	var moves []rewrite.Move
	claimed := map[refs.Name]refs.Name{}
	for _, old := range rewrite.Sorted(r.names) {
		name := r.names[old]
		if other, twice := claimed[name]; twice {
			return nil, fmt.Errorf("%s and %s would both become %s", other, old, name)
		}
		claimed[name] = old
		if old.Stateful() {
			move := rewrite.Move{From: old.Address(), To: name.Address()}
			if file := r.Undo(r.edits, move); file != "" {
				r.undone = append(r.undone, move.In(file, "renamed back"))
			} else {
				moves = append(moves, move)
			}
		}
		if err := r.Vacant(name); err != nil {
			return nil, err
		}
		for _, declaration := range r.Declarations[old] {
			r.edits.Rename(declaration.NameRange(), name.Label())
		}
	}
	return moves, nil
}

func (r *renamer) references() {
	follow := func(old refs.Name, head []refs.Step) {
		if name, renamed := r.names[old]; renamed {
			r.edits.RenameStep(head[len(head)-1], name.Label())
		}
	}
	for _, use := range r.AllUses(r.Module) {
		follow(use.Name, use.Head)
	}
	for _, target := range r.Targets() {
		follow(target.Name, target.Head)
	}
}

// labels returns the new names of one kind of declaration.
func (r *renamer) labels(kind refs.Kind) map[string]string {
	labels := map[string]string{}
	for old, name := range r.names {
		if old.Kind == kind {
			labels[old.Name] = name.Name
		}
	}
	return labels
}
