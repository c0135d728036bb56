package lint

import (
	"github.com/hashicorp/go-version"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/refs"
)

// call checks the arguments of the call that leads to a module.
func (l *linter) call(child *graph.Source) {
	call := child.Call
	for name, argument := range call.Arguments {
		if child.Config.Variables[name] == nil {
			l.reject(argument.NameRange, "module.%s has no variable named %q", call.Name, name)
		}
	}
	for name, variable := range child.Config.Variables {
		if variable.Required && call.Arguments[name] == nil {
			l.reject(call.Block.DefRange(), "module.%s needs a value for %q", call.Name, name)
		}
	}
	if source, _ := call.LiteralSource(); config.IsLocalSource(source) && call.Version != nil {
		// OpenTofu takes a version of null for none.
		if version, diags := call.Version.Value(nil); !diags.HasErrors() && !version.IsNull() {
			l.reject(call.Version.Range(), "module.%s has a local source, so it cannot have a version", call.Name)
		}
	}
}

// computedSource doubts a source that reads a variable which Terraform does not know at init.
func (l *linter) computedSource(child *graph.Source) {
	if l.graph.Root.Target.Kind == engine.OpenTofu {
		return
	}
	for _, traversal := range child.Call.Source.Variables() {
		r := parse(traversal)
		if variable := child.Parent.Config.Variables[r.name.Name]; r.name.Kind == refs.Variable && variable != nil && variable.Block.Body.Attributes["const"] == nil {
			l.doubt(r.at, "Terraform takes %s in a module's source only if it has const = true", r.name)
		}
	}
}

// passedProviders checks that a call passes each aliased provider that its module
// needs, since only default ones are inherited, and none that it configures itself.
func (l *linter) passedProviders(child *graph.Source) {
	call, declared := child.Call, child.Config
	need := func(ref config.ProviderRef) {
		if _, passed := call.Providers[ref]; ref.Alias != "" && !passed && declared.Providers[ref] == nil {
			l.reject(call.Block.DefRange(), "module.%s needs %s in its providers", call.Name, ref)
		}
	}
	for name, requirement := range declared.Requirements {
		for _, alias := range requirement.Aliases {
			need(config.ProviderRef{Name: name, Alias: alias})
		}
	}
	for _, resource := range declared.Resources {
		need(resource.Provider.ProviderRef)
	}
	for _, inner := range declared.Calls {
		for _, use := range inner.Providers {
			need(use.ProviderRef)
		}
	}
	for ref := range call.Providers {
		if own := declared.Providers[ref]; own != nil && !own.Empty() {
			l.reject(call.Block.DefRange(), "module.%s configures %s itself, so it cannot be passed that provider", call.Name, ref)
		}
	}
}

// repeatedProviders rejects the calls that repeat or hold back a module which configures a provider.
func (l *linter) repeatedProviders(source *graph.Source) {
	configures := false
	for _, provider := range source.Config.Providers {
		configures = configures || !provider.Empty()
	}
	for ; configures && source.Call != nil; source = source.Parent {
		if call := source.Call; call.Repeats() || len(call.DependsOn) > 0 {
			l.reject(call.Block.DefRange(), "module.%s configures a provider, so it cannot have count, for_each or depends_on", call.Name)
		}
	}
}

// requiredVersions rejects the first call after which no release of the engine suits all modules.
func (l *linter) requiredVersions() {
	var allowed engine.Releases
	for _, source := range l.graph.Sources {
		for _, text := range source.Config.RequiredVersions {
			if constraints, err := version.NewConstraint(text); err == nil {
				allowed = allowed.Narrowed(constraints)
			}
		}
		if allowed.Empty() {
			if source.Call != nil {
				l.reject(source.Call.Block.DefRange(), "no release of the engine meets the required_version of every module")
			}
			return
		}
	}
}
