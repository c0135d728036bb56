package graph

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/refs"
)

// Lint returns [Graph.Problems] along with the errors that the engine finds
// without evaluating: references to nothing, calls that do not fit their
// module, and cycles. A rename that misses one reference ends there.
func (g *Graph) Lint() []Problem {
	problems := map[Problem]struct{}{}
	report := func(at hcl.Range, message string) { problems[Problem{message, at, true}] = struct{}{} }
	linted := map[*config.Module]bool{}
	for _, source := range g.Sources {
		if source.Call != nil {
			lintCall(source.Call, source.Config, report)
			lintProviders(source, report)
		}
		if !linted[source.Config] && !source.Remote {
			linted[source.Config] = true
			child := func(name string) *Source { return g.Source(source.Path.Child(name, addr.NoKey)) }
			(&linter{source.Config, child, report, map[refs.Name][]edge{}}).module()
		}
	}
	reported := map[hcl.Pos]string{}
	for problem := range problems {
		reported[problem.Range.Start] = problem.Range.Filename
	}
	for _, problem := range g.Problems {
		if reported[problem.Range.Start] != problem.Range.Filename {
			problems[problem] = struct{}{}
		}
	}
	return sortedProblems(problems)
}

func lintCall(call *config.Call, child *config.Module, report func(hcl.Range, string)) {
	for name, argument := range call.Arguments {
		if child.Variables[name] == nil {
			report(argument.NameRange, fmt.Sprintf("module.%s has no variable named %q", call.Name, name))
		}
	}
	for name, variable := range child.Variables {
		if variable.Required && call.Arguments[name] == nil {
			report(call.Block.DefRange(), fmt.Sprintf("module.%s needs a value for %q", call.Name, name))
		}
	}
}

// lintProviders reports the calls that repeat or hold back a module which configures a provider.
func lintProviders(source *Source, report func(hcl.Range, string)) {
	configures := false
	for _, provider := range source.Config.Providers {
		configures = configures || len(provider.Body.Attributes)+len(provider.Body.Blocks) > 0
	}
	for ; configures && source.Call != nil; source = source.Parent {
		if call := source.Call; call.Count != nil || call.ForEach != nil || len(call.DependsOn) > 0 {
			report(call.Block.DefRange(), fmt.Sprintf("module.%s configures a provider, so it cannot have count, for_each or depends_on", call.Name))
		}
	}
}

type linter struct {
	config *config.Module
	child  func(call string) *Source
	report func(hcl.Range, string)
	edges  map[refs.Name][]edge
}

type edge struct {
	to refs.Name
	at hcl.Range
}

func (l *linter) module() {
	var order []refs.Name
	for _, file := range l.config.Files {
		for _, block := range file.Body.Blocks {
			refs.InBlock(block, func(reference hcl.Traversal, in *hclsyntax.Attribute) {
				name, _ := refs.Parse(reference)
				if !l.reference(block, name, reference) || name.Kind == refs.Builtin || name.Kind == refs.Variable {
					return
				}
				if from, ok := owner(block, in); ok {
					if l.edges[from] == nil {
						order = append(order, from)
					}
					l.edges[from] = append(l.edges[from], edge{name, reference.SourceRange()})
				}
			})
		}
	}
	l.cycles(order)
}

// reference reports a reference to nothing, and returns whether it is sound.
func (l *linter) reference(in *hclsyntax.Block, name refs.Name, reference hcl.Traversal) bool {
	scoped := in.Type == "check" && name.Resource.Mode == addr.Data // it may name the check's own data block
	switch {
	case name.Kind == refs.Invalid && (name.Name == "module" || isTypeKeyword(name.Name)), scoped, name.Resource.Type == "action":
		return false
	case !declares(l.config, name):
		l.report(reference.SourceRange(), undeclared(name))
		return false
	case name.Kind == refs.Resource && isIndexed(reference) && len(present(l.config.Resources[name.Resource].Count, l.config.Resources[name.Resource].ForEach)) == 0:
		l.report(reference.SourceRange(), name.String()+" has no count or for_each, so it takes no index")
		return true
	case name.Kind != refs.Call:
		return true
	}
	call, child := l.config.Calls[name.Name], l.child(name.Name)
	if output := refs.StepName(reference, 2); child != nil && output != "" && call.Count == nil && call.ForEach == nil && child.Config.Outputs[output] == nil {
		l.report(reference.SourceRange(), fmt.Sprintf("module.%s has no output named %q", name.Name, output))
	}
	return true
}

func isIndexed(reference hcl.Traversal) bool {
	_, steps := refs.Parse(reference)
	if len(reference) <= steps {
		return false
	}
	step, ok := reference[steps].(hcl.TraverseIndex)
	return ok && step.Key.Type() == cty.Number
}

// isTypeKeyword reports whether a bare word may be the type in a call of convert.
func isTypeKeyword(word string) bool {
	return slices.Contains([]string{"string", "number", "bool", "any"}, word)
}

// owner returns the name that depends on what an argument refers to. A module's
// inputs are left out, since each output depends on only some of them.
func owner(block *hclsyntax.Block, in *hclsyntax.Attribute) (refs.Name, bool) {
	modes := map[string]addr.Mode{"resource": addr.Managed, "data": addr.Data, "ephemeral": addr.Ephemeral}
	if mode, ok := modes[block.Type]; ok {
		return refs.Name{Kind: refs.Resource, Resource: addr.Resource{Mode: mode, Type: block.Labels[0], Name: block.Labels[1]}}, true
	}
	if block.Type == "module" {
		return refs.Name{Kind: refs.Call, Name: block.Labels[0]}, in.Name == "depends_on" || in.Name == "count" || in.Name == "for_each"
	}
	return refs.Name{Kind: refs.Local, Name: in.Name}, block.Type == "locals"
}

// cycles reports references that close a circle of two or more names.
func (l *linter) cycles(order []refs.Name) {
	const visiting, done = 1, 2
	state := make(map[refs.Name]int, len(order))
	var visit func(refs.Name)
	visit = func(name refs.Name) {
		state[name] = visiting
		slices.SortFunc(l.edges[name], func(a, b edge) int { return a.at.Start.Byte - b.at.Start.Byte })
		for _, edge := range l.edges[name] {
			switch state[edge.to] {
			case 0:
				visit(edge.to)
			case visiting:
				if edge.to != name { // a provisioner may name its own resource
					l.report(edge.at, fmt.Sprintf("%s and %s depend on each other", name, edge.to))
				}
			}
		}
		state[name] = done
	}
	slices.SortStableFunc(order, func(a, b refs.Name) int { return cmp.Or(a.Resource.Compare(b.Resource), cmp.Compare(a.Name, b.Name)) })
	for _, name := range order {
		if state[name] == 0 {
			visit(name)
		}
	}
}
