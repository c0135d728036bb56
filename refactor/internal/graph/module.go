package graph

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/eval"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Module is one instance of a module. Each of its values is computed when it is
// first asked for, so that two calls may feed each other as they may in the engine.
type Module struct {
	Addr   addr.Module
	Source *Source
	Parent *Module // nil at the top

	builder   *builder
	evaluator eval.Evaluator
	// self is the member of the call's expansion that made this instance; its
	// guard and families include those of the callers.
	self member

	values    map[refs.Name]*term.Term
	resources map[*config.Resource]*resourceBlock
	calls     map[*config.Call]*callBlock
	providers map[config.ProviderRef]*term.Term
}

// inProgress marks a value that is being computed.
var inProgress = term.Failure(cty.DynamicPseudoType)

func (b *builder) newModule(source *Source, parent *Module, self member) *Module {
	m := &Module{
		Source: source, Parent: parent, builder: b, self: self,
		values: map[refs.Name]*term.Term{}, resources: map[*config.Resource]*resourceBlock{},
	}
	if parent != nil {
		m.Addr = parent.Addr.Child(source.Call.Name, self.key)
	}
	m.evaluator = eval.Evaluator{Machine: b.Machine, Scope: m, Files: b.disk}
	b.admitModule(m)
	return m
}

// Evaluate evaluates an expression in the module, without recording a problem.
func (m *Module) Evaluate(expr hclsyntax.Expression, bindings ...eval.Binding) ops.Outcome {
	return m.evaluator.Evaluate(expr, bindings...)
}

// EvaluateInCaller is [Module.Evaluate] for an argument of the call that made m.
func (m *Module) EvaluateInCaller(expr hclsyntax.Expression) ops.Outcome {
	return m.Parent.Evaluate(expr, m.self.bindings...)
}

func (m *Module) evaluate(in member, expr hclsyntax.Expression) *term.Term {
	return m.settle(in, expr.Range(), func() ops.Outcome { return m.Evaluate(expr, in.bindings...) })
}

// remember computes a value once, and reports one that needs itself.
func (m *Module) remember(name refs.Name, at hcl.Range, compute func() *term.Term) *term.Term {
	value := m.values[name]
	switch value {
	case nil:
		m.values[name] = inProgress
		value = compute()
		m.values[name] = value
	case inProgress:
		m.report(m.plain(), at, name.String()+" depends on itself")
	}
	return value
}

// Local returns the value of a local that the module declares.
func (m *Module) Local(name string) *term.Term {
	local := m.Source.Config.Locals[name]
	return m.remember(refs.Name{Kind: refs.Local, Name: name}, local.NameRange, func() *term.Term {
		return m.evaluateNamed(local.Expr)
	})
}

// Output returns the value of an output that the module declares.
func (m *Module) Output(name string) *term.Term {
	output := m.Source.Config.Outputs[name]
	at := output.Block.DefRange()
	return m.remember(refs.Name{Kind: refs.Output, Name: name}, at, func() *term.Term {
		value := m.evaluateNamed(output.Value)
		convert := func() *term.Term {
			return m.builder.Machine.Convert(value, term.Constraint{Type: output.Type, Defaults: output.Defaults})
		}
		return term.Mark(m.settle(m.plain(), at, func() ops.Outcome { return m.builder.Machine.Attempt(convert) }), output.Sensitive)
	})
}

// Resolve implements [eval.Scope].
func (m *Module) Resolve(reference hcl.Traversal) (*term.Term, int) {
	name, steps := refs.Parse(reference)
	declared := m.Source.Config
	if !m.Source.Declares(name) {
		return m.builder.Machine.Fail("%s is not declared", name), steps
	}
	switch name.Kind {
	case refs.Variable:
		return m.Variable(name.Name), steps
	case refs.Local:
		return m.Local(name.Name), steps
	case refs.Call:
		return m.resolveCall(declared.Calls[name.Name], reference)
	case refs.Resource:
		return m.resourceValue(declared.Resources[name.Resource]), steps
	}
	return m.builtin(name.Name), steps
}

func (m *Module) builtin(name string) *term.Term {
	root := m.builder.Root
	switch name {
	case "path.module":
		return term.String(m.Source.modulePath)
	case "path.root":
		return term.String(".")
	case "path.cwd":
		return eval.AbsolutePath(m.builder.Machine, root.Dir)
	case "terraform.workspace", "tofu.workspace":
		if root.Workspace == "" {
			return term.Symbol("terraform.workspace", term.Result{Type: cty.String, NonNull: true})
		}
		return term.String(root.Workspace)
	case "terraform.applying", "tofu.applying":
		return term.Symbol("terraform.applying", term.Condition)
	}
	return m.builder.Machine.Fail("%s cannot be used here", name)
}
