package ops

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// verbs matches the verbs of a format that take their arguments in order, and any other percent sign.
var verbs = regexp.MustCompile(`%%|%[-+# 0-9.]*[a-zA-Z]|%`)

// format turns a format into a template, in which each verb but %s is a call of its own.
func (m *Machine) format(spec string, args []*term.Term) *term.Term {
	found, literals := verbs.FindAllString(spec, -1), verbs.Split(spec, -1)
	taking := slices.DeleteFunc(slices.Clone(found), func(verb string) bool { return verb == "%%" })
	if len(taking) != len(args) || slices.Contains(found, "%") {
		return nil
	}
	if len(args) == 1 && spec == taking[0] && !printsPlainly(spec, args[0]) { // a verb on its own is as simple as it gets
		return nil
	}
	parts := []*term.Term{term.String(literals[0])}
	for i, verb := range found {
		part := term.String("%")
		if verb != "%%" {
			part, args = args[0], args[1:]
			if !printsPlainly(verb, part) {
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
	if length < 0 || anySensitive(args) {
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
	return m.ConvertTo(term.Tuple(lines...), cty.List(cty.String))
}

func (m *Machine) join(separator, list *term.Term) *term.Term {
	members, listed := sequenceMembers(list)
	if !listed {
		return nil
	}
	separator = m.Template([]*term.Term{separator})
	if len(members) == 0 {
		m.ConvertTo(list, cty.List(cty.String)) // its type must suit all the same
	}
	if separator.Op() == term.OpFailure {
		return untypedFailure(separator)
	}
	var parts []*term.Term
	for i, member := range members {
		if i > 0 {
			parts = append(parts, separator)
		}
		parts = append(parts, member)
	}
	return untypedFailure(m.Template(parts))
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
var Top = term.Symbol("(checkout)", aString)
