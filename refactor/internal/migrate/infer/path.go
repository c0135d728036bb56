package infer

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/hclwrite"
)

// Path leads to an output or into one, as a reference spells it: ids[0], connection.host or rules["a b"].
type Path string

// Step returns the path to a member.
func (p Path) Step(key cty.Value) Path {
	if key.Type() == cty.String && hclsyntax.ValidIdentifier(key.AsString()) {
		return p + "." + Path(key.AsString())
	}
	return p + "[" + Path(hclwrite.Literal(key)) + "]"
}

// HasIndex reports whether any step of the path is in brackets.
func (p Path) HasIndex() bool { return strings.Contains(string(p), "[") }

// Steps returns the names along a path that has no index.
func (p Path) Steps() []string { return strings.Split(string(p), ".") }

// Leads reports whether some names start with those of a path that has no index.
func (p Path) Leads(names []string) bool {
	steps := p.Steps()
	return len(names) >= len(steps) && slices.Equal(names[:len(steps)], steps)
}

// Cut returns the output that the path starts with, and the steps within it.
func (p Path) Cut() (output string, within Path) {
	if i := strings.IndexAny(string(p), ".["); i >= 0 {
		return string(p[:i]), p[i:]
	}
	return string(p), ""
}
