package ops

import (
	"errors"
	"slices"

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
			return m.Convert(args[0], term.Constraint{Type: to})
		}
		switch name {
		case "length":
			return m.Length(args[0])
		case "sensitive":
			return term.Mark(args[0], true)
		case "nonsensitive", "issensitive", "ephemeralasnull":
			return m.callOnMarks(name, args[0])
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

// callOnMarks applies a function that looks at marks. A provider or a caller may
// have marked a symbol, but not a constant or a collection that an expression built.
func (m *Machine) callOnMarks(name string, arg *term.Term) *term.Term {
	bare, marked := arg.Unmarked()
	built := bare.Members() != nil || bare.Op() == term.OpFor || bare.Op() == term.OpSparse
	switch args := arg.Args(); {
	case name == "ephemeralasnull":
		return term.Waiting(term.OpCall, name, term.Result{Type: arg.Type()}, arg)
	case name == "issensitive" && (marked || bare.Known() || bare.IsSequence() || bare.IsMapping()):
		return term.Bool(marked)
	case name == "nonsensitive" && marked && bare.Has(term.Sensitive):
		return m.callOnMarks(name, bare)
	case name == "nonsensitive" && (marked || bare.Known() || built):
		return bare
	case isSmallChoice(arg):
		return term.If(args[0], m.callOnMarks(name, args[1]), m.callOnMarks(name, args[2]))
	case name == "issensitive":
		return term.Waiting(term.OpCall, name, term.Condition, arg)
	}
	return term.Waiting(term.OpCall, name, term.ResultOf(arg), arg)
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
		panic(&LimitError{Message: "the result of " + name + " is too large"})
	case err != nil:
		return m.Fail("%s rejects its arguments", describe(name))
	case !result.IsWhollyKnown():
		return m.risk(term.Waiting(term.OpCall, name, term.Result{}, args...))
	}
	value := term.FromValue(result)
	m.Step(ctySteps * value.Size())
	return value
}

// ctySteps is the work of passing one member to or from cty, in steps.
const ctySteps = 8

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
		if converted[i] = m.Convert(arg, term.Constraint{Type: parameter(f, i).Type}); converted[i].Op() == term.OpFailure {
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

// mayBeNull lists the functions whose result can be null.
var mayBeNull = []string{"element", "one", "jsondecode", "yamldecode"}

// callUnknown leaves a call waiting, with the type that its result must have.
func (m *Machine) callUnknown(name string, args []*term.Term) *term.Term {
	f, ok := funcs.Lookup(name)
	if !ok {
		return m.risk(term.Waiting(term.OpCall, name, term.Result{}, args...))
	}
	args, ok = m.arguments(name, f, args)
	if !ok {
		return term.Failure(cty.DynamicPseudoType)
	}
	result := term.Result{Type: resultType(name, f, args), NonNull: !slices.Contains(mayBeNull, name)}
	waiting := term.Waiting(term.OpCall, name, result, args...)
	marked := false
	for i, arg := range args {
		marked = marked || HoldsMark(arg) && !parameter(f, i).AllowMarked
	}
	return term.Mark(m.risk(waiting), marked)
}

// fixedResults holds the types of functions that take any value, for which cty
// gives no type until it knows that of the arguments.
var fixedResults = map[string]cty.Type{
	"format": cty.String, "jsonencode": cty.String, "yamlencode": cty.String,
	"contains": cty.Bool, "formatlist": cty.List(cty.String), "index": cty.Number,
}

func resultType(name string, f function.Function, args []*term.Term) cty.Type {
	if ty, ok := fixedResults[name]; ok {
		return ty
	}
	// Only a scalar result is trusted for any input. The type of a collection
	// may depend on values that are unknown here, and on which are null.
	unknowns := make([]cty.Value, len(args))
	for i, arg := range args {
		unknowns[i] = cty.UnknownVal(arg.Type())
	}
	ty, err := f.ReturnTypeForValues(unknowns)
	if err != nil || !all(args, (*term.Term).Exact) && slices.Contains(typedByArguments, name) || ty.IsObjectType() || ty.IsTupleType() {
		return cty.DynamicPseudoType
	}
	return ty
}

// typedByArguments lists the functions whose result takes its type from an argument.
var typedByArguments = []string{"coalesce", "coalescelist", "concat", "element", "merge", "one", "sum"}
