package ops

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Attribute returns value.name.
func (m *Machine) Attribute(value *term.Term, name string) *term.Term {
	if value.IsMapping() {
		if member := value.Get(name); member != nil {
			return member
		}
	}
	return m.Index(value, term.String(name))
}

// Index returns collection[key].
func (m *Machine) Index(collection, key *term.Term) *term.Term {
	if key.Op() == term.OpFailure && !isUntyped(key) { // hcl may still know the type of the elements
		return term.Failure(cty.NilType)
	}
	// hcl passes the mark of a key on, unless it names an attribute of an object.
	if key.Has(term.Sensitive) {
		switch whole, _ := collection.Unmarked(); {
		case isObject(whole):
			key = m.callOnMarks("nonsensitive", key)
		case whole.Type() == cty.DynamicPseudoType && !isTuple(whole) && whole.Op() != term.OpFailure && !whole.Known():
			return m.risk(term.Waiting(term.OpIndex, "", term.Result{}, collection, key))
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
		return m.Index(collection, m.Convert(key, term.Constraint{Type: ty}))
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
	if i, whole := m.Convert(key, term.Constraint{Type: cty.Number}).Int(); whole && i >= 0 && i < len(members.Args()) {
		return members.Args()[i]
	}
	return m.Fail("the index is not within the list")
}

// indexThrough looks inside a waiting operation, or returns nil.
func (m *Machine) indexThrough(collection, key *term.Term) *term.Term {
	args := collection.Args()
	switch collection.Op() {
	case term.OpRef, term.OpData:
		if key.Op() == term.OpString {
			return m.attributeOf(collection, key)
		}
	case term.OpFamily:
		m.risk(term.Symbol("instance", term.Result{}, args[1], key))
		return At(args[0], key, args[2])
	case term.OpFor:
		return m.indexLoop(collection, key)
	case term.OpAt:
		if key.Known() {
			inner := m.Attempt(func() *term.Term { return m.Index(args[2], key) })
			inner.Needs = mapTerms(inner.Needs, func(need *term.Term) *term.Term { return At(args[0], args[1], need) })
			return At(args[0], args[1], m.Commit(term.True, inner))
		}
	case term.OpSparse:
		if collection.Text() == keyed && key.IsPrimitive() {
			return m.sparseMember(collection, key)
		}
	case term.OpConvert:
		return m.indexConverted(args[0], collection.Constraint(), key)
	case term.OpCall:
		if collection.IsCall("merge") && key.IsPrimitive() {
			return lastMerged(args, key.Text())
		}
	}
	return nil
}

// indexLoop returns what a loop that keeps its keys makes of one member, or nil.
func (m *Machine) indexLoop(loop, key *term.Term) *term.Term {
	if !keepsKeys(loop) || key.Type() != loop.Args()[0].Type() {
		return nil
	}
	bound, domain := loop.Args()[0], loop.Args()[1]
	member := m.instantiate(bound, key, loop.Args()[4])
	switch {
	case member == nil:
	case domain.Type().IsSetType():
		m.risk(term.Waiting(term.OpIndex, "", term.Result{}, loop, key))
	default:
		m.Index(domain, key)
	}
	return member
}

// lastMerged returns the value that merge gives a key, if no unknown map could override it.
func lastMerged(maps []*term.Term, key string) *term.Term {
	for _, arg := range slices.Backward(maps) {
		members := arg.Members()
		if members == nil {
			break
		}
		if member := members.Get(key); member != nil {
			return member
		}
	}
	return nil
}

func (m *Machine) attributeOf(object, name *term.Term) *term.Term {
	target := object.Target().Addr
	ty, sensitive, known := m.providers.Attribute(target.Resource.Mode, target.Resource.Type, name.Text())
	isID := name.Text() == "id" && object.Op() == term.OpRef && known
	attribute := term.Waiting(term.OpIndex, "", term.Result{Type: ty, NonNull: isID}, object, name)
	if !known {
		m.risk(attribute)
	}
	return term.Mark(attribute, sensitive)
}

// DeclaredAttribute is [Machine.Attribute] where the engine has checked the
// name against the provider's schema, so that only a missing object can fail.
func (m *Machine) DeclaredAttribute(object *term.Term, name string) *term.Term {
	return m.split1(object, func(object *term.Term) *term.Term {
		if op := object.Op(); op != term.OpRef && op != term.OpData && op != term.OpAt {
			return m.Attribute(object, name)
		}
		return m.Attempt(func() *term.Term { return m.Attribute(object, name) }).Value
	})
}

// indexConverted converts one member instead of the whole, or returns nil.
func (m *Machine) indexConverted(value *term.Term, to term.Constraint, key *term.Term) *term.Term {
	from := value.Type()
	switch {
	case to.Type.HasDynamicTypes():
		return nil
	case to.Type.IsListType() && (from.IsListType() || isTuple(value)), to.Type.IsMapType() && (from.IsMapType() || isObject(value)):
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

// attributeOfObject reads an attribute that the object's type declares. That of
// an input is an input too, so that it stays the same when its neighbours change.
func attributeOfObject(object, name *term.Term) *term.Term {
	if object.Op() != term.OpInput {
		return term.Waiting(term.OpIndex, "", term.Result{Type: object.Type().AttributeType(name.Text())}, object, name)
	}
	whole := object.Constraint()
	// Its value may come from its own default, or from that of any object around it.
	defaults := mapTerms(object.Args(), func(outer *term.Term) *term.Term { return cmp.Or(outer.Get(name.Text()), term.Null) })
	if len(defaults) == 0 {
		defaults = append(defaults, term.Null)
	}
	optional := optionalDefault(whole, name.Text())
	return term.Input(object.Text()+"."+name.Text(), attributeConstraint(whole, name.Text()), optional.NonNull(), append(defaults, optional)...)
}

func (m *Machine) needNonNull(value *term.Term) {
	m.Need(term.Not(IsNull(value)), "the value must not be null")
}

// At returns what value is in the instance of a family whose key, written as
// bound within value, is key.
func At(bound, key, value *term.Term) *term.Term {
	bare, marked := value.Unmarked()
	switch {
	case value.Known(), term.Same(bound, key):
		return value
	case marked:
		return term.Mark(At(bound, key, bare), true)
	case value.Op() == term.OpObject, value.Op() == term.OpTuple:
		return value.Plain(mapTerms(value.Args(), func(member *term.Term) *term.Term { return At(bound, key, member) }))
	}
	return term.Waiting(term.OpAt, "", term.ResultOf(value), bound, key, value)
}

// Length returns length(value).
func (m *Machine) Length(value *term.Term) *term.Term {
	return m.split1(value, func(value *term.Term) *term.Term {
		args := value.Args()
		switch {
		case value.Members() != nil:
			return term.Int(len(value.Members().Args()))
		case value.Known():
			return m.callKnown("length", []*term.Term{value})
		case value.Op() == term.OpFamily && args[0].Type() == cty.Number:
			return args[1]
		case value.Op() == term.OpFamily, value.Op() == term.OpFor && args[2] == term.True && value.Text() != grouped:
			return m.Length(args[1])
		case value.IsCall("keys"), value.IsCall("values"),
			value.Op() == term.OpConvert && (value.Type().IsListType() || value.Type().IsMapType()):
			return m.Length(args[0])
		case value.Op() == term.OpUnify && args[0].Type().IsCollectionType():
			return m.Length(args[0])
		}
		length := term.Waiting(term.OpCall, "length", term.Result{Type: cty.Number, NonNull: true}, value)
		if ty := value.Type(); ty == cty.DynamicPseudoType || ty == cty.Number || ty == cty.Bool {
			return m.risk(length)
		}
		m.needNonNull(value)
		return length
	})
}
