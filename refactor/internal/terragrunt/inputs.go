package terragrunt

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Input returns what a variable is given through TF_VAR_, or nil if nothing. A
// string is still to be parsed, as the variable's type calls for.
func (u *Unit) Input(variable *config.Variable) *term.Term {
	if symbol := u.symbols[variable.Name]; symbol != nil {
		return symbol
	}
	var value *term.Term
	for _, layer := range u.inputs {
		switch {
		case layer.Op() == term.OpNull:
		case !layer.IsMapping():
			operands := []*term.Term{layer}
			if value != nil {
				operands = append(operands, value)
			} else if !variable.Required {
				operands = append(operands, term.FromValue(variable.Default))
			}
			value = term.Symbol("inputs."+variable.Name, term.Result{}, operands...)
		case layer.Get(variable.Name) != nil:
			value = layer.Get(variable.Name)
		}
	}
	if value == nil || value.Op() == term.OpNull || value.Type() == cty.String {
		return value
	}
	return throughJSON(value, !variable.Typed || variable.Type.IsPrimitiveType())
}

// throughJSON returns what becomes of a value that is passed as JSON text, and
// is taken literally or else parsed again.
func throughJSON(value *term.Term, literally bool) *term.Term {
	switch {
	case literally && value.IsPrimitive():
		return term.String(value.Text())
	case !value.IsSequence() && !value.IsMapping():
		return value
	case literally:
		return ops.NewMachine(nil).Call("jsonencode", []*term.Term{value})
	}
	members := make([]*term.Term, len(value.Args()))
	for i, item := range value.Args() {
		members[i] = throughJSON(item, false)
	}
	return value.Plain(members)
}

// Sets reports whether the inputs are known to hold a name.
func (u *Unit) Sets(name string) bool {
	return slices.ContainsFunc(u.inputs, func(layer *term.Term) bool { return layer.IsMapping() && layer.Get(name) != nil })
}

// Given returns all that the unit hands to a module, for where that module cannot be read.
func (u *Unit) Given() map[string]*term.Term {
	given := map[string]*term.Term{}
	var unknown []*term.Term
	for _, layer := range u.inputs {
		if layer.IsMapping() {
			maps.Copy(given, layer.Fields())
		} else {
			unknown = append(unknown, term.Object(maps.Clone(given)), layer)
		}
	}
	if len(unknown) > 0 {
		given["other-inputs"] = term.Symbol("(inputs)", term.Result{}, unknown...)
	}
	return given
}
