package ops

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// isTuple reports whether a value is certainly a tuple, known or not.
func isTuple(t *term.Term) bool {
	switch t.Op() {
	case term.OpFor, term.OpSparse:
		return formOf(t) == Sequence
	case term.OpFamily:
		return isCounted(t)
	case term.OpCall:
		return t.IsCall("values") && isObject(t.Operand())
	}
	return t.Op() == term.OpTuple || t.Members() == nil && t.Type().IsTupleType()
}

// isObject reports whether a value is certainly an object, known or not.
func isObject(t *term.Term) bool {
	switch t.Op() {
	case term.OpFor, term.OpSparse, term.OpFamily:
		return !isTuple(t)
	case term.OpObject, term.OpRef, term.OpData:
		return true
	}
	return t.Members() == nil && t.Type().IsObjectType()
}

// isMapping reports whether a value is certainly a map or an object, known or not.
func isMapping(t *term.Term) bool { return t.Type().IsMapType() || isObject(t) }

// isInstance reports whether a value is an instance of a resource or data source, or a module that cannot be opened.
func isInstance(t *term.Term) bool { return t.Op() == term.OpRef || t.Op() == term.OpData }

// isCounted reports whether a term.OpFamily comes from count, and not from for_each.
func isCounted(family *term.Term) bool {
	bound, _, _ := family.Family()
	return bound.Type() == cty.Number
}

// formOf returns the form of a term.OpFor or term.OpSparse.
func formOf(t *term.Term) Form { return Form(t.Text()) }

// orderedMembers returns the members of a tuple or list, if they are known. A set has no order.
func orderedMembers(t *term.Term) ([]*term.Term, bool) {
	members := t.Members()
	if members == nil || !members.IsSequence() || members.Op() == term.OpSet {
		return nil, false
	}
	return members.Args(), true
}

// sequenceMembers returns the members of a tuple, list or set, if they are known.
func sequenceMembers(t *term.Term) ([]*term.Term, bool) {
	members := t.Members()
	if members == nil || !members.IsSequence() {
		return nil, false
	}
	return members.Args(), true
}

// keepsKind reports whether a conversion goes from a sequence to a list, or from
// a mapping to a map, and so keeps the keys.
func keepsKind(value *term.Term, to cty.Type) bool {
	from := value.Type()
	return to.IsListType() && (from.IsListType() || isTuple(value)) || to.IsMapType() && isMapping(value)
}

func mayBeSet(t *term.Term) bool {
	t = unlessItFails(t)
	switch {
	case t.Op() == term.OpLike:
		return t.Members().IsSequence() && len(t.Members().Args()) == 0
	case t.Op() == term.OpFor, t.Op() == term.OpSparse, t.Op() == term.OpFamily, isInstance(t):
		return false
	case t.IsCall("merge"), t.IsCall("concat"), t.IsCall("flatten"):
		return false
	case isSmallChoice(t):
		_, then, otherwise := t.Choice()
		return mayBeSet(then) || mayBeSet(otherwise)
	}
	return t.Type() == cty.DynamicPseudoType || t.Type().IsSetType()
}

func isEmptyLiteral(t *term.Term) bool {
	return (t.Op() == term.OpTuple || t.Op() == term.OpObject) && len(t.Args()) == 0
}

func isUntyped(t *term.Term) bool { return t.Exact() && t.Type() == cty.DynamicPseudoType }

func isUntypedNull(t *term.Term) bool {
	return t.Op() == term.OpNull && t.Type() == cty.DynamicPseudoType
}

// elementType returns the type that every member of a collection has exactly, or NilType.
func elementType(collection *term.Term) cty.Type {
	switch {
	case collection.Exact() && collection.Type().IsCollectionType():
		return collection.Type().ElementType()
	case collection.Op() == term.OpFor && formOf(collection) != Grouped && collection.Loop().Value.Exact():
		return collection.Loop().Value.Type()
	}
	return cty.NilType
}

// commonType returns the type that all of the terms have exactly.
func commonType(terms []*term.Term) (cty.Type, bool) {
	if len(terms) == 0 || !all(terms, (*term.Term).Exact) {
		return cty.NilType, false
	}
	ty := terms[0].Type()
	return ty, !ty.HasDynamicTypes() && all(terms[1:], func(t *term.Term) bool { return t.Type().Equals(ty) })
}
