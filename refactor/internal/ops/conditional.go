package ops

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Conditional returns condition ? then : otherwise.
//
// HCL converts the result to a type that suits both branches, so that
// `true ? 1 : x.id` is "1". Where the other branch's type is not known, the
// result keeps its shape and carries the pending conversion.
func (m *Machine) Conditional(condition *term.Term, then, otherwise Outcome) *term.Term {
	condition, marked := m.Test(condition).Unmarked()
	if condition.Op() == term.OpFailure {
		return term.Failure(cty.DynamicPseudoType)
	}
	a, aMarked := then.Value.Unmarked()
	b, bMarked := otherwise.Value.Unmarked()
	branch := func(guard, value *term.Term, own Outcome, other *term.Term, theirs Outcome) *term.Term {
		if guard == term.False {
			return nil
		}
		m.Commit(guard, own)
		return m.Commit(guard, m.Attempt(func() *term.Term { return m.unify(value, other, len(theirs.Needs) > 0) }))
	}
	result := term.If(condition, branch(condition, a, then, b, otherwise), branch(term.Not(condition), b, otherwise, a, then))
	return term.Mark(result, marked || aMarked || bMarked)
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

// unify converts value to the type that it shares with other. If other may
// fail, hcl may see no type in it at all.
func (m *Machine) unify(value, other *term.Term, otherMayFail bool) *term.Term {
	switch {
	case value.Op() == term.OpFailure, value.Type() == cty.String && !otherIsCollection(other):
		return value
	case other.Exact() && other.Type() == cty.DynamicPseudoType:
		return value
	case value.Exact() && other.Exact() && value.Type().Equals(other.Type()):
		return value
	case value.Op() == term.OpIf && !value.Exact():
		return m.split1(value, func(value *term.Term) *term.Term {
			if value.Op() == term.OpIf {
				return pending(value, other)
			}
			return m.unify(value, other, otherMayFail)
		})
	case value.Exact() && other.Exact():
		unified := m.unifyExact(value, other)
		if !otherMayFail || unified.Op() == term.OpFailure || term.Same(unified, value) {
			return unified
		}
		other = term.Symbol("maybe", term.Result{}, other)
	}
	return m.unifyInexact(value, other)
}

func otherIsCollection(other *term.Term) bool {
	return other.Members() != nil || other.Type().IsCollectionType()
}

func (m *Machine) unifyExact(value, other *term.Term) *term.Term {
	if value.Op() == term.OpNull && value.Type() == cty.DynamicPseudoType {
		return term.NullOf(other.Type())
	}
	own, theirs := value.Type(), other.Type()
	ty, _ := convert.UnifyUnsafe([]cty.Type{condensed(own, theirs), condensed(theirs, own)})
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

// condensed stands a list or map in for a large uniform tuple or object where
// unification would come to that anyway, because cty takes quadratic time.
func condensed(ty, other cty.Type) cty.Type {
	const large = 32
	var members []cty.Type
	switch {
	case ty.IsTupleType() && ty.Length() > large && (other.IsListType() || other.IsTupleType() && other.Length() != ty.Length()):
		members = ty.TupleElementTypes()
	case ty.IsObjectType() && len(ty.AttributeTypes()) > large &&
		(other.IsMapType() || other.IsObjectType() && len(other.AttributeTypes()) != len(ty.AttributeTypes())):
		members = slices.Collect(maps.Values(ty.AttributeTypes()))
	}
	if members == nil || slices.ContainsFunc(members, func(member cty.Type) bool { return !member.Equals(members[0]) }) {
		return ty
	}
	if ty.IsTupleType() {
		return cty.List(members[0])
	}
	return cty.Map(members[0])
}

func (m *Machine) unifyInexact(value, other *term.Term) *term.Term {
	members, theirs := value.Members(), other.Members()
	switch {
	case members == nil && theirs != nil && len(theirs.Args()) == 0 && theirs.Op() != term.OpList && value.Type().IsCollectionType():
		return value
	case members == nil, members.Op() == term.OpSet:
		return pending(value, other)
	case members.IsSequence() && len(members.Args()) > 1 && value.Op() != term.OpList && mayBeSet(other):
		return pending(value, other) // becoming a set would reorder it
	}
	cause := term.Symbol("conditional", term.Result{}, value, other)
	if len(members.Args()) == 1 && theirs != nil && len(theirs.Args()) == 0 && (other.Op() == term.OpTuple || other.Op() == term.OpObject) {
		return like(members, cause)
	}
	if members.IsSequence() && mayBeSet(other) && value.Op() != term.OpList && len(members.Args()) == 1 {
		return pending(value, other) // its key would be its value
	}
	return pendingMembers(members, cause)
}

func mayBeSet(t *term.Term) bool {
	switch t.Op() {
	case term.OpLike:
		return len(t.Members().Args()) == 0
	case term.OpFor, term.OpSparse, term.OpFamily:
		return false
	case term.OpIf:
		return mayBeSet(t.Args()[1]) || mayBeSet(t.Args()[2])
	case term.OpSymbol:
		if t.Text() == "maybe" {
			return mayBeSet(t.Args()[0])
		}
	}
	return t.Type() == cty.DynamicPseudoType || t.Type().IsSetType()
}

// pending tags a value with a conversion that cause decides.
func pending(value, cause *term.Term) *term.Term {
	bare, marked := value.Unmarked()
	switch members := bare.Members(); {
	case bare.Type() == cty.String:
		return value
	case members != nil && members.IsMapping():
		return term.Mark(pendingMembers(members, term.Symbol("member", term.Result{}, bare, cause)), marked)
	}
	return term.Mark(term.Waiting(term.OpUnify, "", term.Result{NonNull: bare.NonNull()}, bare, cause), marked)
}

// pendingMembers tags each member with its share of the conversion whole.
func pendingMembers(members, whole *term.Term) *term.Term {
	tagged := make([]*term.Term, len(members.Args()))
	for i, member := range members.Args() {
		tagged[i] = pending(member, term.Symbol("member", term.Result{}, whole, term.Int(i)))
	}
	return like(members.Plain(tagged), whole)
}

// like returns a value that has exactly the given members, in a container
// whose type origin decides.
func like(members, origin *term.Term) *term.Term {
	return term.Waiting(term.OpLike, "", term.Result{NonNull: true}, members.Plain(members.Args()), origin)
}
