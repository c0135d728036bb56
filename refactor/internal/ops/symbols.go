package ops

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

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
		return m.join(args[0], args[1])
	case name == "coalesce":
		return m.coalesce(args)
	case name == "compact" && len(args) == 1:
		return m.compact(args[0])
	case name == "contains" && len(args) == 2:
		return m.contains(args[0].Members(), args[1])
	case name == "cidrsubnets" && len(args) > 1:
		return m.ofLength(m.callUnknown(name, args), len(args)-1)
	case (name == "basename" || name == "dirname") && len(args) == 1 && args[0].Op() == term.OpTemplate && !args[0].Has(term.Sensitive):
		return m.splitPath(name, args[0].Args())
	case name == "jsonencode" && len(args) == 1:
		return m.callUnknown(name, []*term.Term{untyped(args[0])})
	}
	return nil
}

// verbs matches the verbs of a format that take their arguments in order, and any other percent sign.
var verbs = regexp.MustCompile(`%%|%[-+# 0-9.]*[a-zA-Z]|%`)

// format turns a format into a template, in which each verb but %s is a call of its own.
func (m *Machine) format(spec string, args []*term.Term) *term.Term {
	found, literals := verbs.FindAllString(spec, -1), verbs.Split(spec, -1)
	taking := slices.DeleteFunc(slices.Clone(found), func(verb string) bool { return verb == "%%" })
	if len(taking) != len(args) || slices.Contains(found, "%") || len(args) == 1 && spec == taking[0] && !printsPlainly(spec, args[0]) {
		return nil
	}
	parts := []*term.Term{term.String(literals[0])}
	for i, verb := range found {
		part := term.String("%")
		if verb != "%%" {
			if part, args = args[0], args[1:]; !printsPlainly(verb, part) {
				part = m.Call("format", []*term.Term{term.String(verb), part})
			}
		}
		parts = append(parts, part, term.String(literals[i+1]))
	}
	return untypedFailure(m.Template(parts))
}

// printsPlainly reports whether a verb prints a value as a template does.
func printsPlainly(verb string, value *term.Term) bool {
	return verb == "%s" || verb == "%v" && value.Type() == cty.String && value.NonNull() || verb == "%d" && isCounter(value)
}

// isCounter reports whether a value is an index or a length, perhaps with an offset.
func isCounter(value *term.Term) bool {
	if value.IsCall("+") {
		_, whole := value.Args()[1].Int()
		return whole && isCounter(value.Args()[0])
	}
	return value.IsCall("length") || value.Op() == term.OpSymbol && value.Type() == cty.Number && value.NonNull() &&
		(strings.HasPrefix(value.Text(), "count.index") || strings.HasPrefix(value.Text(), loopKey))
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

func (m *Machine) join(separator, list *term.Term) *term.Term {
	members := list.Members()
	if members == nil || !members.IsSequence() {
		return nil
	}
	if separator = m.Template([]*term.Term{separator}); len(members.Args()) == 0 {
		m.Convert(list, term.Constraint{Type: cty.List(cty.String)}) // its type must suit all the same
	}
	if separator.Op() == term.OpFailure {
		return untypedFailure(separator)
	}
	var parts []*term.Term
	for i, member := range members.Args() {
		if i > 0 {
			parts = append(parts, separator)
		}
		parts = append(parts, member)
	}
	return untypedFailure(m.Template(parts))
}

// coalesce becomes a chain of choices where the type of its result is known.
func (m *Machine) coalesce(args []*term.Term) *term.Term {
	candidates := slices.DeleteFunc(slices.Clone(args), isUntypedNull)
	if len(args) > large || term.Tuple(args...).Has(term.Sensitive) {
		return nil
	}
	ty := cty.NilType
	if all(args, (*term.Term).Exact) {
		types := make([]cty.Type, len(args))
		for i, arg := range args {
			m.stepPairs(arg.Size())
			types[i] = arg.Type()
		}
		ty, _ = convert.UnifyUnsafe(types)
		if ty != cty.NilType && !all(candidates, func(t *term.Term) bool { return t.Type().Equals(ty) || convert.GetConversion(t.Type(), ty) != nil }) {
			return nil
		}
	}
	if ty == cty.NilType || ty.HasDynamicTypes() {
		if first := candidates[0]; first.Op() == term.OpString && first.Text() != "" {
			m.callUnknown("coalesce", args) // fails unless the others can be strings too
			return first
		}
		return nil
	}
	var result *term.Term
	exhausted := term.True
	for _, candidate := range slices.Backward(candidates) {
		candidate = m.Convert(candidate, term.Constraint{Type: ty})
		skipped := IsNull(candidate)
		if ty == cty.String {
			skipped = term.Or(skipped, m.Equal(candidate, term.String("")))
		}
		result, exhausted = term.If(skipped, cmp.Or(result, candidate), candidate), term.And(exhausted, skipped)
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
	// Only some releases can look for null.
	call := term.Waiting(term.OpCall, "contains", term.Condition, members, wanted)
	m.Need(term.Or(term.Not(IsNull(wanted)), Succeeds(call)), "")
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
