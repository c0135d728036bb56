package infer

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/eval"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Formula gives a new variable's value. In it, var.NAME is an old variable's
// value as the old module saw it: converted, and with its defaults.
type Formula struct {
	Text string
	Expr hclsyntax.Expression
	// Reads names the old variables that it uses, sorted.
	Reads []string
	// Undoes says that it takes back work which the new module does again.
	Undoes bool
}

// ParseFormula reads a formula, or returns nil if the text is not an expression.
func ParseFormula(text string) *Formula {
	expr, diags := config.ParseExpression([]byte(text+"\n"), "formula")
	if diags.HasErrors() {
		return nil
	}
	return &Formula{Text: text, Expr: expr, Reads: variablesIn(expr)}
}

// CopyOf returns the formula that gives an old variable as it is.
func CopyOf(variable string) *Formula { return ParseFormula("var." + variable) }

// Copies reports whether the formula, which may be nil, is [CopyOf] a variable.
func (f *Formula) Copies(variable string) bool { return f != nil && f.Text == "var."+variable }

func variablesIn(expr hclsyntax.Expression) []string {
	var names []string
	for _, reference := range expr.Variables() {
		if name, _ := refs.Parse(reference); name.Kind == refs.Variable {
			names = append(names, name.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// variableScope resolves var.NAME.
type variableScope struct {
	machine *ops.Machine
	value   func(name string) *term.Term
}

func (s variableScope) Resolve(reference hcl.Traversal) (*term.Term, int) {
	name, steps := refs.Parse(reference)
	if name.Kind != refs.Variable {
		return s.machine.Fail("a formula can use only variables"), steps
	}
	return s.value(name.Name), steps
}

// apply evaluates a formula. The result has the fact term.Failed if that fails.
func (p *pair) apply(formula *Formula, old func(name string) *term.Term) *term.Term {
	machine := ops.NewMachine(p.env.Providers)
	outcome := (&eval.Evaluator{Machine: machine, Scope: variableScope{machine, old}}).Evaluate(formula.Expr)
	if outcome.Failure != nil {
		return machine.Fail("%s", outcome.Failure.Message)
	}
	return outcome.Value
}
