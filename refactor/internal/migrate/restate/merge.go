package restate

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// merged sets some attributes in the caller's own object, and keeps all its others. Where
// that is written out, an item that gives its value to another key is renamed.
func (r reducer) merged(base *node, changes *hclsyntax.ObjectConsExpr, to term.Constraint) *node {
	items := r.changedItems(changes, to)
	c := r.containerOf(base)
	switch {
	case len(items) == 0:
		return base
	case c != nil && c.keys() != nil:
		return r.layOut(true, r.withItems(c, items, to), c)
	case base.isLiteral() && (base.isNull() || base.value.CanIterateElements() && base.value.LengthInt() == 0):
		return r.layOut(true, items, nil)
	}
	object := r.layOut(true, items, nil)
	if call, ok := base.expr.(*hclsyntax.FunctionCallExpr); ok && len(call.Args) > 0 && base.isCall("merge", len(call.Args)) {
		return base.replacing(call.Args[len(call.Args)-1:], func(last hclsyntax.Expression) *node {
			return derived(base.part(last).text+", "+object.text, primary, object)
		})
	}
	return derived("merge("+base.text+", "+object.text+")", primary, base, object)
}

// changedItems reduces the attributes that a formula sets. One that only fills itself in is a pin.
func (r reducer) changedItems(changes *hclsyntax.ObjectConsExpr, to term.Constraint) []item {
	var items []item
	for _, each := range changes.Items {
		name, _ := staticKey(each.KeyExpr)
		s := attributeOf(to, name)
		value := r.place(r.reduce(each.ValueExpr, s.Constraint), s)
		if value != nil && value.written && value.expr == nil && fillsIn(each.ValueExpr, name) {
			r.pinned = true
			if !r.pin {
				continue
			}
		}
		if value != nil {
			items = append(items, item{key: constantNode(cty.StringVal(name)), value: value, from: value.from})
		}
	}
	return items
}

// fillsIn reports whether an expression is try(x.name, default).
func fillsIn(expr hclsyntax.Expression, name string) bool {
	call, ok := expr.(*hclsyntax.FunctionCallExpr)
	if !ok || call.Name != "try" {
		return false
	}
	steps := refs.Chain(call.Args[0])
	return len(steps) > 0 && steps[len(steps)-1].Name == name
}

// withItems returns the items of the caller's object with some others in place of those that they come from.
func (r reducer) withItems(c *container, changed []item, to term.Constraint) []item {
	var items []item
	for i, key := range c.keys() {
		was := c.items[i]
		isRead := to.Type.IsObjectType() && to.Type.HasAttribute(key)
		isReplaced := slices.ContainsFunc(changed, func(each item) bool { return asText(each.key.value) == key || each.from == was && !isRead })
		if !isReplaced {
			items = append(items, item{key: constantNode(cty.StringVal(key)), value: sourceNode(c.node.src, was.value, was), from: was})
		}
	}
	return append(items, changed...)
}
