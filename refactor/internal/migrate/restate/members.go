package restate

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// slot is a variable or attribute that takes a value.
type slot struct {
	term.Constraint
	// absent is its value where it is left out, or cty.NilVal if it is required.
	absent cty.Value
	// replacesNull says that null gives that value too.
	replacesNull bool
	// secret says that the value is a sensitive one, which no caller may be given.
	secret bool
}

func childOf(parent term.Constraint, key string, ty cty.Type) term.Constraint {
	child := term.Constraint{Type: ty}
	if parent.Defaults != nil {
		child.Defaults = parent.Defaults.Children[key]
	}
	return child
}

func elementOf(collection term.Constraint) term.Constraint {
	if !collection.Type.IsCollectionType() {
		return untyped
	}
	return childOf(collection, "", collection.Type.ElementType())
}

func attributeOf(object term.Constraint, name string) slot {
	if !object.Type.IsObjectType() || !object.Type.HasAttribute(name) {
		return slot{Constraint: elementOf(object)}
	}
	s := slot{Constraint: childOf(object, name, object.Type.AttributeType(name))}
	if object.Type.AttributeOptional(name) {
		s.absent, s.replacesNull = null, true
		if object.Defaults != nil && !object.Defaults.DefaultValues[name].IsNull() {
			s.absent = conform(object.Defaults.DefaultValues[name], s.Constraint)
		}
	}
	return s
}

// holding returns a node as the old module saw it in a slot.
func (s slot) holding(n *node) *node {
	held := *n
	held.declared = s.Constraint
	if s.replacesNull && !s.absent.IsNull() {
		held.fallback, held.secretFallback = s.absent, s.secret
	}
	return &held
}

// omitted returns what the old module saw in a slot that was left out.
func (s slot) omitted() *node {
	if s.absent == cty.NilVal {
		return failure()
	}
	n := s.holding(constantNode(s.absent))
	n.secret = s.secret
	return n
}

func (s slot) isDefault(value cty.Value) bool {
	if s.absent == cty.NilVal || value == cty.NilVal {
		return false
	}
	if value.IsNull() {
		return s.replacesNull || s.absent.IsNull()
	}
	return conform(value, s.Constraint).RawEquals(s.absent)
}

// place returns what to write in a slot, or nil to leave it out.
func (r reducer) place(n *node, s slot) *node {
	if !s.replacesNull || !s.isDefault(n.fallback) {
		// Where null stands for a default on both sides, keeping the old one is a pin.
		settled := n.settled()
		isPin := s.replacesNull && n.written && settled.text != n.text
		r.pinned = r.pinned || isPin
		if !isPin || r.pin {
			n = settled
		}
	}
	if n.declared.Type.IsSetType() && s.Type.IsListType() {
		n = inSetOrder(n)
	}
	if n.expr == nil && n.isLiteral() && !n.isNull() && s.Type.IsPrimitiveType() { // "true" out of a map of strings
		n = constantNode(conform(n.value, s.Constraint)).madeOf(n)
	}
	switch {
	case n.written, s.absent == cty.NilVal:
		return n
	case s.isDefault(n.value):
		return s.leftOut(n)
	}
	r.pinned = true
	if !r.pin {
		return s.leftOut(n)
	}
	return n
}

// leftOut returns nil, or the null by which the caller asked for the old default, if that gives the new one.
func (s slot) leftOut(n *node) *node {
	if !s.replacesNull || n.from == nil || n.from.value == nil {
		return nil
	}
	if value, ok := literalValue(n.from.value); !ok || !value.IsNull() {
		return nil
	}
	return constantNode(null).madeOf(&node{written: true, from: n.from})
}

// inSetOrder keeps the order that the old module's set gave to the elements.
func inSetOrder(n *node) *node {
	switch {
	case !n.isLiteral():
		return derived("toset("+n.text+")", primary, n)
	case n.isNull() || spell(n.converted()) == spell(n.value):
		return n
	}
	return constantNode(n.converted()).madeOf(n)
}

// failure returns a node whose evaluation would fail.
func failure(operands ...*node) *node {
	return (&node{text: "null", binds: primary, declared: untyped, failed: true}).madeOf(operands...)
}

// attribute returns n.name. What the caller wrote out is taken from there.
func (r reducer) attribute(n *node, name string) *node {
	s := attributeOf(n.declared, name)
	s.secret = r.readsSecret && s.absent != cty.NilVal && holdsText(s.absent)
	if c := r.containerOf(n); c != nil && c.keys() != nil {
		i := slices.Index(c.keys(), name)
		if i < 0 {
			return s.omitted()
		}
		member := s.holding(sourceNode(n.src, c.items[i].value, c.items[i]))
		member.values, _ = attributesOf(n.values, name)
		return member
	}
	if operand := r.mergedFrom(n, name); operand != nil {
		return r.attribute(operand, name)
	}
	if n.isLiteral() {
		value := n.converted()
		switch {
		case value.IsNull():
			return failure()
		case value.Type().IsObjectType() && value.Type().HasAttribute(name):
			return s.holding(constantNode(value.GetAttr(name)).madeOf(n))
		case value.Type().IsMapType() && value.HasIndex(cty.StringVal(name)).True():
			return s.holding(constantNode(value.Index(cty.StringVal(name))).madeOf(n))
		}
		return s.omitted()
	}
	values, lacking := attributesOf(n.values, name)
	text, attempt := n.within(primary)+"."+name, ""
	if !hclsyntax.ValidIdentifier(name) {
		text = n.within(primary) + "[" + spell(cty.StringVal(name)) + "]"
	}
	if lacking > 0 && lacking == len(values) {
		return s.omitted()
	}
	mayLack := values == nil || lacking > 0
	if s.absent != cty.NilVal && mayLack {
		if nulls := slices.DeleteFunc(slices.Clone(values), (*term.Term).NonNull); values != nil && len(nulls) == lacking {
			attempt = text
		}
		text = "try(" + text + ", null)"
	}
	member := s.holding(derived(text, primary, n))
	member.values, member.attempt = values, attempt
	member.mayFail = member.mayFail || mayLack && !n.declared.Type.IsObjectType()
	return member
}

// mergedFrom returns the operand of the caller's merge that an attribute comes from, if the text shows that; or nil.
func (r reducer) mergedFrom(n *node, name string) *node {
	call, ok := n.bare().(*hclsyntax.FunctionCallExpr)
	if !ok || call.Name != "merge" || call.ExpandFinal {
		return nil
	}
	for i, arg := range slices.Backward(call.Args) {
		operand := n.part(arg)
		operand.declared, operand.values = n.declared, n.values
		switch c := r.containerOf(operand); {
		case i == 0, c != nil && slices.Contains(c.keys(), name):
			return operand
		case c == nil || c.keys() == nil:
			return nil
		}
	}
	return nil
}

func (r reducer) index(n *node, key cty.Value) *node {
	if key.Type() == cty.String {
		return r.attribute(n, key.AsString())
	}
	element := slot{Constraint: elementOf(n.declared)}
	i, _ := term.FromValue(key).Int()
	_, isTuple := n.bare().(*hclsyntax.TupleConsExpr)
	var member *node
	switch {
	case isTuple && i < len(r.containerOf(n).items):
		item := r.containerOf(n).items[i]
		member = sourceNode(n.src, item.value, item)
	case n.isLiteral() && !n.isNull() && (n.value.Type().IsListType() || n.value.Type().IsTupleType()) && i < n.value.LengthInt():
		member = constantNode(n.value.Index(key)).madeOf(n)
	case isTuple, n.isLiteral():
		return failure(n)
	default:
		member = derived(n.within(primary)+"["+spell(key)+"]", primary, n)
		member.mayFail = true
	}
	member.values = elementsOf(n.values)
	return element.holding(member)
}

func (r reducer) object(expr *hclsyntax.ObjectConsExpr, to term.Constraint) *node {
	var items []item
	for _, each := range expr.Items {
		key, s := (*node)(nil), slot{Constraint: elementOf(to)}
		if name, ok := staticKey(each.KeyExpr); ok {
			key, s = constantNode(cty.StringVal(name)), attributeOf(to, name)
		} else {
			key = r.operand(each.KeyExpr.(*hclsyntax.ObjectConsKeyExpr).Wrapped) //nolint:forcetypeassert // the parser makes no other
		}
		if value := r.place(r.reduce(each.ValueExpr, s.Constraint), s); value != nil {
			items = append(items, item{key: key, value: value, from: value.madeOf(key).from})
		}
	}
	return r.layOut(true, items, nil)
}

func (r reducer) tuple(expr *hclsyntax.TupleConsExpr, to term.Constraint) *node {
	items := make([]item, len(expr.Exprs))
	for i, element := range expr.Exprs {
		value := r.reduce(element, elementOf(to)).settled()
		items[i] = item{value: value, from: value.from}
	}
	return r.layOut(false, items, nil)
}
