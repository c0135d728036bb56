package restate

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/migrate/infer"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// call works a function out where the caller's text shows its result.
func (r reducer) call(expr *hclsyntax.FunctionCallExpr, to term.Constraint) *node {
	is := func(name string, args int) bool {
		return expr.Name == name && len(expr.Args) == args && !expr.ExpandFinal
	}
	var result *node
	switch {
	case is("try", 2):
		result = r.try(expr.Args[0], expr.Args[1], to)
	case is("merge", 2):
		if changes, ok := expr.Args[1].(*hclsyntax.ObjectConsExpr); ok && to.Type.IsObjectType() {
			result = r.merged(r.operand(expr.Args[0]), changes, to)
		}
	case is("lookup", 3):
		result = r.lookup(expr, to)
	case is("compact", 1) && !r.substitute(expr).isLiteral():
		list := r.operand(expr.Args[0])
		result = derived("compact("+list.text+")", primary, list)
	case is("length", 1):
		result = r.length(r.operand(expr.Args[0]))
	case is("one", 1):
		result = r.one(expr)
	case is("element", 2):
		result = r.element(r.operand(expr.Args[0]), r.operand(expr.Args[1]))
	case is("trimprefix", 2), is("trimsuffix", 2):
		result = trimmed(expr.Name, r.operand(expr.Args[0]), r.operand(expr.Args[1]))
	case is("tonumber", 1):
		result = r.number(expr.Args[0])
	case is("split", 2):
		result = r.unjoined(r.operand(expr.Args[0]), r.operand(expr.Args[1]))
	case len(expr.Args) == 1:
		if encoded := r.operand(expr.Args[0]); encoded.isCall(infer.EncoderFor(expr.Name), 1) {
			result = encoded.argument(0)
		}
	}
	if result == nil {
		return r.substitute(expr)
	}
	return result
}

// isCall reports whether a node is the caller's own call of a function with so many arguments.
func (n *node) isCall(name string, args int) bool {
	call, ok := n.bare().(*hclsyntax.FunctionCallExpr)
	return ok && call.Name == name && len(call.Args) == args && !call.ExpandFinal
}

// argument returns an argument of a node for which [node.isCall] holds.
func (n *node) argument(i int) *node {
	return n.part(n.bare().(*hclsyntax.FunctionCallExpr).Args[i]) //nolint:forcetypeassert // see above
}

// writtenLength returns the length of a tuple that the caller wrote out, or -1.
func writtenLength(list *node) int {
	if tuple, ok := list.bare().(*hclsyntax.TupleConsExpr); ok {
		return len(tuple.Exprs)
	}
	return -1
}

func (r reducer) length(list *node) *node {
	if n := writtenLength(list); n >= 0 && !list.declared.Type.IsSetType() {
		return constantNode(cty.NumberIntVal(int64(n))).madeOf(list)
	}
	return nil
}

func (r reducer) one(expr *hclsyntax.FunctionCallExpr) *node {
	list := r.operand(expr.Args[0])
	if writtenLength(list) == 1 {
		return r.index(list, cty.Zero)
	}
	result := r.substitute(expr)
	result.declared, result.values = elementOf(list.declared), elementsOf(list.values)
	return result
}

func (r reducer) element(list, position *node) *node {
	if n := writtenLength(list); n > 0 && position.isLiteral() && isPosition(position.value) {
		return r.index(list, position.value.Modulo(cty.NumberIntVal(int64(n))))
	}
	return nil
}

// trimmed cuts an affix from a template that the caller wrote with it, or returns nil.
func trimmed(function string, template, affix *node) *node {
	if template.isLiteral() || !affix.isLiteral() || !strings.HasPrefix(template.text, `"`) || !strings.HasSuffix(template.text, `"`) {
		return nil
	}
	cut := strings.CutPrefix
	if function == "trimsuffix" {
		cut = strings.CutSuffix
	}
	rest, ok := cut(template.text[1:len(template.text)-1], quotedContent(affix.value))
	if !ok {
		return nil
	}
	return reparsed(`"`+rest+`"`, template)
}

// number returns what the caller had put into a template, if a formula trims all else away; or nil.
func (r reducer) number(text hclsyntax.Expression) *node {
	if call, ok := text.(*hclsyntax.FunctionCallExpr); !ok || !strings.HasPrefix(call.Name, "trim") {
		return nil
	}
	n := r.operand(text)
	if _, isTemplate := n.expr.(*hclsyntax.TemplateExpr); n.expr == nil || isTemplate {
		return nil
	}
	return n
}

// unjoined returns the list that the caller joined with a separator, if the module joins it again or no instance has an empty one; or nil.
func (r reducer) unjoined(separator, text *node) *node {
	isEmpty := func(t *term.Term) bool { return !t.Known() || t.Text() == "" }
	isSafe := r.undoes || text.values != nil && !slices.ContainsFunc(text.values, isEmpty)
	if isSafe && text.isCall("join", 2) && text.argument(0).text == separator.text {
		return text.argument(1)
	}
	return nil
}

// lookup takes a member from where the caller wrote it out, or returns nil.
func (r reducer) lookup(expr *hclsyntax.FunctionCallExpr, to term.Constraint) *node {
	from, key := r.operand(expr.Args[0]), r.operand(expr.Args[1])
	if c := r.containerOf(from); key.isLiteral() && (c != nil && c.keys() != nil || from.isLiteral() && !from.isNull()) {
		if member := r.attribute(from, asText(key.value)); !member.failed {
			return member
		}
		return r.reduce(expr.Args[2], to)
	}
	return nil
}

// try leaves the call out where the caller's text shows whether its first argument fails.
func (r reducer) try(attempt, fallback hclsyntax.Expression, to term.Constraint) *node {
	first := r.reduce(attempt, to)
	if first.failed {
		return r.reduce(fallback, to)
	}
	sound := !first.mayFail
	for _, reference := range attempt.Variables() {
		for n := 1; n <= len(reference); n++ {
			isStep := n > 1 || r.bound[reference.RootName()] != nil
			isOperand := n < len(reference) || reference.SourceRange() != attempt.Range()
			sound = sound && (!isStep || !isOperand || r.reference(reference[:n]).settled().neverNull())
		}
	}
	if sound || first.isLiteral() || strings.HasPrefix(first.text, "try(") {
		return first
	}
	first = first.settled()
	return derived("try("+first.text+", "+r.operand(fallback).text+")", primary, first)
}
