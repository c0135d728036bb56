package ops

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Branch is an operand whose failure may be overlooked: a result of a
// conditional, or a side of && or ||.
type Branch struct {
	Outcome
	// Outline is equal for expressions that leave hcl the same type when they
	// fail, and empty for those that leave it none.
	Outline string
}

// Parts of outlines.
const (
	Scalar = "scalar" // a template or an operator
	Loose  = "loose " // what follows may leave a type that its value never has
)

// The names of what decides a pending conversion.
const (
	unification = "?:"     // a call: the first operand, converted to suit the second
	unlessFails = "maybe"  // a branch's type, the condition that it succeeds, its outline
	share       = "member" // the part of another conversion that falls to a member
)

// Conditional returns condition ? then : otherwise.
//
// HCL converts the result to a type that suits both branches, so that
// `true ? 1 : x.id` is "1". Where the other branch's type is not known, the
// result keeps its shape and carries the pending conversion.
func (m *Machine) Conditional(condition *term.Term, then, otherwise Branch) *term.Term {
	condition, marked := m.Test(condition).Unmarked()
	if condition.Op() == term.OpFailure {
		return term.Failure(sharedType(then, otherwise))
	}
	take := func(guard *term.Term, own, other Branch) *term.Term {
		if guard == term.False {
			return nil
		}
		value, _ := m.Commit(guard, own.Outcome).Unmarked()
		if value.Op() == term.OpFailure {
			return term.Failure(sharedType(own, other))
		}
		value = m.Commit(guard, m.Attempt(func() *term.Term { return m.unifyBranch(value, other, guard) }))
		if sensitive := markedWhere(other.Value); sensitive != term.False {
			return term.If(sensitive, term.Mark(value, true), value)
		}
		return term.Mark(value, own.Value.Op() == term.OpSensitive)
	}
	return term.Mark(term.If(condition, take(condition, then, otherwise), take(term.Not(condition), otherwise, then)), marked)
}

// sharedType is the type that hcl gives a conditional that fails, or cty.NilType.
func sharedType(then, otherwise Branch) cty.Type {
	a, b := then.Value, otherwise.Value
	switch {
	case a.Op() == term.OpFailure && isUntyped(a), b.Op() == term.OpFailure && isUntyped(b):
		return cty.DynamicPseudoType
	case !a.Exact() || !b.Exact() || max(a.Size(), b.Size()) > large || len(then.Needs)+len(otherwise.Needs) > 0:
		return cty.NilType
	case isUntyped(a):
		return b.Type()
	case isUntyped(b):
		return a.Type()
	}
	ty, _ := convert.UnifyUnsafe([]cty.Type{a.Type(), b.Type()})
	return ty
}

func isUntyped(t *term.Term) bool { return t.Exact() && t.Type() == cty.DynamicPseudoType }

func isUntypedNull(t *term.Term) bool {
	return t.Op() == term.OpNull && t.Type() == cty.DynamicPseudoType
}

// markedWhere returns the condition that a value bears a mark on its top level.
func markedWhere(value *term.Term) *term.Term {
	switch args := value.Args(); {
	case value.Op() == term.OpSensitive:
		return term.True
	case !value.Has(term.Sensitive), value.Members() != nil, isTuple(value), isObject(value):
		return term.False
	case isSmallChoice(value):
		return term.If(args[0], markedWhere(args[1]), markedWhere(args[2]))
	}
	return term.Waiting(term.OpCall, "issensitive", term.Condition, value)
}

// Test converts a value to a condition. Null fails.
func (m *Machine) Test(value *term.Term) *term.Term {
	return m.split1(m.Convert(value, term.Constraint{Type: cty.Bool}), func(value *term.Term) *term.Term {
		m.needNonNull(value)
		if IsNull(value) == term.True {
			return term.Failure(cty.Bool)
		}
		return isTrue(value)
	})
}

// unifyBranch converts the value of the branch that is taken where guard holds.
// If the other branch fails, hcl may see a part of its type, or none.
func (m *Machine) unifyBranch(value *term.Term, other Branch, guard *term.Term) *term.Term {
	theirs, _ := other.Value.Unmarked()
	if other.Failure == nil && len(other.Needs) == 0 {
		return m.unify(value, theirs)
	}
	success := other.Success()
	switch {
	case other.Outline == "" && term.And(guard, success) == term.False:
		return value
	case other.Failure != nil && len(other.Needs) == 0 && !theirs.Has(term.Branches):
		return m.unify(value, theirs)
	}
	// What needs no conversion to suit a type needs none to suit a part of it.
	if value.Type().IsPrimitiveType() || !strings.Contains(other.Outline, Loose) {
		if plain := m.Attempt(func() *term.Term { return m.unify(value, theirs) }); plain.Success() == term.True && term.Same(plain.Value, value) {
			return value
		}
	}
	m.Step(theirs.Size())
	return m.unify(value, term.Symbol(unlessFails, term.Result{}, typeOf(theirs), success, term.String(other.Outline)))
}

// typeOf drops from a term what has no bearing on its type. A null stands for
// any value of its own type.
func typeOf(t *term.Term) *term.Term {
	switch t, _ = t.Unmarked(); {
	case t.Op() == term.OpTuple, t.Op() == term.OpObject:
		return t.Plain(mapTerms(t.Args(), typeOf))
	case t.Exact():
		return term.NullOf(t.Type())
	}
	return t
}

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
		return m.split1(value, func(value *term.Term) *term.Term { return m.unify(value, other) })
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
	return m.Convert(value, term.Constraint{Type: ty})
}

// large is the number of members above which cty's unification, which takes
// quadratic time, is avoided or counted.
const large = 32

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
	whole := term.Waiting(term.OpCall, unification, term.Result{}, value, cause)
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

func isEmptyLiteral(t *term.Term) bool {
	return (t.Op() == term.OpTuple || t.Op() == term.OpObject) && len(t.Args()) == 0
}

func unlessItFails(t *term.Term) *term.Term {
	if t.Op() == term.OpSymbol && t.Text() == unlessFails {
		return t.Args()[0]
	}
	return t
}

func mayBeSet(t *term.Term) bool {
	switch t = unlessItFails(t); {
	case t.Op() == term.OpLike:
		return t.Members().IsSequence() && len(t.Members().Args()) == 0
	case t.Op() == term.OpFor, t.Op() == term.OpSparse, t.Op() == term.OpFamily, t.Op() == term.OpRef, t.Op() == term.OpData:
		return false
	case t.IsCall("merge"), t.IsCall("concat"), t.IsCall("flatten"):
		return false
	case isSmallChoice(t):
		return mayBeSet(t.Args()[1]) || mayBeSet(t.Args()[2])
	}
	return t.Type() == cty.DynamicPseudoType || t.Type().IsSetType()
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

func shareOf(terms ...*term.Term) *term.Term { return term.Symbol(share, term.Result{}, terms...) }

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
	return term.Waiting(term.OpLike, "", term.Result{NonNull: true}, members.Plain(members.Args()), origin)
}
