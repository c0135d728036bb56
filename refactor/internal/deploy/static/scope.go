package static

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/eval"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Scope evaluates what is known before any resource is: variables,
// locals and paths. Anything else is a symbol.
type Scope struct {
	eval.Evaluator
	module *config.Module
	inputs map[string]*term.Term
	locals map[string]*term.Term
}

// NewScope returns the scope of a module of a tree, whose variables are given inputs.
func NewScope(env *graph.Environment, tree source.Tree, module *config.Module, inputs map[string]*term.Term) *Scope {
	s := &Scope{module: module, inputs: inputs, locals: map[string]*term.Term{}}
	s.Machine, s.Scope = ops.NewMachine(env.Providers), s
	s.Files, _ = graph.Files(env, tree, module.Dir)
	return s
}

// Value returns a symbol for an expression that fails; the graph says why.
func (s *Scope) Value(expr hclsyntax.Expression) (value *term.Term) {
	unknown := term.Symbol("(unknown)", term.Result{})
	defer ops.CatchLimit(func(*ops.LimitError) { value = unknown })
	if outcome := s.Evaluate(expr); outcome.Failure == nil {
		return outcome.Value
	}
	return unknown
}

// Resolve implements [eval.Scope].
func (s *Scope) Resolve(reference hcl.Traversal) (*term.Term, int) {
	kind, name := reference.RootName(), refs.StepName(reference, 1)
	symbol := term.Symbol(kind+"."+name, term.Result{})
	switch variable, local := s.module.Variables[name], s.module.Locals[name]; {
	case kind == "var" && variable != nil && (s.inputs[name] != nil || !variable.Required):
		return term.Mark(graph.Assign(s.Machine, variable, s.inputs[name]), variable.Sensitive), 2
	case kind == "local" && local != nil:
		if s.locals[name] == nil {
			s.locals[name] = symbol // what a cycle sees
			s.locals[name] = s.Value(local.Expr)
		}
		return s.locals[name], 2
	case kind == "path":
		return term.String("."), min(2, len(reference))
	}
	return symbol, min(2, len(reference))
}
