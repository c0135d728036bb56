package ops

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/tfshift/tfshift/refactor/internal/funcs"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// callUnknown leaves a call waiting, with the type that its result must have.
func (m *Machine) callUnknown(name string, args []*term.Term) *term.Term {
	f, ok := funcs.Lookup(name)
	if !ok {
		return m.risk(call(name, anyValue, args...))
	}
	args, ok = m.arguments(name, f, args)
	if !ok {
		return term.Failure(cty.DynamicPseudoType)
	}
	result := term.Result{Type: resultType(name, f, args), NonNull: !slices.Contains(mayBeNull, name)}
	waiting := call(name, result, args...)
	marked := false
	for i, arg := range args {
		marked = marked || arg.HoldsMark() && !parameter(f, i).AllowMarked
	}
	return term.Mark(m.risk(waiting), marked)
}

// mayBeNull lists the functions whose result can be null.
var mayBeNull = []string{"element", "one", "jsondecode", "yamldecode"}

// fixedResults holds the types of functions that take any value, for which cty
// gives no type until it knows that of the arguments.
var fixedResults = map[string]cty.Type{
	"format": cty.String, "jsonencode": cty.String, "yamlencode": cty.String,
	"contains": cty.Bool, "formatlist": cty.List(cty.String), "index": cty.Number,
}

// typedByArguments lists the functions whose result takes its type from an argument.
var typedByArguments = []string{"coalesce", "coalescelist", "concat", "element", "merge", "one", "sum"}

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
	open := slices.Contains(typedByArguments, name) && !all(args, (*term.Term).Exact)
	if err != nil || open || ty.IsObjectType() || ty.IsTupleType() {
		return cty.DynamicPseudoType
	}
	return ty
}
