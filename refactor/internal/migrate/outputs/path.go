package outputs

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/internal/refs"
)

// Path leads to an output or into one, as a reference spells it: ids[0], connection.host or
// rules["a b"]. It may have one step to [EachMember] of a list or map, as in queues[*].url.
type Path string

// EachMember is the step that stands for any index or key.
const EachMember = "[*]"

// Step returns the path to a member.
func (p Path) Step(key cty.Value) Path {
	if key.Type() == cty.String && hclsyntax.ValidIdentifier(key.AsString()) {
		return p + "." + Path(key.AsString())
	}
	return p + "[" + Path(hclwrite.Literal(key)) + "]"
}

// HasIndex reports whether any step of the path is a literal in brackets.
func (p Path) HasIndex() bool {
	return strings.Contains(strings.Replace(string(p), EachMember, "", 1), "[")
}

// Steps returns the names along a path up to any literal index, with [refs.AnyMember] for [EachMember].
func (p Path) Steps() []string {
	named, _, _ := strings.Cut(strings.Replace(string(p), EachMember, "."+refs.AnyMember, 1), "[")
	return strings.Split(named, ".")
}

// leads reports whether another path starts with all of one that has no index.
func (p Path) leads(other Path) bool {
	steps, longer := p.Steps(), other.Steps()
	return len(longer) >= len(steps) && slices.Equal(longer[:len(steps)], steps)
}

// Output returns the output that the path starts with.
func (p Path) Output() string {
	name, _ := p.Cut()
	return name
}

// Cut returns the output that the path starts with, and the steps within it.
func (p Path) Cut() (output string, within Path) {
	if i := strings.IndexAny(string(p), ".["); i >= 0 {
		return string(p[:i]), p[i:]
	}
	return string(p), ""
}

// Around returns the steps before and after [EachMember], and whether the path has that.
func (p Path) Around() (collection, member Path, found bool) {
	before, after, found := strings.Cut(string(p), EachMember)
	return Path(before), Path(after), found
}
