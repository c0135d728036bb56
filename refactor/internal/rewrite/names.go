package rewrite

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/refs"
)

// ParseName reads the address of something that a module declares.
func ParseName(text string) (refs.Name, error) {
	traversal, diags := hclsyntax.ParseTraversalAbs([]byte(text), "", hcl.InitialPos)
	if diags.HasErrors() {
		return refs.Name{}, notAnAddress(text)
	}
	name, length := refs.Parse(traversal)
	name = orOutput(name)
	switch {
	case name.Kind == refs.Invalid, name.Kind == refs.Builtin:
		return refs.Name{}, notAnAddress(text)
	case length == len(traversal):
		return name, nil
	case name.Kind == refs.Call && refs.StepName(traversal, len(traversal)-1) != "":
		return refs.Name{}, fmt.Errorf("%s lies in another module\nRun the command in that module's folder. To move blocks into a new module, use tfshift extract", text)
	}
	return refs.Name{}, fmt.Errorf("%s is only a part of %s\nGive the whole block's address, with no key or attribute", text, name)
}

func notAnAddress(text string) error {
	return fmt.Errorf("%q is not an address\nWrite TYPE.NAME, data.TYPE.NAME, module.NAME, local.NAME, var.NAME or output.NAME", text)
}

// orOutput reads output.NAME as an output, which is what it means to a test and on the command line.
func orOutput(name refs.Name) refs.Name {
	if name.Resource.Mode == addr.Managed && name.Resource.Type == "output" {
		return refs.Name{Kind: refs.Output, Name: name.Resource.Name}
	}
	return name
}

// Label returns the last word of a name.
func Label(name refs.Name) string { return cmp.Or(name.Name, name.Resource.Name) }

// WithLabel returns a name with another last word.
func WithLabel(name refs.Name, label string) refs.Name {
	if name.Kind == refs.Resource {
		name.Resource.Name = label
	} else {
		name.Name = label
	}
	return name
}

// Address returns a resource or a module call as an end of a moved block.
func Address(name refs.Name) addr.Instance {
	if name.Kind == refs.Call {
		return addr.Instance{Module: addr.Root.Child(name.Name, addr.NoKey)}
	}
	return addr.Instance{Resource: name.Resource}
}

// Stateful reports whether a name stands for objects that need a moved block to follow it.
func Stateful(name refs.Name) bool {
	return name.Kind == refs.Call || name.Kind == refs.Resource && name.Resource.Mode == addr.Managed
}

// Sorted returns the names in a map by their spelling.
func Sorted[V any](byName map[refs.Name]V) []refs.Name {
	return slices.SortedFunc(maps.Keys(byName), func(a, b refs.Name) int { return strings.Compare(a.String(), b.String()) })
}

// Find returns the declared name that a user has spelled, or an error with the close matches.
func (m *Module) Find(text string) (refs.Name, error) {
	name, err := ParseName(text)
	if err == nil && m.Declarations[name] != nil {
		return name, nil
	}
	if err == nil {
		err = fmt.Errorf("this module does not declare %s", name)
	}
	if matches := m.closeTo(text); len(matches) > 0 {
		err = fmt.Errorf("%w\nDid you mean %s?", err, strings.Join(matches, " or ")) //nolint:staticcheck // the last line is a sentence for a person
	}
	return refs.Name{}, err
}

func (m *Module) closeTo(text string) []string {
	const tolerance, most = 3, 3
	distances := map[refs.Name]int{}
	for name := range m.Declarations {
		distance := levenshtein.Distance(text, name.String(), nil)
		if text == Label(name) || strings.HasSuffix(text, "."+Label(name)) || strings.HasPrefix(name.String(), text) {
			distance = min(distance, tolerance)
		}
		if distance <= tolerance {
			distances[name] = distance
		}
	}
	names := Sorted(distances)
	slices.SortStableFunc(names, func(a, b refs.Name) int { return distances[a] - distances[b] })
	var matches []string
	for _, name := range names[:min(most, len(names))] {
		matches = append(matches, name.String())
	}
	return matches
}

// Vacant returns an error if a name is taken: by a declaration, or by a moved
// or removed block that would catch whatever came to bear it.
func (w *Workspace) Vacant(name refs.Name) error {
	if others := w.Declarations[name]; others != nil {
		return Problem(others[0].NameRange(), name.String()+" is taken", "Choose another name.")
	}
	if !Stateful(name) {
		return nil
	}
	for _, removed := range w.Config.Removed {
		if removed.From == Address(name) {
			return Problem(removed.Block.DefRange(), name.String()+" is taken by a removed block", pastNameHelp)
		}
	}
	for _, moved := range w.Config.Moved {
		if moved.From.Block() == Address(name) && !w.undone[moved] {
			return Problem(moved.Block.DefRange(), name.String()+" is taken by a moved block", pastNameHelp)
		}
	}
	return nil
}

const pastNameHelp = "A state may still hold another object under that name. Choose another, or delete the block if every state has applied it."

// Problem returns an error in what was asked for, at the place in the tree that shows it.
func Problem(at hcl.Range, summary, detail string) error {
	return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: summary, Detail: detail, Subject: &at}}
}
