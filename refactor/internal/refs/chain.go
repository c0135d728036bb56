package refs

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// StepKind is the way in which a step selects.
type StepKind uint8

// The kinds of step.
const (
	Attribute StepKind = iota // also the word that a chain starts with
	Index
	Splat
)

// Step is one link of a chain such as a.b[count.index].c[*].d.
type Step struct {
	Kind StepKind
	// Name is an attribute's name, or an index that is a literal string.
	Name string
	// Range includes the dot or the brackets.
	Range hcl.Range
	// Key is an index. A literal one has the range of the whole step.
	Key hclsyntax.Expression
	// Splat is the expression that ends with the last step that a splat applies to each element.
	Splat *hclsyntax.SplatExpr
}

// Chain returns the steps that an expression takes from its innermost operand.
// That operand is the first step if it is a word.
func Chain(expr hclsyntax.Expression) []Step {
	switch e := expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return appendSteps(nil, e.Traversal)
	case *hclsyntax.RelativeTraversalExpr:
		return appendSteps(Chain(e.Source), e.Traversal)
	case *hclsyntax.IndexExpr:
		return append(Chain(e.Collection), Step{Kind: Index, Range: e.BracketRange, Key: e.Key})
	case *hclsyntax.SplatExpr:
		return append(append(Chain(e.Source), Step{Kind: Splat, Range: e.MarkerRange, Splat: e}), Chain(e.Each)...)
	}
	return nil
}

func appendSteps(steps []Step, traversal hcl.Traversal) []Step {
	for _, traverser := range traversal {
		step := Step{Range: traverser.SourceRange()}
		switch t := traverser.(type) {
		case hcl.TraverseRoot:
			step.Name = t.Name
		case hcl.TraverseAttr:
			step.Name = t.Name
		case hcl.TraverseIndex:
			step.Kind, step.Key = Index, &hclsyntax.LiteralValueExpr{Val: t.Key, SrcRange: t.SrcRange}
			if t.Key.Type() == cty.String {
				step.Name = t.Key.AsString()
			}
		}
		steps = append(steps, step)
	}
	return steps
}

// Complete returns the whole chain that starts with an operand, and those of
// the operand's parents that lie around it.
func Complete(operand hclsyntax.Expression, parents []hclsyntax.Node) (hclsyntax.Expression, []hclsyntax.Node) {
	for ; len(parents) > 0; parents = parents[:len(parents)-1] {
		var inner, outer hclsyntax.Expression
		switch parent := parents[len(parents)-1].(type) {
		case *hclsyntax.RelativeTraversalExpr:
			inner, outer = parent.Source, parent
		case *hclsyntax.IndexExpr:
			inner, outer = parent.Collection, parent
		case *hclsyntax.SplatExpr:
			inner, outer = parent.Source, parent
		}
		if inner != operand {
			break
		}
		operand = outer
	}
	return operand, parents
}

// NameOf returns what the steps name, and how many of them that takes.
func NameOf(steps []Step) (Name, int) {
	traversal := hcl.Traversal{hcl.TraverseRoot{Name: steps[0].Name}}
	for _, step := range steps[1:] {
		if step.Kind != Attribute {
			break
		}
		traversal = append(traversal, hcl.TraverseAttr{Name: step.Name})
	}
	return Parse(traversal)
}
