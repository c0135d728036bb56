package graph

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/refs"
)

// Link is a variable, local or module output on the way to a value.
type Link struct {
	Module *Module
	Name   refs.Name
	// Range is where it gets its value, and Default says that this is a variable's default.
	Range   hcl.Range
	Default bool
}

// Trace returns the variables, locals and outputs behind expressions of an
// instance's block, each once and before those that it is computed from.
func (i *Instance) Trace(exprs []hclsyntax.Expression) []Link {
	t := tracer{seen: map[Link]bool{}}
	t.follow(i.Module, exprs, i.Repetition())
	return t.links
}

type tracer struct {
	links []Link
	seen  map[Link]bool
}

// follow adds what expressions refer to; each stands for the expressions in repetition.
func (t *tracer) follow(m *Module, exprs, repetition []hclsyntax.Expression) {
	for _, expr := range exprs {
		for _, reference := range expr.Variables() {
			switch name, _ := refs.Parse(reference); {
			case reference.RootName() == "each":
				t.follow(m, repetition, nil)
			case !m.Source.Declares(name):
			case name.Kind == refs.Local:
				local := m.Source.Config.Locals[name.Name]
				t.add(Link{Module: m, Name: name, Range: local.NameRange}, m, local.Expr, nil)
			case name.Kind == refs.Variable:
				t.variable(m, name)
			case name.Kind == refs.Call:
				t.output(m, name, reference)
			}
		}
	}
}

func (t *tracer) add(link Link, scope *Module, expr hclsyntax.Expression, repetition []hclsyntax.Expression) {
	if !t.seen[link] {
		t.seen[link], t.links = true, append(t.links, link)
		t.follow(scope, present(expr), repetition)
	}
}

func (t *tracer) variable(m *Module, name refs.Name) {
	if call := m.Source.Call; call != nil && call.Arguments[name.Name] != nil {
		argument := call.Arguments[name.Name]
		t.add(Link{Module: m, Name: name, Range: argument.NameRange}, m.Parent, argument.Expr, present(call.ForEach))
		return
	}
	isDefault := m.Parent != nil || slices.Contains(m.builder.Defaults, name.Name)
	t.add(Link{m, name, m.Source.Config.Variables[name.Name].Block.DefRange(), isDefault}, nil, nil, nil)
}

func (t *tracer) output(m *Module, call refs.Name, reference hcl.Traversal) {
	children := m.call(m.Source.Config.Calls[call.Name]).children
	name := refs.StepName(reference, 2)
	if name == "" {
		name = refs.StepName(reference, 3)
	}
	if len(children) > 0 && children[0].Source.Config.Outputs[name] != nil {
		output := children[0].Source.Config.Outputs[name]
		call.Name += "." + name
		t.add(Link{Module: m, Name: call, Range: output.Block.DefRange()}, children[0], output.Value, nil)
	}
}
