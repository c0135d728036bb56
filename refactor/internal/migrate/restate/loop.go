package restate

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// loop applies a formula's for expression to the caller's collection: within
// the caller's own text where that shows the elements, and else around it.
func (r reducer) loop(loop *hclsyntax.ForExpr, over *node, to term.Constraint) *node {
	keyed := over.declared.Type.IsMapType() || over.declared.Type.IsObjectType()
	usesKey := uses(loop.KeyExpr, loop.KeyVar) || uses(loop.ValExpr, loop.KeyVar)
	if over.isNull() {
		return failure(over)
	}
	if over.declared.Type.IsSetType() && loop.KeyExpr == nil && !to.Type.IsSetType() {
		declared := over.declared
		over = inSetOrder(over).madeOf()
		over.declared = declared
	}
	if c := r.containerOf(over); c != nil {
		return r.overItems(loop, over, c, to)
	}
	if over.isLiteral() {
		return r.overConstant(loop, over, to)
	}
	inner := func(expr hclsyntax.Expression) *node {
		part := over.part(expr)
		part.declared, part.values = over.declared, over.values
		return r.loop(loop, part, to)
	}
	switch expr := over.bare().(type) {
	case *hclsyntax.ForExpr:
		if !expr.Group && (keyed || !usesKey) {
			return r.withinLoop(loop, over, expr, to)
		}
	case *hclsyntax.FunctionCallExpr:
		joins := expr.Name == "concat" && loop.KeyExpr == nil && !usesKey || expr.Name == "merge" && keyed && isWord(loop.KeyExpr, loop.KeyVar)
		if joins && !expr.ExpandFinal && slices.ContainsFunc(expr.Args, isWrittenOut) {
			return over.replacing(expr.Args, inner)
		}
		if over.isCall("flatten", 1) && loop.KeyExpr == nil && !usesKey && endsInObjects(expr.Args[0]) {
			return r.withinLists(loop, over, over, expr.Args, to)
		}
	case *hclsyntax.ConditionalExpr:
		if isWrittenOut(expr) {
			return over.replacing([]hclsyntax.Expression{expr.TrueResult, expr.FalseResult}, inner)
		}
	}
	return r.around(loop, over, to)
}

func isWord(expr hclsyntax.Expression, word string) bool {
	return expr != nil && word != "" && hcl.ExprAsKeyword(expr) == word
}

func isWrittenOut(expr hclsyntax.Expression) bool {
	switch expr := expr.(type) {
	case *hclsyntax.TupleConsExpr, *hclsyntax.ObjectConsExpr, *hclsyntax.ForExpr:
		return true
	case *hclsyntax.ConditionalExpr:
		return isWrittenOut(expr.TrueResult) && isWrittenOut(expr.FalseResult)
	}
	return false
}

// listed returns the expressions for the elements of a list that is written out.
func listed(expr hclsyntax.Expression) (elements []hclsyntax.Expression, ok bool) {
	switch expr := expr.(type) {
	case *hclsyntax.TupleConsExpr:
		return expr.Exprs, true
	case *hclsyntax.ForExpr:
		return []hclsyntax.Expression{expr.ValExpr}, expr.KeyExpr == nil
	}
	return nil, false
}

// endsInObjects reports whether nested lists are written out down to objects that are, too.
func endsInObjects(expr hclsyntax.Expression) bool {
	if elements, ok := listed(expr); ok {
		return !slices.ContainsFunc(elements, func(element hclsyntax.Expression) bool { return !endsInObjects(element) })
	}
	_, isObject := expr.(*hclsyntax.ObjectConsExpr)
	return isObject
}

// withinLists rewrites the objects at the end of nested lists, which are some operands of a part of the caller's collection.
func (r reducer) withinLists(loop *hclsyntax.ForExpr, over, part *node, operands []hclsyntax.Expression, to term.Constraint) *node {
	return part.replacing(operands, func(operand hclsyntax.Expression) *node {
		if elements, ok := listed(operand); ok {
			return r.withinLists(loop, over, over.part(operand), elements, to)
		}
		return r.body(loop, over, constantNode(null), over.part(operand).under(&origin{entry: over.from.entry}), to).value
	})
}

// replacing returns the caller's expression with some of its operands, in order, rewritten.
func (n *node) replacing(operands []hclsyntax.Expression, rewrite func(hclsyntax.Expression) *node) *node {
	var text strings.Builder
	done, parts := n.expr.Range().Start.Byte, []*node{n}
	for _, operand := range operands {
		parts = append(parts, rewrite(operand))
		text.Write(n.src[done:operand.Range().Start.Byte])
		text.WriteString(parts[len(parts)-1].text)
		done = operand.Range().End.Byte
	}
	text.Write(n.src[done:n.expr.Range().End.Byte])
	return derived(text.String(), n.binds, parts...)
}

// body reduces a loop's key and value for one element. The key is nil for a list.
func (r reducer) body(loop *hclsyntax.ForExpr, over, key, element *node, to term.Constraint) item {
	element = slot{Constraint: elementOf(over.declared)}.holding(element)
	element.values = elementsOf(over.values)
	if over.declared.Type.IsSetType() {
		key = element
	}
	inside := r.with(loop.KeyVar, key).with(loop.ValVar, element)
	result := item{value: inside.reduce(loop.ValExpr, elementOf(to)).settled()}
	if loop.KeyExpr != nil {
		result.key = inside.operand(loop.KeyExpr)
	}
	return result
}

func (r reducer) overItems(loop *hclsyntax.ForExpr, over *node, c *container, to term.Constraint) *node {
	object, _ := over.bare().(*hclsyntax.ObjectConsExpr)
	items := make([]item, len(c.items))
	for i, each := range c.items {
		key, element := constantNode(cty.NumberIntVal(int64(i))), sourceNode(over.src, each.value, each)
		if object != nil {
			key = keyNode(over, object.Items[i].KeyExpr)
		}
		if object != nil || r.containerOf(element) != nil { // any other takes its comments along, as into an attribute
			element = element.under(each)
		}
		items[i] = r.body(loop, over, key, element, to)
		items[i].from = each
		if source := items[i].value.from; source != nil && source.in != nil && source.in != c && source.key.Empty() {
			items[i].parallel = source
		}
	}
	if keys := c.keys(); keys != nil && loop.KeyExpr == nil && !to.Type.IsSetType() { // a map gave its elements by key
		names := map[*origin]string{}
		for i, each := range c.items {
			names[each] = keys[i]
		}
		slices.SortStableFunc(items, func(a, b item) int { return strings.Compare(names[a.from], names[b.from]) })
	}
	return r.layOut(loop.KeyExpr != nil, items, c)
}

// under marks a node as the value of an item whose comments are written by the collection around it.
func (n *node) under(item *origin) *node {
	n.from = &origin{whole: item.whole, entry: item.entry, in: item.in}
	return n
}

func keyNode(object *node, key hclsyntax.Expression) *node {
	if name, ok := staticKey(key); ok {
		return constantNode(cty.StringVal(name)).madeOf(&node{written: true})
	}
	wrapped := sourceNode(object.src, key.(*hclsyntax.ObjectConsKeyExpr).Wrapped, nil) //nolint:forcetypeassert // the parser makes no other
	return wrapped.part(wrapped.bare())
}

func (r reducer) overConstant(loop *hclsyntax.ForExpr, over *node, to term.Constraint) *node {
	if !over.value.CanIterateElements() {
		return failure(over)
	}
	var items []item
	for key, element := range over.converted().Elements() {
		items = append(items, r.body(loop, over, constantNode(key), constantNode(element), to))
	}
	return r.layOut(loop.KeyExpr != nil, items, nil).madeOf(over)
}

// withinLoop rewrites the result of the caller's own for expression.
func (r reducer) withinLoop(loop *hclsyntax.ForExpr, over *node, own *hclsyntax.ForExpr, to term.Constraint) *node {
	key, first := constantNode(null), own.ValExpr
	if own.KeyExpr != nil {
		key, first = sourceNode(over.src, own.KeyExpr, nil), own.KeyExpr
	}
	within := &origin{entry: over.from.entry}
	result := r.body(loop, over, key, sourceNode(over.src, own.ValExpr, nil).under(within), to)
	header := string(over.src[own.OpenRange.End.Byte:first.Range().Start.Byte])
	footer := string(over.src[own.ValExpr.Range().End.Byte:own.CloseRange.Start.Byte])
	switch {
	case result.key == nil && own.KeyExpr == nil:
		return derived("["+header+result.value.text+footer+"]", primary, over, result.value)
	case result.key == nil:
		return derived("["+strings.TrimLeft(header, " ")+result.value.text+strings.TrimRight(footer, " ")+"]", primary, over, result.value)
	case own.KeyExpr == nil && !strings.Contains(footer, "\n"):
		header, footer = " "+header, footer+" "
	}
	return derived("{"+header+result.key.text+" => "+result.value.text+footer+"}", primary, over, result.key, result.value)
}

// maxLine is the length of an expression from which it is broken into lines.
const maxLine = 80

// around wraps a collection that the caller does not write out in a for expression.
func (r reducer) around(loop *hclsyntax.ForExpr, over *node, to term.Constraint) *node {
	word := func(name string) *node { return derived(name, primary, &node{written: true}) }
	result := r.body(loop, over, word(loop.KeyVar), word(loop.ValVar), to)
	names, entry := loop.ValVar, result.value.text
	if uses(loop.KeyExpr, loop.KeyVar) || uses(loop.ValExpr, loop.KeyVar) {
		names = loop.KeyVar + ", " + names
	}
	open, closing, space := "[", "]", ""
	if result.key != nil {
		open, closing, space, entry = "{", "}", " ", result.key.text+" => "+entry
	}
	header := "for " + names + " in " + over.within(disjunction) + " :"
	if len(header)+len(entry) > maxLine {
		r.laidOut = true
		return derived(open+"\n"+header+"\n"+entry+"\n"+closing, primary, over, result.value)
	}
	return derived(open+space+header+" "+entry+space+closing, primary, over, result.value)
}
