package transfer

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/eval"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/provider"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// evaluate gives an expression of the table its value, or nil if that is null or fails.
func (o Object) evaluate(expr hclsyntax.Expression, self, item *term.Term) (value *term.Term) {
	defer ops.CatchLimit(func(*ops.LimitError) { value = nil })
	m := ops.NewMachine(o.providers)
	scope := tableScope{m, map[string]*term.Term{provider.Self: self, provider.Settings: o.provider.Settings, provider.Item: item}}
	outcome := (&eval.Evaluator{Machine: m, Scope: scope}).Evaluate(expr)
	if outcome.Failure != nil || outcome.Value.Has(term.Failed) || ops.IsNull(outcome.Value) == term.True {
		return nil
	}
	return outcome.Value
}

// tableScope reads what is not set as null.
type tableScope struct {
	machine *ops.Machine
	names   map[string]*term.Term
}

func (s tableScope) Resolve(reference hcl.Traversal) (*term.Term, int) {
	object, name := s.names[reference.RootName()], refs.StepName(reference, 1)
	switch {
	case object == nil:
		return s.machine.Fail("there is no variable named %q", reference.RootName()), 1
	case name == "" || !object.IsMapping():
		return object, 1
	case object.Get(name) == nil:
		return term.Null, 2
	}
	return object.Get(name), 2
}

// argumentsRead returns the arguments of self that the expressions refer to.
func argumentsRead(exprs ...hclsyntax.Expression) []string {
	var names []string
	for _, expr := range exprs {
		if expr == nil {
			continue
		}
		for _, reference := range expr.Variables() {
			if name := refs.StepName(reference, 1); name != "" && reference.RootName() == provider.Self {
				names = append(names, name)
			}
		}
	}
	return names
}

// completed returns the arguments along with the computed attributes that some expressions read.
func (o Object) completed(attribute func(name string) *term.Term, exprs ...hclsyntax.Expression) *term.Term {
	fields := o.Args.Fields()
	for _, name := range argumentsRead(exprs...) {
		if fields[name] == nil {
			fields[name] = attribute(name)
		}
	}
	return term.Object(fields)
}

func (o Object) holds(condition hclsyntax.Expression, self, item *term.Term) bool {
	if condition == nil {
		return true
	}
	value := o.evaluate(condition, self, item)
	return value != nil && term.Same(value, term.True)
}

// arguments adds to fields the expressions that have a value.
func (o Object) arguments(fields map[string]*term.Term, exprs map[string]hclsyntax.Expression, self, item *term.Term) *term.Term {
	for name, expr := range exprs {
		if value := o.evaluate(expr, self, item); value != nil {
			fields[name] = value
		}
	}
	return term.Object(fields)
}
