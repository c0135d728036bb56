package restate

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// precedence says how tightly an expression binds.
type precedence uint8

const (
	conditional precedence = iota
	disjunction
	conjunction
	equality
	comparison
	sum
	product
	unary
	primary
)

var operators = map[*hclsyntax.Operation]struct {
	text  string
	binds precedence
}{
	hclsyntax.OpLogicalOr: {"||", disjunction}, hclsyntax.OpLogicalAnd: {"&&", conjunction},
	hclsyntax.OpEqual: {"==", equality}, hclsyntax.OpNotEqual: {"!=", equality},
	hclsyntax.OpLessThan: {"<", comparison}, hclsyntax.OpLessThanOrEqual: {"<=", comparison},
	hclsyntax.OpGreaterThan: {">", comparison}, hclsyntax.OpGreaterThanOrEqual: {">=", comparison},
	hclsyntax.OpAdd: {"+", sum}, hclsyntax.OpSubtract: {"-", sum},
	hclsyntax.OpMultiply: {"*", product}, hclsyntax.OpDivide: {"/", product}, hclsyntax.OpModulo: {"%", product},
}

// node is an expression on its way to being written.
type node struct {
	text  string
	binds precedence
	// expr is the caller's own expression if the node is nothing else, and src holds its bytes.
	expr hclsyntax.Expression
	src  []byte
	// value is the value of a literal, or cty.NilVal.
	value cty.Value
	// values are all that it is in the caller's instances, or nil if they are not known.
	values []*term.Term
	// declared is the type that the old module converted it to, and fallback what it took for null.
	declared term.Constraint
	fallback cty.Value
	// written says that it holds something that the caller wrote, and from is where that stood.
	written bool
	from    *origin
	// attempt is the text of an attribute that may be absent but is never null, or "".
	attempt string
	// failed says that evaluating it would fail, and mayFail that it reads a member which may be absent.
	failed, mayFail bool
	// secret says that it is made from a sensitive default, and secretFallback that fallback is one.
	secret, secretFallback bool
}

// origin is an item of a collection or site, with its comments.
type origin struct {
	key, whole hcl.Range // key is empty for an element of a tuple
	value      hclsyntax.Expression
	in         *container // nil for an entry of a site
	entry      *Entry     // that it is, or lies in
	above      []string
	beside     string
	// span is the item with its comments, and printed says that those have been written elsewhere.
	span    hcl.Range
	printed bool
}

// container is a tuple or object that the caller wrote out.
type container struct {
	node  *node
	items []*origin
}

var untyped = term.Constraint{Type: cty.DynamicPseudoType}

func sourceOf(src []byte, expr hclsyntax.Expression) string {
	text := string(expr.Range().SliceBytes(src))
	if strings.HasPrefix(text, "<<") {
		text += "\n" // a heredoc ends with its line
	}
	return text
}

// sourceNode returns the caller's own expression.
func sourceNode(src []byte, expr hclsyntax.Expression, from *origin) *node {
	n := &node{text: sourceOf(src, expr), binds: primary, expr: expr, src: src, declared: untyped, written: true, from: from}
	n.value, _ = literalValue(expr)
	switch expr := expr.(type) {
	case *hclsyntax.ConditionalExpr:
		n.binds = conditional
	case *hclsyntax.BinaryOpExpr:
		n.binds = operators[expr.Op].binds
	case *hclsyntax.UnaryOpExpr, *hclsyntax.SplatExpr: // a step after a splat would apply to each element
		n.binds = unary
	}
	return n
}

// part returns an expression within the caller's own.
func (n *node) part(expr hclsyntax.Expression) *node { return sourceNode(n.src, expr, n.from) }

// reparsed returns the node for a text that is made from another, with a lone interpolation unwrapped; or nil if it is no expression.
func reparsed(text string, from *node) *node {
	src := []byte(text)
	expr, diags := config.ParseExpression(src, "")
	if diags.HasErrors() {
		return nil
	}
	if wrap, ok := expr.(*hclsyntax.TemplateWrapExpr); ok {
		expr = wrap.Wrapped
	}
	return sourceNode(src, expr, from.from)
}

// literalValue returns the value of an expression that holds nothing but literals.
func literalValue(expr hclsyntax.Expression) (cty.Value, bool) {
	plain := true
	_ = hclsyntax.VisitAll(expr, func(n hclsyntax.Node) hcl.Diagnostics {
		switch n.(type) {
		case *hclsyntax.LiteralValueExpr, *hclsyntax.TemplateExpr, *hclsyntax.TemplateWrapExpr, *hclsyntax.TupleConsExpr,
			*hclsyntax.ObjectConsExpr, *hclsyntax.ObjectConsKeyExpr, *hclsyntax.UnaryOpExpr, *hclsyntax.ParenthesesExpr:
		default:
			plain = false
		}
		return nil
	})
	if !plain {
		return cty.NilVal, false
	}
	value, diags := expr.Value(nil)
	if diags.HasErrors() {
		return cty.NilVal, false
	}
	return value, true
}

func constantNode(value cty.Value) *node {
	return &node{text: spell(value), binds: primary, value: value, declared: untyped}
}

var null = cty.NullVal(cty.DynamicPseudoType)

func spell(value cty.Value) string { return hclwrite.Literal(value) }

func asText(value cty.Value) string {
	text, err := convert.Convert(value, cty.String)
	if err != nil || text.IsNull() {
		return ""
	}
	return text.AsString()
}

// quotedContent returns a primitive as it stands between quotes.
func quotedContent(value cty.Value) string {
	quoted := spell(cty.StringVal(asText(value)))
	return quoted[1 : len(quoted)-1]
}

// derived returns a node that is made from others.
func derived(text string, binds precedence, operands ...*node) *node {
	n := &node{text: text, binds: binds, declared: untyped}
	return n.madeOf(operands...)
}

func (n *node) madeOf(operands ...*node) *node {
	made := *n
	for _, operand := range operands {
		made.written, made.failed = made.written || operand.written, made.failed || operand.failed
		made.mayFail, made.secret = made.mayFail || operand.mayFail, made.secret || operand.secret
		if made.from == nil {
			made.from = operand.from
		}
	}
	made.secret = made.secret && (!made.isLiteral() || holdsText(made.value))
	return &made
}

// holdsText reports whether a value has a string or number in it. A flag or an empty value gives no secret away.
func holdsText(value cty.Value) bool {
	for _, part := range cty.DeepValues(value) {
		if part.Type() != cty.Bool && asText(part) != "" {
			return true
		}
	}
	return false
}

// within returns the node's text as an operand that must bind at least so tightly.
func (n *node) within(least precedence) string {
	if n.binds < least {
		return "(" + n.text + ")"
	}
	return n.text
}

func (n *node) isLiteral() bool { return n.value != cty.NilVal }
func (n *node) isNull() bool    { return n.isLiteral() && n.value.IsNull() }

// bare returns the caller's expression without its parentheses, or nil.
func (n *node) bare() hclsyntax.Expression {
	for expr := n.expr; ; {
		parentheses, ok := expr.(*hclsyntax.ParenthesesExpr)
		if !ok {
			return expr
		}
		expr = parentheses.Expression
	}
}

// neverNull reports whether the node is not null in any instance of the caller.
func (n *node) neverNull() bool {
	switch n.bare().(type) {
	case *hclsyntax.TupleConsExpr, *hclsyntax.ObjectConsExpr, *hclsyntax.ForExpr, *hclsyntax.TemplateExpr, *hclsyntax.BinaryOpExpr, *hclsyntax.UnaryOpExpr:
		return true
	}
	if n.isLiteral() {
		return !n.value.IsNull()
	}
	return n.values != nil && !slices.ContainsFunc(n.values, func(t *term.Term) bool { return ops.IsNull(t) != term.False })
}

// converted returns a literal's value as the old module saw it.
func (n *node) converted() cty.Value {
	return conform(n.value, n.declared)
}

// conform converts a value as a variable does, or returns it as it is if it does not fit.
func conform(value cty.Value, to term.Constraint) cty.Value {
	given := value
	if to.Defaults != nil && !given.IsNull() {
		given = to.Defaults.Apply(given)
	}
	if converted, err := convert.Convert(given, to.Type); err == nil {
		return converted
	}
	return value
}

// settled returns the node with the old module's default in place of null.
func (n *node) settled() *node {
	if n.fallback == cty.NilVal {
		return n
	}
	plain := *n
	plain.fallback = cty.NilVal
	fallback := constantNode(n.fallback)
	var result *node
	switch {
	case n.isNull():
		result = fallback.madeOf(n)
		result.written = false // to write any of it out is a pin
	case n.neverNull():
		return &plain
	case n.attempt != "":
		result = derived("try("+n.attempt+", "+fallback.text+")", primary, n)
	case n.fallback.Type() == cty.Number || n.fallback.Type() == cty.Bool:
		result = derived("coalesce("+n.text+", "+fallback.text+")", primary, n)
	default: // coalesce would skip an empty string too
		result = derived(n.within(comparison)+" == null ? "+fallback.text+" : "+n.within(disjunction), conditional, n)
	}
	result.declared, result.secret = n.declared, result.secret || n.secretFallback
	return result
}

// project returns what members makes of each of the values that are not null, or nil if it does not know one.
func project(values []*term.Term, members func(*term.Term) ([]*term.Term, bool)) []*term.Term {
	if values == nil {
		return nil
	}
	projected := []*term.Term{}
	for _, value := range values {
		value = value.Bare()
		switch value.Op() {
		case term.OpNull:
			continue
		case term.OpIf:
			_, then, otherwise := value.Choice()
			inner := project([]*term.Term{then, otherwise}, members)
			if inner == nil {
				return nil
			}
			projected = append(projected, inner...)
			continue
		}
		found, known := members(value)
		if !known {
			return nil
		}
		projected = append(projected, found...)
	}
	return projected
}

func elementsOf(values []*term.Term) []*term.Term {
	return project(values, func(t *term.Term) ([]*term.Term, bool) {
		if t.Members() != nil {
			return t.Args(), true
		}
		if ty := t.Type(); ty.IsCollectionType() {
			return []*term.Term{term.Symbol("element", term.Result{Type: ty.ElementType()})}, true
		}
		return nil, false
	})
}

// attributesOf returns the values of an attribute, and counts the objects that lack it.
func attributesOf(values []*term.Term, name string) (found []*term.Term, lacking int) {
	found = project(values, func(t *term.Term) ([]*term.Term, bool) {
		ty := t.Type()
		switch {
		case t.IsMapping() && t.Get(name) != nil:
			return []*term.Term{t.Get(name)}, true
		case !t.IsMapping() && ty.IsObjectType() && ty.HasAttribute(name):
			return []*term.Term{term.Symbol(name, term.Result{Type: ty.AttributeType(name)})}, true
		case t.IsMapping(), ty.IsObjectType():
			lacking++
			return []*term.Term{term.Null}, true
		}
		return nil, false
	})
	return found, lacking
}
