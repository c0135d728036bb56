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

// Convert applies a type constraint and its defaults, as a variable does.
func (m *Machine) Convert(value *term.Term, to term.Constraint) *term.Term {
	if to.Type == cty.DynamicPseudoType || to.Type.IsPrimitiveType() && value.IsPrimitive() && value.Type() == to.Type {
		return value
	}
	return m.split1(value, func(value *term.Term) *term.Term {
		if value.Known() && value.Size() > large {
			return m.remember(term.Converted(value, to).Digest(), func() *term.Term { return m.convert(value, to) })
		}
		return m.convert(value, to)
	})
}

func (m *Machine) convert(value *term.Term, to term.Constraint) *term.Term {
	m.Step(1)
	if members := value.Members(); members != nil {
		m.Step(len(members.Args()))
		suits := to.Type.IsCollectionType() && to.Type.IsMapType() == members.IsMapping()
		switch {
		case !suits || len(members.Args()) > 0 || isEmptyLiteral(value):
		case value.Known():
			return m.convertKnown(value, to)
		case to.Type.HasDynamicTypes():
			return like(members, term.Converted(value, to))
		default:
			m.risk(term.Converted(value, to)) // even with no members, their type must suit
		}
		if converted := m.convertMembers(members, to); converted != nil {
			return converted
		}
	}
	if value.Known() {
		return m.convertKnown(value, to)
	}
	return m.convertUnknown(value, to)
}

func (m *Machine) convertKnown(value *term.Term, to term.Constraint) *term.Term {
	if value.Op() == term.OpNumber && to.Type == cty.String {
		if _, whole := value.Int(); whole {
			return term.String(value.Text())
		}
		if exponent := value.Value().AsBigFloat().MantExp(nil); exponent > maxDigitBits || exponent < -maxDigitBits {
			Exceed("a number has more than %d binary digits", maxDigitBits)
		}
	}
	m.Step(ctySteps * value.Size())
	if to.Type.HasDynamicTypes() {
		m.stepPairs(len(value.Args()))
	}
	given := value.Value()
	if to.Defaults != nil {
		given = to.Defaults.Apply(given)
	}
	converted, err := convert.Convert(given, to.Type)
	switch {
	case err != nil:
		return m.mismatch(to)
	case !converted.IsWhollyKnown():
		return term.Converted(value, to)
	}
	return term.FromValue(converted)
}

const maxDigitBits = 1 << 16

func (m *Machine) mismatch(to term.Constraint) *term.Term {
	return m.Fail("the value cannot be converted to %s", to.Type.FriendlyNameForConstraint())
}

func (m *Machine) convertUnknown(value *term.Term, to term.Constraint) *term.Term {
	from := value.Type()
	switch {
	case IsNull(value) == term.True && !to.Type.HasDynamicTypes():
		m.risk(term.Converted(value, to))
		return term.NullOf(to.Type.WithoutOptionalAttributesDeep())
	case alreadyConverted(value, to):
		return value
	case value.Op() == term.OpUnify && to.Type == cty.String:
		m.risk(term.Converted(value, to))
		return m.Convert(value.Args()[0], to)
	case value.Exact() && to.Type.IsCollectionType() && to.Type.ElementType() == cty.DynamicPseudoType && from.IsCollectionType():
		return m.Convert(value, term.Constraint{Type: withElement(to.Type, from.ElementType())})
	case value.Exact() && convert.GetConversionUnsafe(from, to.Type) == nil:
		return m.mismatch(to)
	case value.Op() == term.OpFor && value.Text() != grouped && !to.Type.HasDynamicTypes() &&
		(to.Type.IsListType() && isTuple(value) || to.Type.IsMapType() && isObject(value)):
		return m.convertLoop(value, to)
	}
	converted := term.Converted(value, to)
	if value.Exact() && convert.GetConversion(from, to.Type) != nil {
		return converted
	}
	return m.risk(converted)
}

// convertLoop converts a waiting loop to a list or map, member by member.
func (m *Machine) convertLoop(loop *term.Term, to term.Constraint) *term.Term {
	args := slices.Clone(loop.Args())
	member := m.Attempt(func() *term.Term { return m.Convert(args[4], elementConstraint(to)) })
	if member.Success() != term.True {
		m.risk(term.Converted(loop, to))
	}
	if member.Failure != nil {
		return term.Converted(loop, to)
	}
	args[4] = member.Value
	loop, plain := loop.WithArgs(args), to.Type.WithoutOptionalAttributesDeep()
	if source := copied(loop); source != nil && source.Type().Equals(plain) {
		return source
	}
	return term.Converted(loop, term.Constraint{Type: plain})
}

// alreadyConverted reports whether converting an unknown value would change nothing.
func alreadyConverted(value *term.Term, to term.Constraint) bool {
	if op := value.Op(); op == term.OpInput || op == term.OpConvert {
		if term.Same(term.Converted(term.Null, value.Constraint()), term.Converted(term.Null, to)) {
			return true
		}
	}
	return to.Defaults == nil && value.Exact() && value.Type().Equals(to.Type.WithoutOptionalAttributesDeep())
}

func withElement(collection, element cty.Type) cty.Type {
	switch {
	case collection.IsListType():
		return cty.List(element)
	case collection.IsSetType():
		return cty.Set(element)
	}
	return cty.Map(element)
}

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
	case !to.Type.IsCollectionType() || to.Type.IsMapType() != members.IsMapping():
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
	return collect(to.Type, common, members.Keys(), converted)
}

// isUniform reports whether converting to a collection of `any` has nothing to unify.
func isUniform(members *term.Term, to term.Constraint) bool {
	if !to.Type.IsCollectionType() || to.Type.ElementType() != cty.DynamicPseudoType {
		return false
	}
	_, uniform := commonType(members.Args())
	return uniform
}

// commonType returns the type that all of the terms have exactly.
func commonType(terms []*term.Term) (cty.Type, bool) {
	if len(terms) == 0 || !all(terms, (*term.Term).Exact) {
		return cty.NilType, false
	}
	ty := terms[0].Type()
	return ty, !ty.HasDynamicTypes() && all(terms[1:], func(t *term.Term) bool { return t.Type().Equals(ty) })
}

// collect builds a list, set or map of members that have one type.
func collect(kind, element cty.Type, keys []string, members []*term.Term) *term.Term {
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
			return m.Convert(members, term.Constraint{Type: unified.Type()})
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
		if attributes[name] = m.convertAttribute(given, to, name); attributes[name].Op() == term.OpFailure {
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
		if member.Op() != term.OpIndex || member.Args()[1].Op() != term.OpString || member.Args()[1].Text() != object.Keys()[i] {
			return nil
		}
		if source = cmp.Or(source, member.Args()[0]); !term.Same(source, member.Args()[0]) {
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
		converted := m.Commit(term.Not(null), m.Attempt(func() *term.Term { return m.Convert(bare, to) }))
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
