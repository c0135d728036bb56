package lint

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/refs"
)

// reference is a reference together with where it stands.
type reference struct {
	name refs.Name
	// rest holds the steps that follow the name.
	rest     hcl.Traversal
	at       hcl.Range
	block    *hclsyntax.Block // at the top level
	argument *hclsyntax.Attribute
}

func parse(traversal hcl.Traversal) reference {
	name, steps := refs.Parse(traversal)
	return reference{name: name, rest: traversal[steps:], at: traversal.SourceRange()}
}

// hasKey reports whether a literal key follows the name.
func (r reference) hasKey() bool {
	if len(r.rest) == 0 {
		return false
	}
	_, isKey := r.rest[0].(hcl.TraverseIndex)
	return isKey
}

// afterKey returns the steps that follow the name and its key, if it has one.
func (r reference) afterKey() hcl.Traversal {
	if r.hasKey() {
		return r.rest[1:]
	}
	return r.rest
}

// references checks each reference of a module, and records it for [linter.cycles].
// A remote module is taken to be valid in itself.
func (l *linter) references(source *graph.Source) {
	uses := l.uses[source.Config]
	for _, file := range source.Config.Files {
		for _, block := range file.Body.Blocks {
			refs.InBlock(block, func(traversal hcl.Traversal, argument *hclsyntax.Attribute) {
				r := parse(traversal)
				r.block, r.argument = block, argument
				if !source.Remote {
					l.reference(source, r)
				}
				if from, ok := holder(block, argument); ok && r.name.Kind != refs.Builtin && source.Declares(r.name) {
					uses[from] = append(uses[from], use{r.name, refs.StepName(r.afterKey(), 0), r.at})
				}
			})
		}
	}
}

// typeKeywords may stand alone, as the type in a call of convert.
var typeKeywords = []string{"string", "number", "bool", "any"}

func (l *linter) reference(source *graph.Source, r reference) {
	switch name := r.name; {
	case name.Kind == refs.Invalid && (name.Name == "module" || slices.Contains(typeKeywords, name.Name)):
	case name.Resource.Mode == addr.Data && r.block.Type == "check": // it may name the check's own data block
	case name.Resource.Type == "action":
	case !source.Declares(name):
		l.reject(r.at, "%s is not declared", name)
	case name.Kind == refs.Builtin:
		l.instanceName(source.Config, r)
	case name.Kind == refs.Resource:
		l.resourceKey(source.Config.Resources[name.Resource], r)
		l.selfReference(r)
	case name.Kind == refs.Call:
		l.output(source, r)
	}
}

// instanceName checks count and each, which try does not excuse.
func (l *linter) instanceName(module *config.Module, r reference) {
	block, ok := holder(r.block, r.argument)
	if !ok || block.name.Kind != refs.Resource && block.name.Kind != refs.Call {
		return
	}
	switch name, repetition := r.name.Name, repetitionOf(module, block.name); {
	case name == "count.index" && repetition.Count == nil:
		l.reject(r.at, "%s needs a block with count", name)
	case (name == "each.key" || name == "each.value") && repetition.ForEach == nil:
		l.reject(r.at, "%s needs a block with for_each", name)
	}
}

// repetitionOf returns the count and for_each of a resource or call. Any other name has none.
func repetitionOf(module *config.Module, name refs.Name) config.Repetition {
	if resource := module.Resources[name.Resource]; resource != nil {
		return resource.Repetition
	}
	if call := module.Calls[name.Name]; call != nil && name.Kind == refs.Call {
		return call.Repetition
	}
	return config.Repetition{}
}

// resourceKey checks that a reference has a key where the resource has keys.
// The engine does not take a.b.key for a.b["key"], nor the reverse.
func (l *linter) resourceKey(resource *config.Resource, r reference) {
	switch {
	case r.hasKey() && !resource.Repeats():
		l.reject(r.at, "%s has no count or for_each, so it takes no index", r.name)
	case len(r.rest) > 0 && !r.hasKey() && resource.Repeats() && r.argument.Name != "depends_on":
		l.reject(r.at, "%s has count or for_each, so it needs a key in brackets", r.name)
	}
}

// selfReference rejects a resource that reads itself, even another of its instances.
func (l *linter) selfReference(r reference) {
	if own, _ := config.ResourceAddress(r.block); own != r.name.Resource || r.argument.Name == "depends_on" || r.argument.Name == "replace_triggered_by" {
		return
	}
	provisions := func(nested *hclsyntax.Block) bool {
		return (nested.Type == "provisioner" || nested.Type == "connection") && nested.Body.Range().Overlaps(r.at)
	}
	if !slices.ContainsFunc(r.block.Body.Blocks, provisions) {
		l.reject(r.at, "%s cannot refer to itself, nor to another of its instances", r.name)
	}
}

// output checks the name of the output that is read from a module without keys.
func (l *linter) output(source *graph.Source, r reference) {
	child, name := l.child(source, r.name.Name), refs.StepName(r.rest, 0)
	if child != nil && name != "" && !child.Call.Repeats() && child.Config.Outputs[name] == nil {
		l.reject(r.at, "%s has no output named %q", r.name, name)
	}
}
