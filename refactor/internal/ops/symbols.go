package ops

import (
	"path"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// symbolRule gives a call with unknown arguments a form that its other
// spellings share, or that shows its length. It returns nil if there is none.
func (m *Machine) symbolRule(name string, args []*term.Term) *term.Term {
	switch {
	case name == "format" && args[0].Op() == term.OpString:
		return m.format(args[0].Text(), args[1:])
	case name == "formatlist" && args[0].Op() == term.OpString:
		return m.formatList(args)
	case name == "join" && len(args) == 2:
		return m.join(args[0], args[1].Members())
	case name == "coalesce":
		return m.coalesce(args)
	case name == "compact" && len(args) == 1:
		return m.compact(args[0])
	case name == "contains" && len(args) == 2:
		return m.contains(args[0].Members(), args[1])
	case name == "cidrsubnets" && len(args) > 1:
		return m.ofLength(m.callUnknown(name, args), len(args)-1)
	case (name == "basename" || name == "dirname") && len(args) == 1 && args[0].Op() == term.OpTemplate:
		return m.splitPath(name, args[0].Args())
	case name == "jsonencode" && len(args) == 1:
		return m.callUnknown(name, []*term.Term{untyped(args[0])})
	}
	return nil
}

// format turns a format of nothing but %s into a template.
func (m *Machine) format(spec string, args []*term.Term) *term.Term {
	literals := strings.Split(spec, "%s")
	if len(literals) != len(args)+1 {
		return nil
	}
	var parts []*term.Term
	for i, literal := range literals {
		if strings.Contains(literal, "%") {
			return nil
		}
		if parts = append(parts, term.String(literal)); i < len(args) {
			parts = append(parts, args[i])
		}
	}
	return untypedFailure(m.Template(parts))
}

// untypedFailure gives a failure the type that hcl gives a failed call.
func untypedFailure(result *term.Term) *term.Term { return typed(cty.DynamicPseudoType, result) }

func (m *Machine) formatList(args []*term.Term) *term.Term {
	length := -1
	for _, arg := range args[1:] {
		switch members := arg.Members(); {
		case members != nil && members.IsSequence() && (length < 0 || length == len(members.Args())):
			length = len(members.Args())
		case !arg.Type().IsPrimitiveType():
			return nil
		}
	}
	if length < 0 || term.Tuple(args...).Has(term.Sensitive) {
		return nil
	}
	lines := make([]*term.Term, length)
	for i := range lines {
		lines[i] = m.Call("format", mapTerms(args, func(arg *term.Term) *term.Term {
			if members := arg.Members(); members != nil {
				return members.Args()[i]
			}
			return arg
		}))
	}
	return m.Convert(term.Tuple(lines...), term.Constraint{Type: cty.List(cty.String)})
}

func (m *Machine) join(separator, members *term.Term) *term.Term {
	if members == nil || !members.IsSequence() {
		return nil
	}
	m.needNonNull(separator)
	var parts []*term.Term
	for i, member := range members.Args() {
		if i > 0 {
			parts = append(parts, separator)
		}
		parts = append(parts, member)
	}
	return untypedFailure(m.Template(parts))
}

// coalesce becomes a chain of choices where it has no types to unify.
func (m *Machine) coalesce(args []*term.Term) *term.Term {
	var candidates []*term.Term
	for _, arg := range args {
		if arg.Op() != term.OpNull || arg.Type() != cty.DynamicPseudoType {
			candidates = append(candidates, arg)
		}
	}
	ty, uniform := commonType(candidates)
	if !uniform || !ty.IsPrimitiveType() {
		if first := candidates[0]; first.Op() == term.OpString && first.Text() != "" {
			return first
		}
		return nil
	}
	result, exhausted := candidates[len(candidates)-1], term.True
	for i := len(candidates) - 1; i >= 0; i-- {
		skipped := IsNull(candidates[i])
		if ty == cty.String {
			skipped = term.Or(skipped, m.Equal(candidates[i], term.String("")))
		}
		result, exhausted = term.If(skipped, result, candidates[i]), term.And(exhausted, skipped)
	}
	m.Need(term.Not(exhausted), "the function coalesce has no argument that is not empty")
	return result
}

// compact is settled where each string is known to be empty or not.
func (m *Machine) compact(value *term.Term) *term.Term {
	members := value.Members()
	if members == nil || !members.IsSequence() || value.Has(term.Sensitive) {
		return nil
	}
	var kept []*term.Term
	for _, member := range members.Args() {
		if IsNull(member) == term.True {
			continue
		}
		if member.Type() != cty.String {
			return nil
		}
		switch term.Or(IsNull(member), m.Equal(member, term.String(""))) {
		case term.False:
			kept = append(kept, member)
		case term.True:
		default:
			return nil
		}
	}
	return term.List(cty.String, kept)
}

func (m *Machine) contains(members, wanted *term.Term) *term.Term {
	const few = 16
	if members == nil || !members.IsSequence() || len(members.Args()) > few || members.Has(term.Sensitive) || !wanted.Type().IsPrimitiveType() {
		return nil
	}
	found := term.False
	for _, member := range members.Args() {
		same, marked := m.Equal(member, wanted).Unmarked()
		if marked || same.Op() == term.OpFailure {
			return nil
		}
		found = term.Or(found, same)
	}
	return found
}

// splitPath applies basename or dirname to a path whose last element is known,
// such as one that starts with the unknown place of the checkout.
func (m *Machine) splitPath(name string, parts []*term.Term) *term.Term {
	last := parts[len(parts)-1]
	dir, base := path.Split(last.Text())
	if last.Op() != term.OpString || dir == "" || base == "" || path.Clean(last.Text()) != last.Text() {
		return nil
	}
	if name == "basename" {
		return term.String(base)
	}
	if len(parts) != 2 || !term.Same(parts[0], Top) || dir[0] != '/' {
		return nil
	}
	return m.Template([]*term.Term{Top, term.String(strings.TrimSuffix(dir, "/"))})
}

// Top is the absolute path of the tree's top, which differs from machine to machine.
var Top = term.Symbol("(checkout)", term.Result{Type: cty.String, NonNull: true})

// ofLength spells out the elements of an unknown list of strings.
func (m *Machine) ofLength(list *term.Term, length int) *term.Term {
	if list.Has(term.Failed) {
		return list
	}
	elements := make([]*term.Term, length)
	for i := range elements {
		elements[i] = term.Waiting(term.OpIndex, "", term.Result{Type: cty.String, NonNull: true}, list, term.Int(i))
	}
	m.Step(length)
	return term.List(cty.String, elements)
}

// untyped drops the distinctions that JSON does not have.
func untyped(value *term.Term) *term.Term {
	switch members := value.Members(); {
	case members != nil:
		return members.Plain(mapTerms(members.Args(), untyped))
	case IsNull(value) == term.True && !value.Has(term.Sensitive):
		return term.Null
	}
	return value
}
