package ops

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// The names of what decides a pending conversion.
const (
	unification = "?:"     // a call: the first operand, converted to suit the second
	unlessFails = "maybe"  // a branch's type, the condition that it succeeds, its outline
	share       = "member" // the part of another conversion that falls to a member
)

// unify converts value to the type that it shares with other.
func (m *Machine) unify(value, other *term.Term) *term.Term {
	if max(value.Size(), other.Size()) <= large {
		return m.unifyAnew(value, other)
	}
	outcome, done := m.unified[[2]*term.Term{value, other}]
	if !done {
		m.Step(value.Size() + other.Size())
		outcome = m.Attempt(func() *term.Term { return m.unifyAnew(value, other) }).Condensed()
		m.unified[[2]*term.Term{value, other}] = outcome
	}
	return m.Commit(term.True, outcome)
}

func (m *Machine) unifyAnew(value, other *term.Term) *term.Term {
	switch {
	case value.Op() == term.OpFailure, isUntyped(other):
		return value
	case value.Exact() && other.Exact():
		return m.unifyExact(value, other)
	case isSmallChoice(value):
		return m.splitOne(value, func(value *term.Term) *term.Term { return m.unify(value, other) })
	}
	return m.unifyInexact(value, other)
}

func (m *Machine) unifyExact(value, other *term.Term) *term.Term {
	own, theirs := value.Type(), other.Type()
	if own == cty.DynamicPseudoType {
		return term.NullOf(theirs)
	}
	if own.Equals(theirs) {
		return value
	}
	ty, _ := convert.UnifyUnsafe([]cty.Type{m.condensed(own, theirs), m.condensed(theirs, own)})
	switch {
	case ty == cty.NilType:
		return m.Fail("the results of the conditional have inconsistent types")
	case ty.Equals(own):
		return value
	case ty.HasDynamicTypes() && !value.Known():
		return m.unifyInexact(value, other)
	}
	return m.ConvertTo(value, ty)
}

// condensed stands a list or map in for a large tuple or object where
// unification would come to that anyway.
func (m *Machine) condensed(ty, other cty.Type) cty.Type {
	var members []cty.Type
	switch {
	case ty.IsTupleType() && ty.Length() > large && (other.IsListType() || other.IsTupleType() && other.Length() != ty.Length()):
		members = ty.TupleElementTypes()
	case ty.IsObjectType() && len(ty.AttributeTypes()) > large &&
		(other.IsMapType() || other.IsObjectType() && len(other.AttributeTypes()) != len(ty.AttributeTypes())):
		members = slices.Collect(maps.Values(ty.AttributeTypes()))
	default:
		return ty
	}
	switch {
	case slices.ContainsFunc(members, func(member cty.Type) bool { return !member.Equals(members[0]) }):
		m.stepPairs(len(members))
		return ty
	case ty.IsTupleType():
		return cty.List(members[0])
	}
	return cty.Map(members[0])
}

func (m *Machine) unifyInexact(value, other *term.Term) *term.Term {
	members, lone := value.Members(), isLone(value, other)
	cause := typeOf(other)
	whole := call(unification, anyValue, value, cause)
	if !lone && !isLone(other, value) && !isUntypedNull(value) {
		m.risk(whole)
	}
	switch {
	case lone:
		return like(members, whole)
	case members == nil && isEmptyLiteral(other) && value.Type().IsCollectionType():
		return value
	case members == nil, members.Op() == term.OpSet:
		return pending(value, cause)
	case members.IsSequence() && len(members.Args()) > 0 && value.Op() != term.OpList && mayBeSet(other):
		return pending(value, cause) // becoming a set would change its order and its keys
	}
	return pendingMembers(members, whole)
}

// isLone reports whether value is [x] against [], or {a = x} against {}, so
// that its member has nothing to be unified with.
func isLone(value, other *term.Term) bool {
	other = unlessItFails(other)
	return isEmptyLiteral(other) && value.Op() == other.Op() && len(value.Args()) == 1
}

func unlessItFails(t *term.Term) *term.Term {
	if t.Op() == term.OpSymbol && t.Text() == unlessFails {
		return t.Args()[0]
	}
	return t
}

// typeOf drops from a term what has no bearing on its type. A null stands for
// any value of its own type.
func typeOf(t *term.Term) *term.Term {
	t, _ = t.Unmarked()
	switch {
	case t.Op() == term.OpTuple, t.Op() == term.OpObject:
		return t.Plain(mapTerms(t.Args(), typeOf))
	case t.Exact():
		return term.NullOf(t.Type())
	}
	return t
}

// pending tags a value with a conversion that cause decides. Unification never
// changes a string.
func pending(value, cause *term.Term) *term.Term {
	bare, marked := value.Unmarked()
	switch members := bare.Members(); {
	case bare.Type() == cty.String:
		return value
	case members != nil && members.IsMapping():
		return term.Mark(pendingMembers(members, shareOf(bare, cause)), marked)
	}
	return term.Mark(term.Waiting(term.OpUnify, "", term.Result{NonNull: bare.NonNull()}, bare, cause), marked)
}

func shareOf(terms ...*term.Term) *term.Term { return term.Symbol(share, anyValue, terms...) }

// pendingMembers tags each member with its share of the conversion whole.
func pendingMembers(members, whole *term.Term) *term.Term {
	tagged := make([]*term.Term, len(members.Args()))
	for i, member := range members.Args() {
		tagged[i] = pending(member, shareOf(whole, term.Int(i)))
	}
	return like(members.Plain(tagged), whole)
}

// like returns a value that has exactly the given members, in a container whose
// type origin decides. Unless origin is a symbol, it is another term for the value.
func like(members, origin *term.Term) *term.Term {
	return term.Waiting(term.OpLike, "", nonNull, members.Plain(members.Args()), origin)
}
