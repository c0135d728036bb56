package infer

import (
	"slices"
	"strings"

	"github.com/agext/levenshtein"
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/migrate/sink"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Redeclared reports whether only one of two modules has a variable, or they
// declare it with other words. Even a new description may tell of a new unit.
func Redeclared(old, current *config.Module, name string) bool {
	a, b := old.Variables[name], current.Variables[name]
	if a == nil || b == nil {
		return true
	}
	return !convertAlike(a, b) || Wording(old, a.Block.Range()) != Wording(current, b.Block.Range())
}

// convertAlike reports whether two variables make one value of whatever they are given.
func convertAlike(a, b *config.Variable) bool {
	return term.Same(graph.Unset(a), graph.Unset(b))
}

// meansTheSame reports whether a new part has the path of an old one, and nothing that is
// declared of it tells of another sense or unit. If the module now computes something else from it,
// that is a fix or a feature, which no caller should undo. To gain a type or a validation tells nothing.
func (p *pair) meansTheSame(current *part) bool {
	old := p.sides[before].byID[current.id]
	if old == nil || !old.isLeaf() || !current.isLeaf() {
		return false
	}
	typesAgree := old.Type.Equals(current.Type) || old.Type == cty.DynamicPseudoType || current.Type == cty.DynamicPseudoType && current.shaped
	// Of a number, a new default or one letter of the description may tell of a new unit.
	isMeasure := current.Type == cty.Number && !current.shaped
	defaultsAgree := !isMeasure || !old.optional || !current.optional || SameDefault(old.fallback, current.fallback)
	wasDescribed, wasValidated := p.sides[before].said(old.variable)
	described, validated := p.sides[after].said(current.variable)
	choicesAgree := slices.EqualFunc(old.choices, current.choices, cty.Value.RawEquals) || old.Type == cty.DynamicPseudoType
	const typo = 2
	wordsAgree := wasDescribed == described || !isMeasure && levenshtein.Distance(wasDescribed, described, nil) <= typo
	return typesAgree && defaultsAgree && choicesAgree && wordsAgree && (wasValidated == validated || wasValidated == "")
}

// SameDefault reports whether two defaults give an argument one value, though their types may differ.
func SameDefault(a, b cty.Value) bool {
	return term.Same(ops.AsArgument(term.FromValue(a)), ops.AsArgument(term.FromValue(b)))
}

// said returns the wording of a variable's description, and that of its validations.
func (s *side) said(variable *config.Variable) (description, conditions string) {
	if attribute := variable.Block.Body.Attributes["description"]; attribute != nil {
		description = Wording(s.Config, attribute.Expr.Range())
	}
	for _, condition := range variable.Validations {
		conditions += Wording(s.Config, condition.Range())
	}
	return description, conditions
}

// Wording returns the text of a piece of a module, without white space.
func Wording(module *config.Module, at hcl.Range) string {
	return strings.Join(strings.Fields(string(at.SliceBytes(module.File(at.Filename).Bytes))), "")
}

// isUncrossed reports whether a variable that used to reach another's argument now reaches the one
// of its own name. The author has then mended a mix-up, which to swap the callers would bring back.
func isUncrossed(current, old *part) bool {
	isNamesake := func(at *sink.Sink) bool { return at.Name == current.name }
	return slices.ContainsFunc(current.sinks, isNamesake) && !slices.ContainsFunc(old.sinks, isNamesake)
}
