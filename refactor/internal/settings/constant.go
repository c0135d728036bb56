package settings

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/eval"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/provider"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Constant evaluates an expression that may refer to nothing, as in a settings
// or var file, within the evaluator's limits. Its errors quote nothing.
func Constant(expr hclsyntax.Expression) (value *term.Term, diags hcl.Diagnostics) {
	refuse := func(summary, detail string) {
		value, diags = nil, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: summary, Detail: detail, Subject: expr.Range().Ptr()}}
	}
	defer ops.CatchLimit(func(limit *ops.LimitError) { refuse("Input is past a limit", limit.Message+".") })
	machine := ops.NewMachine(provider.Builtin())
	outcome := (&eval.Evaluator{Machine: machine, Scope: eval.Values{Machine: machine}}).Evaluate(expr)
	value = outcome.Value
	if outcome.Failure != nil || !value.Known() {
		refuse("Invalid value", "A constant is needed here. It cannot refer to anything, and a string needs quotes.")
	}
	return value, diags
}
