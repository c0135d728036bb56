package ops

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Index returns collection[key].
func (m *Machine) Index(collection, key *term.Term) *term.Term {
	if key.Op() == term.OpFailure && !isUntyped(key) { // hcl may still know the type of the elements
		return term.Failure(cty.NilType)
	}
	// hcl passes the mark of a key on, unless it names an attribute of an object.
	if key.Has(term.Sensitive) {
		switch whole, _ := collection.Unmarked(); {
		case isObject(whole):
			key = nonsensitive(key)
		case whole.Type() == cty.DynamicPseudoType && !isTuple(whole) && whole.Op() != term.OpFailure && !whole.Known():
			return m.risk(term.Waiting(term.OpIndex, "", anyValue, collection, key))
		}
	}
	return m.Split([]*term.Term{collection, key}, func(operands []*term.Term) *term.Term {
		return m.index(operands[0], operands[1])
	})
}

func (m *Machine) index(collection, key *term.Term) *term.Term {
	switch {
	case IsNull(collection) == term.True:
		return m.Fail("cannot read an attribute or element of null")
	case IsNull(key) == term.True:
		return m.Fail("cannot use null as a key")
	case collection.Op() == term.OpSet:
		return m.Fail("the elements of a set have no index")
	case collection.Members() != nil && len(collection.Members().Args()) == 0:
		return m.Fail("the collection is empty")
	case collection.Members() != nil && key.Known():
		return m.member(collection.Members(), key)
	}
	if ty := keyResult(collection).Type; ty != cty.NilType && !collection.Type().IsSetType() && key.Type() != ty {
		return m.Index(collection, m.ConvertTo(key, ty))
	}
	if known := m.indexThrough(collection, key); known != nil {
		return known
	}
	return m.indexUnknown(collection, key)
}

func (m *Machine) member(members, key *term.Term) *term.Term {
	if members.IsMapping() {
		if member := members.Get(key.Text()); member != nil && key.IsPrimitive() {
			return member
		}
		return m.Fail("the value has no such attribute or key")
	}
	if i, whole := m.ConvertTo(key, cty.Number).Int(); whole && i >= 0 && i < len(members.Args()) {
		return members.Args()[i]
	}
	return m.Fail("the index is not within the list")
}

// indexThrough looks inside a waiting operation, or returns nil.
func (m *Machine) indexThrough(collection, key *term.Term) *term.Term {
	switch collection.Op() {
	case term.OpRef, term.OpData:
		if key.Op() == term.OpString {
			return m.attributeOf(collection, key)
		}
	case term.OpFamily:
		bound, over, each := collection.Family()
		m.risk(term.Symbol("instance", anyValue, over, key))
		return at(bound, key, each)
	case term.OpFor:
		return m.indexLoop(collection, key)
	case term.OpAt:
		if key.Known() {
			return m.indexInstance(collection, key)
		}
	case term.OpSparse:
		if formOf(collection) == Keyed && key.IsPrimitive() {
			return m.sparseMember(collection, key)
		}
	case term.OpConvert:
		return m.indexConverted(collection.Operand(), collection.Constraint(), key)
	case term.OpCall:
		if collection.IsCall("merge") && key.IsPrimitive() {
			return m.lastMerged(collection.Args(), key)
		}
	}
	return nil
}

// indexInstance indexes what one instance of a family is, within that instance.
func (m *Machine) indexInstance(instance, key *term.Term) *term.Term {
	bound, instanceKey, value := instance.At()
	inner := m.Attempt(func() *term.Term { return m.Index(value, key) })
	inner.Needs = mapTerms(inner.Needs, func(need *term.Term) *term.Term { return at(bound, instanceKey, need) })
	return at(bound, instanceKey, m.Commit(term.True, inner))
}

// indexLoop returns what a loop that keeps its keys makes of one member, or nil.
func (m *Machine) indexLoop(collection, key *term.Term) *term.Term {
	loop := collection.Loop()
	if !keepsKeys(collection) || key.Type() != loop.Bound.Type() {
		return nil
	}
	member := m.instantiate(loop.Bound, key, loop.Value)
	if member == nil {
		return nil
	}
	// It fails where the key is not among those that the loop runs over.
	if loop.Over.Type().IsSetType() {
		m.risk(term.Waiting(term.OpIndex, "", anyValue, collection, key))
	} else {
		m.Index(loop.Over, key)
	}
	return member
}

// lastMerged returns the value that merge gives a key, if only one of the maps can give it.
func (m *Machine) lastMerged(maps []*term.Term, key *term.Term) *term.Term {
	for i, arg := range slices.Backward(maps) {
		members := arg.Members()
		if members == nil && i == 0 && key.Op() == term.OpString {
			return m.Index(arg, key)
		}
		if members == nil {
			break
		}
		if member := members.Get(key.Text()); member != nil {
			return member
		}
	}
	return nil
}

// indexConverted converts one member instead of the whole, or returns nil.
func (m *Machine) indexConverted(value *term.Term, to term.Constraint, key *term.Term) *term.Term {
	from := value.Type()
	switch {
	case to.Type.HasDynamicTypes():
		return nil
	case keepsKind(value, to.Type):
		return m.Convert(m.Index(value, key), elementConstraint(to))
	case !to.Type.IsObjectType() || !from.IsObjectType() || !key.IsPrimitive() || !to.Type.HasAttribute(key.Text()):
		return nil
	case from.HasAttribute(key.Text()):
		return m.convertAttribute(m.Index(value, key), to, key.Text())
	}
	m.needNonNull(value)
	return m.convertAttribute(nil, to, key.Text())
}

func (m *Machine) indexUnknown(collection, key *term.Term) *term.Term {
	var result term.Result
	switch ty := collection.Type(); {
	case ty.IsPrimitiveType(), ty.IsSetType():
		return m.Fail("a %s has no attributes or indexes", ty.FriendlyName())
	case ty.IsObjectType() && key.IsPrimitive():
		if !ty.HasAttribute(key.Text()) {
			return m.Fail("the value has no such attribute or key")
		}
		m.needNonNull(collection)
		return attributeOfObject(collection, term.String(key.Text()))
	case ty.IsListType(), ty.IsMapType():
		result.Type = ty.ElementType()
	}
	element := term.Waiting(term.OpIndex, "", result, collection, key)
	return m.risk(element)
}

// at returns what value is in the instance of a family whose key, written as
// bound within value, is key.
func at(bound, key, value *term.Term) *term.Term {
	bare, marked := value.Unmarked()
	switch {
	case value.Known(), term.Same(bound, key):
		return value
	case marked:
		return term.Mark(at(bound, key, bare), true)
	case value.Op() == term.OpObject, value.Op() == term.OpTuple:
		return value.Plain(mapTerms(value.Args(), func(member *term.Term) *term.Term { return at(bound, key, member) }))
	}
	return term.Waiting(term.OpAt, "", term.ResultOf(value), bound, key, value)
}
