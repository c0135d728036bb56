package graph

import (
	"cmp"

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

	values    map[valueName]*term.Term
	resources map[*config.Resource]*resourceBlock
	calls     map[*config.Call]*callBlock
	providers map[config.ProviderRef]*term.Term
}

// valueName names a remembered value of a module instance.
type valueName struct {
	refs.Name
	output bool
}

// inProgress marks a value that is being computed.
var inProgress = term.Failure(cty.DynamicPseudoType)

func (b *builder) newModule(source *Source, parent *Module, self member) *Module {
	m := &Module{
		Source: source, Parent: parent, builder: b, self: self,
		values: map[valueName]*term.Term{}, resources: map[*config.Resource]*resourceBlock{},
	}
	if parent != nil {
		m.Addr = parent.Addr.Child(source.Call.Name, self.key)
	}
	m.evaluator = eval.Evaluator{Machine: b.Machine, Scope: m, Files: b.files}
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

// settle records an outcome's failure as a problem of the given member, and returns its value.
func (m *Module) settle(in member, at hcl.Range, compute func() ops.Outcome) *term.Term {
	outer := m.builder.at
	m.builder.at = at
	outcome := compute()
	m.builder.at = outer
	if failure := outcome.Failure; failure != nil {
		if failure.Range.Filename != "" {
			at = failure.Range
		}
		m.report(in, at, failure.Message)
	}
	return m.builder.given(in.guard, outcome.Value)
}

func (m *Module) report(in member, at hcl.Range, message string) {
	m.builder.problems[Problem{message, at, in.guard == term.True && len(in.families) == 0}] = struct{}{}
}

func (m *Module) evaluate(in member, expr hclsyntax.Expression) *term.Term {
	return m.settle(in, expr.Range(), func() ops.Outcome { return m.Evaluate(expr, in.bindings...) })
}

// plain is the member that stands for the module's own top level.
func (m *Module) plain() member { return member{guard: m.self.guard, families: m.self.families} }

func (m *Module) check(conditions []hclsyntax.Expression, message string) {
	m.checkIn(m.plain(), conditions, message)
}

// checkIn reports the conditions that are certainly false, or in error.
func (m *Module) checkIn(in member, conditions []hclsyntax.Expression, message string) {
	for _, condition := range conditions {
		outcome := m.Evaluate(condition, withSelf(in.bindings)...)
		if outcome.Failure != nil {
			m.report(in, cmp.Or(outcome.Failure.Range, condition.Range()), outcome.Failure.Message)
		} else if value, _ := outcome.Value.Unmarked(); value == term.False {
			m.report(in, condition.Range(), message)
		}
	}
}

func (m *Module) remember(name valueName, at hcl.Range, compute func() *term.Term) *term.Term {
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
	return m.remember(valueName{Name: refs.Name{Kind: refs.Local, Name: name}}, local.NameRange, func() *term.Term {
		return m.evaluate(m.plain(), local.Expr)
	})
}

// Output returns the value of an output that the module declares.
func (m *Module) Output(name string) *term.Term {
	output := m.Source.Config.Outputs[name]
	at := output.Block.DefRange()
	return m.remember(valueName{refs.Name{Name: name}, true}, at, func() *term.Term {
		value := m.evaluate(m.plain(), output.Value)
		return term.Mark(m.settle(m.plain(), at, func() ops.Outcome {
			return m.builder.Machine.Attempt(func() *term.Term {
				return m.builder.Machine.Convert(value, term.Constraint{Type: output.Type, Defaults: output.Defaults})
			})
		}), output.Sensitive)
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

// Declares reports whether a name has a meaning in the module.
func (s *Source) Declares(name refs.Name) bool {
	switch name.Kind {
	case refs.Variable:
		return s.Config.Variables[name.Name] != nil
	case refs.Local:
		return s.Config.Locals[name.Name] != nil
	case refs.Call:
		return s.Config.Calls[name.Name] != nil
	case refs.Resource:
		return s.Config.Resources[name.Resource] != nil
	}
	return name.Kind == refs.Builtin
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
