package ops

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// convertMembers converts a collection member by member, which is linear where
// cty is not. It returns nil to leave the work to cty.
func (m *Machine) convertMembers(members *term.Term, to term.Constraint) *term.Term {
	open := to.Type.HasDynamicTypes()
	switch {
	case members.Known() && open && !isUniform(members, to):
		return nil
	case to.Type.IsObjectType() && members.IsMapping():
		return m.convertObject(members, to)
	case to.Type.IsTupleType() && members.Op() == term.OpTuple && len(members.Args()) == to.Type.Length():
		elements := make([]*term.Term, to.Type.Length())
		for i, element := range members.Args() {
			elements[i] = m.Convert(element, childConstraint(to, to.Type.TupleElementType(i), strconv.Itoa(i)))
		}
		return term.Tuple(elements...)
	case !suitsCollection(members, to.Type):
		if members.Known() {
			return nil
		}
		return m.mismatch(to)
	}
	element := elementConstraint(to)
	converted := mapTerms(members.Args(), func(member *term.Term) *term.Term { return m.Convert(member, element) })
	common, uniform := commonType(converted)
	switch {
	case slices.ContainsFunc(converted, func(t *term.Term) bool { return t.Op() == term.OpFailure }):
		return term.Failure(cty.DynamicPseudoType)
	case len(converted) == 0:
		common = element.Type.WithoutOptionalAttributesDeep()
	case !uniform && to.Type.IsSetType():
		return m.risk(term.Converted(members.Plain(converted), term.Constraint{Type: withElement(to.Type, element.Type)}))
	case !uniform:
		return m.unifyMembers(members.Plain(converted), term.Constraint{Type: withElement(to.Type, element.Type.WithoutOptionalAttributesDeep())})
	}
	return typedCollection(to.Type, common, members.Keys(), converted)
}

// suitsCollection reports whether ty is a map for members that have names, or a list or set for others.
func suitsCollection(members *term.Term, ty cty.Type) bool {
	return ty.IsCollectionType() && ty.IsMapType() == members.IsMapping()
}

// isUniform reports whether converting to a collection of `any` has nothing to unify.
func isUniform(members *term.Term, to term.Constraint) bool {
	if !to.Type.IsCollectionType() || to.Type.ElementType() != cty.DynamicPseudoType {
		return false
	}
	_, uniform := commonType(members.Args())
	return uniform
}

// typedCollection builds a list, set or map of members that have one type.
func typedCollection(kind, element cty.Type, keys []string, members []*term.Term) *term.Term {
	switch {
	case kind.IsMapType():
		return term.Map(element, keys, members)
	case kind.IsListType():
		return term.List(element, members)
	case element == cty.String && all(members, (*term.Term).IsPrimitive):
		return term.StringSet(members)
	}
	list := term.List(element, members)
	if !list.Known() {
		return term.Converted(list, term.Constraint{Type: cty.Set(element)})
	}
	if len(members) == 0 {
		return term.FromValue(cty.SetValEmpty(element))
	}
	return term.FromValue(cty.SetVal(list.Value().AsValueSlice()))
}

// unifyMembers makes a list or map of members whose types differ or are unknown.
func (m *Machine) unifyMembers(members *term.Term, to term.Constraint) *term.Term {
	whole := term.Converted(members, to)
	if len(members.Args()) == 1 {
		return like(members, whole)
	}
	if members.Exact() && to.Type.HasDynamicTypes() { // with nothing open, a second conversion would only come back here
		m.stepPairs(len(members.Args()))
		if unified, err := convert.Convert(members.Value(), to.Type); err == nil && !unified.Type().HasDynamicTypes() {
			return m.ConvertTo(members, unified.Type())
		}
	}
	return pendingMembers(members, m.risk(whole))
}

func (m *Machine) convertObject(members *term.Term, to term.Constraint) *term.Term {
	attributes := make(map[string]*term.Term, len(to.Type.AttributeTypes()))
	for _, name := range slices.Sorted(maps.Keys(to.Type.AttributeTypes())) {
		given := members.Get(name)
		if given == nil && !to.Type.AttributeOptional(name) {
			return m.Fail("attribute %q is required", name)
		}
		attributes[name] = m.convertAttribute(given, to, name)
		if attributes[name].Op() == term.OpFailure {
			return attributes[name]
		}
	}
	object := term.Object(attributes)
	return cmp.Or(reassembled(object), object)
}

// reassembled returns the unknown object whose attributes are exactly those of object, or nil.
func reassembled(object *term.Term) *term.Term {
	var source *term.Term
	for i, member := range object.Args() {
		if member.Op() != term.OpIndex {
			return nil
		}
		whole, name := member.Indexed()
		source = cmp.Or(source, whole)
		if name.Op() != term.OpString || name.Text() != object.Keys()[i] || !term.Same(source, whole) {
			return nil
		}
	}
	if source == nil || source.Members() != nil || !source.Exact() || !source.Type().Equals(object.Type()) {
		return nil
	}
	return source
}

// convertAttribute converts one attribute of an object; given is nil if it is absent.
func (m *Machine) convertAttribute(given *term.Term, object term.Constraint, name string) *term.Term {
	to, fallback := attributeConstraint(object, name), optionalDefault(object, name)
	switch {
	case given == nil:
		return m.Convert(fallback, to)
	case fallback == term.Null:
		return m.Convert(given, to)
	}
	return m.OrDefault(given, fallback, to)
}

// OrDefault converts given, or fallback where given is null.
func (m *Machine) OrDefault(given, fallback *term.Term, to term.Constraint) *term.Term {
	bare, marked := given.Unmarked()
	switch null := IsNull(bare); null {
	case term.True:
		return m.Convert(fallback, to)
	case term.False:
		return m.Convert(given, to)
	default:
		converted := m.Where(term.Not(null), func() *term.Term { return m.Convert(bare, to) })
		return term.If(null, m.Convert(fallback, to), term.Mark(converted, marked))
	}
}

func optionalDefault(object term.Constraint, name string) *term.Term {
	if object.Defaults != nil {
		if value, ok := object.Defaults.DefaultValues[name]; ok && !value.IsNull() {
			return term.FromValue(value)
		}
	}
	return term.Null
}

func attributeConstraint(object term.Constraint, name string) term.Constraint {
	return childConstraint(object, object.Type.AttributeType(name), name)
}

func elementConstraint(collection term.Constraint) term.Constraint {
	return childConstraint(collection, collection.Type.ElementType(), "")
}

func childConstraint(parent term.Constraint, ty cty.Type, key string) term.Constraint {
	child := term.Constraint{Type: ty}
	if parent.Defaults != nil {
		child.Defaults = parent.Defaults.Children[key]
	}
	return child
}
