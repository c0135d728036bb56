package eval

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

func (e *Evaluator) call(expr *hclsyntax.FunctionCallExpr) *term.Term {
	name := strings.TrimPrefix(expr.Name, "core::")
	switch {
	case expr.ExpandFinal:
		return e.callExpanded(name, e.values(expr.Args))
	case name == "try" && len(expr.Args) > 0:
		return e.try(expr.Args)
	case name == "can" && len(expr.Args) == 1:
		e.trying++
		defer func() { e.trying-- }()
		return e.attempt(expr.Args[0]).Success()
	case name == "convert" && len(expr.Args) == 2:
		ty, defaults, diags := typeexpr.TypeConstraintWithDefaults(expr.Args[1])
		if diags.HasErrors() {
			return e.Machine.Fail("the second argument of convert is not a type")
		}
		return e.convert(e.value(expr.Args[0]), term.Constraint{Type: ty, Defaults: defaults})
	}
	args := e.Machine.Attempt(func() *term.Term { return term.Tuple(e.values(expr.Args)...) })
	e.Machine.Commit(term.True, args)
	if args.Failure != nil {
		return term.Failure(cty.DynamicPseudoType)
	}
	return e.apply(name, args.Value.Args())
}

// convert is the function of that name, which marks its whole result if any member is marked.
func (e *Evaluator) convert(value *term.Term, to term.Constraint) *term.Term {
	result, marked := e.Machine.Convert(value, to), value.HoldsMark()
	if !marked && value.Has(term.Sensitive) {
		return term.Symbol("convert(...)", term.ResultOf(result), value, result)
	}
	return term.Mark(result, marked)
}

func (e *Evaluator) callExpanded(name string, args []*term.Term) *term.Term {
	fixed := slices.Clip(args[:len(args)-1])
	return e.Machine.Split(args[len(fixed):], func(last []*term.Term) *term.Term {
		if members := last[0].Members(); members != nil && members.IsSequence() {
			return e.apply(name, append(fixed, members.Args()...))
		}
		if last[0].Known() {
			return e.Machine.Fail("the argument before ... must be a list, set or tuple")
		}
		return e.Machine.Call(name+"...", append(fixed, last[0]))
	})
}

func (e *Evaluator) apply(name string, args []*term.Term) *term.Term {
	if function := e.Functions[name]; function != nil {
		return function(args)
	}
	switch name {
	case "bcrypt", "plantimestamp", "timestamp", "uuid":
		return term.Unrepeatable(name, args...)
	case "templatestring":
		return e.Machine.Split(args, e.templateString)
	}
	if read := e.fileFunction(name); read != nil {
		return e.Machine.Split(args, read)
	}
	return e.Machine.Call(name, args)
}

// try returns the first argument that succeeds, as a choice where that is not known.
func (e *Evaluator) try(args []hclsyntax.Expression) *term.Term {
	e.trying++
	first := e.attempt(args[0])
	e.trying--
	success := first.Success()
	switch {
	case len(args) == 1 && success == term.False:
		return e.Machine.Fail("no argument of try succeeds")
	case len(args) == 1 || success == term.True:
		return e.Machine.Commit(term.True, first)
	}
	rest := e.Machine.Where(term.Not(success), func() *term.Term { return e.try(args[1:]) })
	return term.If(success, first.Value, rest)
}
