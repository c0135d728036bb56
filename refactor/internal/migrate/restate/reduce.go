package restate

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/internal/eval"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/provider"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// reducer works out one formula over the caller's text.
type reducer struct {
	formula []byte
	// undoes says that the module does again what the formula undoes.
	undoes bool
	// readsSecret says that it reads a sensitive variable, whose attributes' defaults are sensitive too.
	readsSecret bool
	variable    func(name string) *node
	bound       map[string]*node // loop variables
	// taken holds the branch that is being reduced, by the caller's conditional.
	taken map[hclsyntax.Expression]hclsyntax.Expression
	*effects
}

// effects is what the reductions for one site share.
type effects struct {
	containers map[hclsyntax.Expression]*container
	// pin says whether to write out a default that has changed, and pinned that there was one.
	pin, pinned bool
	// laidOut says that lines were made, which need indenting.
	laidOut bool
}

func (r reducer) with(name string, value *node) reducer {
	r.bound = maps.Clone(r.bound)
	if r.bound == nil {
		r.bound = map[string]*node{}
	}
	r.bound[name] = value
	return r
}

// operand reduces an expression whose value is going to be looked at.
func (r reducer) operand(expr hclsyntax.Expression) *node { return r.reduce(expr, untyped).settled() }

// reduce returns what to write for an expression whose value goes to a variable or attribute of a type.
func (r reducer) reduce(expr hclsyntax.Expression, to term.Constraint) *node {
	if value, ok := literalValue(expr); ok && (value.Type().IsPrimitiveType() || value.IsNull()) {
		return constantNode(value)
	}
	if chosen := r.byBranch(expr, to); chosen != nil {
		return chosen
	}
	switch expr := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return r.reduce(expr.Expression, to)
	case *hclsyntax.ScopeTraversalExpr:
		return r.reference(expr.Traversal)
	case *hclsyntax.RelativeTraversalExpr:
		return r.traverse(r.operand(expr.Source), expr.Traversal)
	case *hclsyntax.IndexExpr:
		if key := r.operand(expr.Key); key.isLiteral() && !key.isNull() && (key.value.Type() == cty.String || !key.written && isPosition(key.value)) {
			return r.index(r.operand(expr.Collection), key.value)
		}
	case *hclsyntax.ObjectConsExpr:
		return r.object(expr, to)
	case *hclsyntax.TupleConsExpr:
		return r.tuple(expr, to)
	case *hclsyntax.ForExpr:
		if expr.CondExpr == nil && !expr.Group {
			return r.loop(expr, r.operand(expr.CollExpr), to)
		}
	case *hclsyntax.ConditionalExpr:
		return r.conditional(expr, to)
	case *hclsyntax.UnaryOpExpr:
		if expr.Op == hclsyntax.OpLogicalNot {
			return negate(r.operand(expr.Val))
		}
	case *hclsyntax.TemplateExpr:
		if joined := r.substitute(expr); joined.isLiteral() || strings.Contains(joined.text, "%{") {
			return joined
		}
		return r.template(expr)
	case *hclsyntax.BinaryOpExpr:
		return r.binary(expr)
	case *hclsyntax.FunctionCallExpr:
		return r.call(expr, to)
	}
	return r.substitute(expr)
}

func isPosition(key cty.Value) bool {
	i, isWhole := term.FromValue(key).Int()
	return key.Type() == cty.Number && isWhole && i >= 0
}

func (r reducer) reference(traversal hcl.Traversal) *node { return r.traverse(r.start(traversal)) }

// start returns the variable that a reference starts with, and the steps after it.
func (r reducer) start(reference hcl.Traversal) (*node, hcl.Traversal) {
	if value := r.bound[reference.RootName()]; value != nil {
		return r.decided(value), reference[1:]
	}
	name, steps := refs.Parse(reference)
	return r.decided(r.variable(name.Name)), reference[steps:]
}

func (r reducer) traverse(n *node, steps hcl.Traversal) *node {
	for _, step := range steps {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			n = r.decided(r.attribute(n.settled(), step.Name))
		case hcl.TraverseIndex:
			n = r.decided(r.index(n.settled(), step.Key))
		}
	}
	return n
}

func (r reducer) conditional(expr *hclsyntax.ConditionalExpr, to term.Constraint) *node {
	condition := r.operand(expr.Condition)
	if truth, known := truthOf(condition); known {
		branch := expr.FalseResult
		if truth {
			branch = expr.TrueResult
		}
		return r.reduce(branch, to).madeOf(condition)
	}
	then, otherwise := r.reduce(expr.TrueResult, to).settled(), r.reduce(expr.FalseResult, to).settled()
	if choice, ok := condition.bare().(*hclsyntax.UnaryOpExpr); ok {
		condition, then, otherwise = condition.part(choice.Val), otherwise, then
	}
	return derived(condition.within(disjunction)+" ? "+then.within(disjunction)+" : "+otherwise.text, conditional, condition, then, otherwise)
}

func truthOf(n *node) (truth, known bool) {
	if !n.isLiteral() || n.value.IsNull() {
		return false, false
	}
	value := conform(n.value, term.Constraint{Type: cty.Bool})
	return value.Type() == cty.Bool && value.True(), value.Type() == cty.Bool
}

var opposites = map[*hclsyntax.Operation]*hclsyntax.Operation{
	hclsyntax.OpEqual: hclsyntax.OpNotEqual, hclsyntax.OpNotEqual: hclsyntax.OpEqual,
}

// undone holds the operation that each takes back.
var undone = map[*hclsyntax.Operation]*hclsyntax.Operation{
	hclsyntax.OpDivide: hclsyntax.OpMultiply, hclsyntax.OpSubtract: hclsyntax.OpAdd, hclsyntax.OpAdd: hclsyntax.OpSubtract,
}

func negate(n *node) *node {
	if truth, known := truthOf(n); known {
		return constantNode(cty.BoolVal(!truth)).madeOf(n)
	}
	switch expr := n.bare().(type) {
	case *hclsyntax.UnaryOpExpr:
		inner := n.part(expr.Val)
		return inner.part(inner.bare())
	case *hclsyntax.BinaryOpExpr:
		if opposite := opposites[expr.Op]; opposite != nil {
			return infix(n.part(expr.LHS), opposite, n.part(expr.RHS))
		}
	}
	return derived("!"+n.within(unary), unary, n)
}

func infix(left *node, op *hclsyntax.Operation, right *node) *node {
	operator := operators[op]
	return derived(left.within(operator.binds)+" "+operator.text+" "+right.within(operator.binds+1), operator.binds, left, right)
}

func (r reducer) binary(expr *hclsyntax.BinaryOpExpr) *node {
	left, right := r.operand(expr.LHS), r.operand(expr.RHS)
	if left.isLiteral() && right.isLiteral() {
		literal := func(n *node) hclsyntax.Expression { return &hclsyntax.LiteralValueExpr{Val: n.converted()} }
		const maxDigits = 24 // a third stays a division
		value, diags := (&hclsyntax.BinaryOpExpr{LHS: literal(left), Op: expr.Op, RHS: literal(right)}).Value(nil)
		if !diags.HasErrors() && len(spell(value)) <= maxDigits {
			return constantNode(value).madeOf(left, right)
		}
	}
	switch expr.Op {
	case hclsyntax.OpEqual, hclsyntax.OpNotEqual:
		if right.isNull() && left.neverNull() {
			return constantNode(cty.BoolVal(expr.Op == hclsyntax.OpNotEqual)).madeOf(left)
		}
	case hclsyntax.OpDivide, hclsyntax.OpSubtract, hclsyntax.OpAdd:
		if inner, ok := left.bare().(*hclsyntax.BinaryOpExpr); ok && inner.Op == undone[expr.Op] && left.part(inner.RHS).text == right.text {
			return left.part(inner.LHS)
		}
	case hclsyntax.OpLogicalAnd, hclsyntax.OpLogicalOr:
		for _, sides := range [][2]*node{{left, right}, {right, left}} {
			switch truth, known := truthOf(sides[0]); {
			case known && truth == (expr.Op == hclsyntax.OpLogicalOr):
				return sides[0]
			case known:
				return sides[1]
			}
		}
	}
	return infix(left, expr.Op, right)
}

// template joins the caller's strings into the formula's, so that no quotes nest.
func (r reducer) template(expr *hclsyntax.TemplateExpr) *node {
	var text strings.Builder
	parts := make([]*node, len(expr.Parts))
	for i, part := range expr.Parts {
		parts[i] = r.operand(part)
		switch _, isTemplate := parts[i].bare().(*hclsyntax.TemplateExpr); {
		case parts[i].isLiteral() && parts[i].value.Type().IsPrimitiveType() && !parts[i].isNull():
			text.WriteString(quotedContent(parts[i].converted()))
		case isTemplate && parts[i].text[0] == '"':
			text.WriteString(parts[i].text[1 : len(parts[i].text)-1])
		default:
			text.WriteString("${" + parts[i].text + "}")
		}
	}
	return derived(`"`+text.String()+`"`, primary, parts...)
}

// substitute puts the caller's text in place of each reference, or gives the value if all are literals.
func (r reducer) substitute(expr hclsyntax.Expression) *node {
	start := expr.Range().Start.Byte
	scope := literals{}
	var edits []hclwrite.Edit
	var operands []*node
	for _, reference := range expr.Variables() {
		n, at := r.reference(reference).settled(), reference.SourceRange()
		operands = append(operands, n)
		if n.isLiteral() {
			scope[at.Start.Byte] = term.FromValue(n.converted())
		}
		text := n.text
		if !r.isEnclosed(at) {
			text = n.within(primary)
		}
		edits = append(edits, hclwrite.Edit{Start: at.Start.Byte - start, End: at.End.Byte - start, Text: text})
	}
	if len(scope) == len(operands) {
		machine := ops.NewMachine(provider.Builtin())
		switch outcome := (&eval.Evaluator{Machine: machine, Scope: scope}).Evaluate(expr); {
		case outcome.Failure != nil:
			return failure(operands...)
		case outcome.Value.Known() && !outcome.Value.Has(term.Sensitive):
			return constantNode(outcome.Value.Value()).madeOf(operands...)
		}
	}
	text, _ := hclwrite.Splice(expr.Range().SliceBytes(r.formula), edits) // references do not overlap
	return derived(string(text), sourceNode(r.formula, expr, nil).binds, operands...)
}

// isEnclosed reports whether a piece of the formula stands between brackets or commas, where nothing needs parentheses.
func (r reducer) isEnclosed(at hcl.Range) bool {
	before, after := bytes.TrimSpace(r.formula[:at.Start.Byte]), bytes.TrimSpace(r.formula[at.End.Byte:])
	return len(before) > 0 && len(after) > 0 && bytes.ContainsAny(before[len(before)-1:], "(,[{") && bytes.ContainsAny(after[:1], "),]}")
}

// literals gives the references in a formula their values, by where they start.
type literals map[int]*term.Term

func (l literals) Resolve(reference hcl.Traversal) (*term.Term, int) {
	return l[reference.SourceRange().Start.Byte], len(reference)
}

// uses reports whether an expression, which may be nil, reads a loop variable.
func uses(expr hclsyntax.Expression, name string) bool {
	return expr != nil && slices.ContainsFunc(expr.Variables(), func(reference hcl.Traversal) bool { return reference.RootName() == name })
}
