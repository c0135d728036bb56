package ops

import (
	"cmp"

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

// DeclaredAttribute is [Machine.Attribute] where the engine has checked the
// name against the provider's schema, so that only a missing object can fail.
func (m *Machine) DeclaredAttribute(object *term.Term, name string) *term.Term {
	return m.splitOne(object, func(object *term.Term) *term.Term {
		if !isInstance(object) && object.Op() != term.OpAt {
			return m.Attribute(object, name)
		}
		return m.Attempt(func() *term.Term { return m.Attribute(object, name) }).Value
	})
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
