package transfer

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/provider"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Loss is an argument that an import leaves with another value than the configuration's.
type Loss struct {
	provider.Lost
	// Certain is false if the configured value is not known.
	Certain bool
}

// Losses returns what the plan would change straight after importing the object.
func (o Object) Losses() []Loss {
	how := o.Entry().Import
	if how == nil {
		return nil
	}
	var losses []Loss
	for _, lost := range how.Lost {
		value := o.Args.Get(lost.Argument)
		if value == nil {
			value = term.FromValue(lost.Default)
		}
		if !o.Ignores(lost.Argument) && !term.Same(ops.AsArgument(value), ops.AsArgument(term.FromValue(lost.Imported))) {
			losses = append(losses, Loss{lost, value.Known() || lost.Imported.IsNull() && value.NonNull()})
		}
	}
	return losses
}

// Untried returns the arguments that are not known to survive an import. A
// nested block is among them, since a run tried only some of what it can hold.
func (o Object) Untried() []string {
	how := o.Entry().Import
	return slices.DeleteFunc(slices.Clone(o.Args.Keys()), func(name string) bool {
		value := o.Args.Get(name).Bare()
		nested := slices.ContainsFunc(value.Args(), (*term.Term).IsMapping) && value.IsSequence()
		return o.Ignores(name) || slices.Contains(how.Kept, name) && !nested ||
			slices.ContainsFunc(how.Lost, func(lost provider.Lost) bool { return lost.Argument == name })
	})
}
