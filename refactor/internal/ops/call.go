package ops

import (
	"errors"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/tfshift/tfshift/refactor/internal/funcs"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// conversions holds the functions that only convert their argument.
var conversions = map[string]cty.Type{
	"tobool": cty.Bool, "tonumber": cty.Number, "tostring": cty.String,
	"tolist": cty.List(cty.DynamicPseudoType), "toset": cty.Set(cty.DynamicPseudoType), "tomap": cty.Map(cty.DynamicPseudoType),
}

// Call applies a function that depends on nothing but its arguments. A function
// that is not in the table, such as a provider's, is left waiting: it must not
// fail, or try would take its fallback.
func (m *Machine) Call(name string, args []*term.Term) *term.Term {
	if len(args) == 1 {
		if to, ok := conversions[name]; ok {
			return m.ConvertTo(args[0], to)
		}
		switch name {
		case "length":
			return m.length(args[0])
		case "sensitive":
			return term.Mark(args[0], true)
		case "nonsensitive":
			return nonsensitive(args[0])
		case "issensitive":
			return isSensitive(args[0])
		case "ephemeralasnull":
			return call(name, term.Result{Type: args[0].Type()}, args[0])
		}
	}
	if name == "lookup" && (len(args) == 2 || len(args) == 3) {
		return m.lookup(args)
	}
	return m.Split(args, func(args []*term.Term) *term.Term {
		if result := m.shapeRule(name, args); result != nil {
			return result
		}
		if all(args, (*term.Term).Known) {
			return m.callKnown(name, args)
		}
		if result := m.symbolRule(name, args); result != nil {
			return result
		}
		return m.callUnknown(name, args)
	})
}

// memoSize is the size of arguments above which a call's result is remembered.
const memoSize = 16

func (m *Machine) callKnown(name string, args []*term.Term) *term.Term {
	f, ok := funcs.Lookup(name)
	if !ok {
		return m.callUnknown(name, args)
	}
	operands := term.Tuple(args...)
	if operands.Size() < memoSize {
		return m.apply(name, f, args)
	}
	return m.remember(term.DigestOf(name, operands.Digest()), func() *term.Term {
		if name == "matchkeys" {
			m.stepPairs(operands.Size() / 2)
		}
		return m.apply(name, f, args)
	})
}

// apply lets cty call a function on constants.
func (m *Machine) apply(name string, f function.Function, args []*term.Term) *term.Term {
	converted, ok := m.arguments(name, f, args)
	if !ok {
		return term.Failure(cty.DynamicPseudoType)
	}
	for _, arg := range converted {
		m.Step(ctySteps * arg.Size())
	}
	result, err := f.Call(values(converted))
	switch {
	case errors.Is(err, funcs.ErrLimit):
		Exceed("the result of %s is too large", name)
	case err != nil:
		return m.Fail("%s rejects its arguments", describe(name))
	case !result.IsWhollyKnown():
		return m.risk(call(name, anyValue, args...))
	}
	value := term.FromValue(result)
	m.Step(ctySteps * value.Size())
	return value
}

func describe(name string) string {
	if _, ok := arithmetic[name]; ok {
		return "the operator " + name
	}
	return "the function " + name
}

// arguments converts args to the types of f's parameters.
func (m *Machine) arguments(name string, f function.Function, args []*term.Term) ([]*term.Term, bool) {
	params, rest := f.Params(), f.VarParam()
	if len(args) < len(params) || len(args) > len(params) && rest == nil {
		m.Fail("%s does not take %d arguments", describe(name), len(args))
		return nil, false
	}
	converted := make([]*term.Term, len(args))
	for i, arg := range args {
		converted[i] = m.ConvertTo(arg, parameter(f, i).Type)
		if converted[i].Op() == term.OpFailure {
			return nil, false
		}
	}
	return converted, true
}

func parameter(f function.Function, i int) function.Parameter {
	if params := f.Params(); i < len(params) {
		return params[i]
	}
	return *f.VarParam()
}

func values(terms []*term.Term) []cty.Value {
	list := make([]cty.Value, len(terms))
	for i, t := range terms {
		list[i] = t.Value()
	}
	return list
}
