package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// maxTemplateNesting bounds templates that render templates.
const maxTemplateNesting = 32

// parsedTemplate is a template with the names that it reads.
type parsedTemplate struct {
	expr  hclsyntax.Expression
	names []hcl.Traversal
	diags hcl.Diagnostics
}

func (e *Evaluator) templateFile(file string, args []*term.Term) (*term.Term, error) {
	data, err := e.Files.ReadFile(file)
	if err != nil {
		return nil, err
	}
	return e.render(data, file, args[1]), nil
}

func (e *Evaluator) templateString(args []*term.Term) *term.Term {
	if len(args) != 2 || args[0].Op() != term.OpString {
		return e.Machine.Call("templatestring", args)
	}
	return e.render([]byte(args[0].Text()), "template", args[1])
}

// render evaluates a template, which sees nothing but the given variables.
func (e *Evaluator) render(source []byte, name string, variables *term.Term) *term.Term {
	if e.nesting >= maxTemplateNesting {
		ops.Exceed("templates are nested more than %d deep", maxTemplateNesting)
	}
	template := e.parseTemplate(source, name)
	switch members := variables.Members(); {
	case template.diags.HasErrors():
		return e.Machine.Fail("the template is not valid: %s", template.diags[0].Summary)
	case members == nil && variables.Known(),
		members != nil && (!members.IsMapping() || slices.ContainsFunc(members.Keys(), isNoName)):
		return e.Machine.Fail("the variables of a template must be a map whose keys are names")
	}
	inner := &Evaluator{
		Machine: e.Machine, Scope: templateScope{e.Machine, variables}, Files: e.Files, Functions: e.Functions,
		frame: frame{depth: e.depth, trying: e.trying}, nesting: e.nesting + 1,
	}
	outcome := e.Machine.Attempt(func() *term.Term {
		for _, reference := range template.names { // each must be given, even if it is not reached
			inner.Scope.Resolve(reference)
		}
		return inner.value(template.expr)
	})
	if outcome.Failure != nil {
		return e.Machine.Fail("the template fails: %s", outcome.Failure.Message)
	}
	return term.Mark(e.Machine.Commit(term.True, outcome), variables.HoldsMark())
}

func isNoName(key string) bool { return !hclsyntax.ValidIdentifier(key) }

func (e *Evaluator) parseTemplate(source []byte, name string) parsedTemplate {
	e.Machine.Step(len(source) >> 6)
	template, done := e.templates[string(source)]
	if !done {
		e.Machine.Step(len(source) >> 2)
		template.expr, template.diags = config.ParseTemplate(source, name)
		if !template.diags.HasErrors() {
			template.names = template.expr.Variables()
		}
		if e.templates == nil {
			e.templates = map[string]parsedTemplate{}
		}
		e.templates[string(source)] = template
	}
	return template
}

// templateScope resolves names in the variables that a template is given.
type templateScope struct {
	machine   *ops.Machine
	variables *term.Term
}

func (s templateScope) Resolve(reference hcl.Traversal) (*term.Term, int) {
	return s.machine.Attribute(s.variables, reference.RootName()), 1
}
