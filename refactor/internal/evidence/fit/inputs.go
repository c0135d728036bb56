package fit

import (
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/report"
)

// HasInputs reports whether a plan was made with these values, types aside.
func HasInputs(plan *evidence.Plan, inputs map[string]*term.Term) bool {
	for name, input := range inputs {
		if planned, declared := plan.Variables[name]; declared && !equals(input, planned) {
			return false
		}
	}
	return true
}

// editedInput finds a variable that was planned with what the old tree gives it,
// where the change sets it to something else. Any other value may come from -var.
func (c Check) editedInput() *report.Finding {
	if c.Before == nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(c.Plan.Variables)) {
		was, is := c.Before.Root.Inputs[name], c.After.Root.Inputs[name]
		if variable := c.Before.Top.Source.Config.Variables[name]; was == nil && variable != nil && !variable.Required {
			was = term.FromValue(variable.Default)
		}
		if was == nil || is == nil || c.Tree.Top.Source.Config.Variables[name] == nil || !equals(was, c.Plan.Variables[name]) {
			continue
		}
		// Converted, so that a set may change its order and an optional attribute be spelled out.
		planned, given := c.Tree.Top.Variable(name), c.After.Top.Variable(name)
		if contradicts(is, c.Plan.Variables[name]) && planned.Known() && given.Known() && !term.Same(planned, given) {
			return mismatch(report.Position{}, "var.%s had its old value when the plan was made, so the plan is of another tree", name)
		}
	}
	return nil
}
