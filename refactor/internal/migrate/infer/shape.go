package infer

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/migrate/outputs"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// shapes holds, by a part's path, what a module reads from a value whose type does
// not say: one that is untyped, or a map that is read by constant keys. Such a value
// is then taken apart as if it were declared as an object.
type shapes map[string]*usage

// has reports whether a variable has a shape at or within it.
func (s shapes) has(variable string) bool {
	for path := range s {
		if outputs.Path(path).Output() == variable {
			return true
		}
	}
	return false
}

// usage is how a module reads one value.
type usage struct {
	attributes map[string]*usage
	element    *usage
	// keyed says that its elements are seen to have names.
	keyed bool
	// guarded says that the module tests whether it is there, and fallbacks are what is seen to stand in for it.
	guarded   bool
	fallbacks []*term.Term
	// otherwise is the one fallback as a formula, or "".
	otherwise string
}

// isRecord reports whether the value, or each of its elements, is read by constant keys.
func (u *usage) isRecord() bool {
	return u != nil && (u.element == nil && u.attributes != nil || u.element.isRecord())
}

// refines reports whether the usage says more of a value than its declared type.
func (u *usage) refines(declared cty.Type) bool {
	switch {
	case !u.isRecord():
		return false
	case declared == cty.DynamicPseudoType:
		return true
	case u.element != nil:
		return declared.IsCollectionType() && u.element.refines(declared.ElementType())
	}
	return declared.IsMapType() && !declared.ElementType().IsObjectType()
}

// refine returns the constraint of the part at a path, with the shapes at and within it filled in.
func (s shapes) refine(path string, declared term.Constraint, sample cty.Value) term.Constraint {
	if u := s[path]; u != nil {
		u.keyed = u.keyed || sample != cty.NilVal && sample.Type().IsObjectType()
		return u.constraint(declared.Type)
	}
	if !declared.Type.IsObjectType() {
		return declared
	}
	record := newRecord()
	for name, ty := range declared.Type.AttributeTypes() {
		inner, fallback := term.Constraint{Type: ty}, cty.NilVal
		if declared.Defaults != nil {
			inner.Defaults, fallback = declared.Defaults.Children[name], declared.Defaults.DefaultValues[name]
		}
		record.add(name, s.refine(path+"."+name, inner, fallback), declared.Type.AttributeOptional(name), fallback)
	}
	return record.constraint()
}

// constraint returns the type that a value of a declared type is used as.
func (u *usage) constraint(declared cty.Type) term.Constraint {
	isUntyped := declared == cty.DynamicPseudoType
	switch {
	case !u.refines(declared):
		return term.Constraint{Type: declared}
	case u.element == nil:
		return u.record()
	}
	collect, inner := cty.List, cty.DynamicPseudoType
	switch {
	case declared.IsMapType(), isUntyped && u.keyed:
		collect = cty.Map
	case declared.IsSetType():
		collect = cty.Set
	}
	if !isUntyped {
		inner = declared.ElementType()
	}
	element := u.element.constraint(inner)
	whole := term.Constraint{Type: collect(element.Type)}
	if element.Defaults != nil {
		whole.Defaults = &typeexpr.Defaults{Type: whole.Type, Children: map[string]*typeexpr.Defaults{"": element.Defaults}}
	}
	return whole
}

func (u *usage) record() term.Constraint {
	record := newRecord()
	for name, attribute := range u.attributes {
		fallback, ty := attribute.fallback(), cty.DynamicPseudoType
		if fallback != cty.NilVal && fallback.Type().IsPrimitiveType() {
			ty = fallback.Type()
		}
		record.add(name, attribute.constraint(ty), attribute.isOptional(), fallback)
	}
	return record.constraint()
}

func (u *usage) isOptional() bool {
	return u.guarded || slices.ContainsFunc(slices.Collect(maps.Values(u.attributes)), (*usage).isOptional)
}

// fallback returns the constant that always stands in for the value, or cty.NilVal.
// A map of strings gives its flags as words, which count as the flags.
func (u *usage) fallback() cty.Value {
	if !u.hasOneFallback() || !u.fallbacks[0].Known() || u.fallbacks[0].Has(term.Sensitive) || u.fallbacks[0].Op() == term.OpNull {
		return cty.NilVal
	}
	if text := u.fallbacks[0].Text(); text == "true" || text == "false" {
		return cty.BoolVal(text == "true")
	}
	return u.fallbacks[0].Value()
}

// within returns the usage of a part, given that of the value around it, which may be nil.
func (u *usage) within(name string) *usage {
	switch {
	case u == nil:
		return nil
	case name == "":
		return u.element
	}
	return u.attributes[name]
}

// isShapedObject reports whether a part has its attributes from the module's use of it, so that it may have others.
func (p *part) isShapedObject() bool { return len(p.attributes) > 0 && p.attributes[0].shaped }

// mayBeAbsent reports whether the module does something else for a shaped part that is left out than for one that is null.
func (p *part) mayBeAbsent() bool {
	if !p.shaped || !p.nullDefault() {
		return false
	}
	return p.usage.fallbacks == nil || slices.ContainsFunc(p.usage.fallbacks, func(t *term.Term) bool { return t.Op() != term.OpNull })
}

// asWritten returns a value of a part without the nulls that stand for attributes which are left out.
func (p *part) asWritten(value *term.Term) *term.Term {
	collection := value.Members()
	if p == nil || p.isLeaf() || collection == nil {
		return value
	}
	members := slices.Clone(collection.Args())
	for i, member := range members {
		members[i] = p.memberAt(collection, i).asWritten(member)
	}
	if p.element != nil || !collection.IsMapping() {
		return collection.Plain(members)
	}
	fields := collection.Plain(members).Fields()
	maps.DeleteFunc(fields, func(name string, field *term.Term) bool {
		return field.Op() == term.OpNull && p.attribute(name) != nil && p.attribute(name).mayBeAbsent()
	})
	return term.Object(fields)
}

// record builds the constraint of an object.
type record struct {
	types    map[string]cty.Type
	optional []string
	defaults *typeexpr.Defaults
}

func newRecord() *record {
	return &record{
		types:    map[string]cty.Type{},
		defaults: &typeexpr.Defaults{DefaultValues: map[string]cty.Value{}, Children: map[string]*typeexpr.Defaults{}},
	}
}

func (r *record) add(name string, attribute term.Constraint, optional bool, fallback cty.Value) {
	r.types[name] = attribute.Type
	if optional {
		r.optional = append(r.optional, name)
	}
	if fallback != cty.NilVal {
		r.defaults.DefaultValues[name] = fallback
	}
	if attribute.Defaults != nil {
		r.defaults.Children[name] = attribute.Defaults
	}
}

func (r *record) constraint() term.Constraint {
	r.defaults.Type = cty.ObjectWithOptionalAttrs(r.types, r.optional)
	if len(r.defaults.DefaultValues)+len(r.defaults.Children) == 0 {
		return term.Constraint{Type: r.defaults.Type}
	}
	return term.Constraint{Type: r.defaults.Type, Defaults: r.defaults}
}
