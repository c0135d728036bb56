package graph

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Variable returns the value of a variable that the module declares, after conversion.
func (m *Module) Variable(name string) *term.Term {
	variable, machine := m.Source.Config.Variables[name], m.builder.Machine
	return m.remember(refs.Name{Kind: refs.Variable, Name: name}, variable.Block.DefRange(), func() *term.Term {
		given, at := m.input(variable)
		if given == nil && variable.Required {
			return term.Failure(cty.DynamicPseudoType) // package lint reports the missing argument
		}
		value := m.settle(m.plain(), at, func() ops.Outcome {
			outcome := machine.Attempt(func() *term.Term { return Assign(machine, variable, given) })
			if outcome.Failure != nil {
				outcome.Failure.Message = "var." + name + ": " + outcome.Failure.Message
			}
			return outcome
		})
		return term.Mark(value, variable.Sensitive)
	})
}

// Inputs returns the values of a module instance's variables, in no order.
func (g *Graph) Inputs(module addr.Module) (inputs []*term.Term) {
	if m := g.Modules[module]; m != nil {
		for name := range m.Source.Config.Variables {
			inputs = append(inputs, m.Variable(name))
		}
	}
	return inputs
}

// input returns what a variable is given, or nil, and where to report a value that does not suit it.
func (m *Module) input(variable *config.Variable) (*term.Term, hcl.Range) {
	declaration := variable.Block.DefRange()
	if m.Parent == nil {
		return m.builder.rootInput(variable), declaration
	}
	if override := m.builder.Root.Override; override != nil && override.Variable == variable.Name && override.Call == m.Source.Path {
		return override.Value, declaration
	}
	if argument := m.Source.Call.Arguments[variable.Name]; argument != nil {
		return m.Parent.evaluate(m.self, argument.Expr), argument.Expr.Range()
	}
	return nil, declaration
}

// rootInput returns what the top module is given for a variable, or nil if it has its default.
func (b *builder) rootInput(variable *config.Variable) *term.Term {
	if given := b.Root.Inputs[variable.Name]; given != nil {
		return given
	}
	if variable.Required || b.Root.Open != nil && b.Root.Open(variable.Name) {
		return Unset(variable)
	}
	b.Defaults = append(b.Defaults, variable.Name)
	return nil
}

// Unset returns the symbol for a variable that may be given any value.
func Unset(variable *config.Variable) *term.Term {
	var fallback []*term.Term
	if !variable.Required {
		fallback = append(fallback, term.FromValue(variable.Default))
	}
	return term.Input("var."+variable.Name, constraintOf(variable), !variable.Nullable, fallback...)
}

func constraintOf(variable *config.Variable) term.Constraint {
	return term.Constraint{Type: variable.Type, Defaults: variable.Defaults}
}

// Assign returns the value that a variable has when it is given a value, or nil for none.
func Assign(machine *ops.Machine, variable *config.Variable, given *term.Term) *term.Term {
	switch {
	case given == nil:
		return term.FromValue(variable.Default)
	case variable.Nullable:
	case variable.Required:
		machine.Require(term.Not(ops.IsNull(given)), "the value must not be null")
	default:
		return machine.OrDefault(given, term.FromValue(variable.Default), constraintOf(variable))
	}
	return machine.Convert(given, constraintOf(variable))
}

// VariableOf returns the name of the variable that a term.OpInput is, or is an attribute of.
func VariableOf(input *term.Term) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(input.Text(), "var."), ".")
	return name
}
