package restate

import (
	"maps"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// byBranch reduces an expression once for each branch of a choice that the caller
// wrote out, if that is all that it reads, and keeps the caller's condition. It is nil otherwise.
func (r reducer) byBranch(expr hclsyntax.Expression, to term.Constraint) *node {
	given := r.onlyChoice(expr)
	if given == nil {
		return nil
	}
	choice := given.bare().(*hclsyntax.ConditionalExpr) //nolint:forcetypeassert // onlyChoice returns no other
	var results []*node
	whole := given.part(choice).replacing([]hclsyntax.Expression{choice.TrueResult, choice.FalseResult}, func(branch hclsyntax.Expression) *node {
		inside := r
		inside.taken = map[hclsyntax.Expression]hclsyntax.Expression{choice: branch}
		maps.Copy(inside.taken, r.taken)
		results = append(results, inside.reduce(expr, to).settled())
		return results[len(results)-1]
	})
	switch then, otherwise := results[0], results[1]; {
	case whole.failed || !then.isLiteral() || !otherwise.isLiteral():
		return whole
	case then.isNull() && otherwise.isNull():
		return constantNode(null)
	case then.text == otherwise.text:
		return constantNode(then.value).madeOf(whole)
	case then.text == "true" && otherwise.text == "false":
		return given.part(choice.Condition)
	case then.text == "false" && otherwise.text == "true":
		return negate(given.part(choice.Condition))
	}
	return whole
}

// onlyChoice returns the caller's conditional that all references of an expression lead
// into, if its branches are written out and the expression does more than pass it on.
func (r reducer) onlyChoice(expr hclsyntax.Expression) *node {
	var found *node
	for _, reference := range expr.Variables() {
		choice, steps := r.firstChoice(reference)
		if choice == nil || found != nil && found.expr != choice.expr {
			return nil
		}
		if isObject := isObjectOrNull(choice); steps == 0 && !transforms(expr, isObject) || steps > 0 && !isObject {
			return nil
		}
		found = choice
	}
	return found
}

// firstChoice returns the first conditional with written branches along a reference, and how many steps follow it.
func (r reducer) firstChoice(reference hcl.Traversal) (*node, int) {
	n, steps := r.start(reference)
	for ; ; steps = steps[1:] {
		if choice, ok := n.bare().(*hclsyntax.ConditionalExpr); ok && (isObjectOrNull(n) || n.part(choice.TrueResult).isLiteral() && n.part(choice.FalseResult).isLiteral()) {
			return n, len(steps)
		}
		if len(steps) == 0 {
			return nil, 0
		}
		n = r.traverse(n, steps[:1])
	}
}

// transforms reports whether an expression computes something from a value, rather than holds it.
func transforms(expr hclsyntax.Expression, isObject bool) bool {
	switch expr.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		return false
	case *hclsyntax.ObjectConsExpr, *hclsyntax.TupleConsExpr, *hclsyntax.ForExpr:
		return isObject
	}
	return true
}

// isObjectOrNull reports whether a node is a conditional with an object or null in each branch.
func isObjectOrNull(n *node) bool {
	choice, ok := n.bare().(*hclsyntax.ConditionalExpr)
	is := func(branch hclsyntax.Expression) bool {
		_, isObject := branch.(*hclsyntax.ObjectConsExpr)
		return isObject || hcl.ExprAsKeyword(branch) == "null"
	}
	return ok && is(choice.TrueResult) && is(choice.FalseResult)
}

// decided returns the branch of a caller's conditional that is being reduced, or else the node itself.
func (r reducer) decided(n *node) *node {
	expr := r.taken[n.bare()]
	if expr == nil {
		return n
	}
	branch := n.part(expr)
	branch.declared, branch.fallback, branch.secretFallback = n.declared, n.fallback, n.secretFallback
	return branch
}
