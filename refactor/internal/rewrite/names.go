package rewrite

import (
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
		if text == name.Label() || strings.HasSuffix(text, "."+name.Label()) || strings.HasPrefix(name.String(), text) {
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
