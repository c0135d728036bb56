package graph

import (
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// provider follows a reference to a provider configuration up through the
// calls that pass it down.
func (m *Module) provider(use config.ProviderUse, in member) Provider {
	declared := m.Source.Config
	source := declared.ProviderSource(use.Name)
	block := declared.Providers[use.ProviderRef]
	switch {
	case block != nil && (m.Parent == nil || len(block.Body.Attributes)+len(block.Body.Blocks) > 0):
		settings := m.settings(block)
		if use.Key != nil {
			settings = m.builder.Machine.Attempt(func() *term.Term { return m.builder.Machine.Index(settings, m.evaluate(in, use.Key)) }).Value
		}
		return Provider{source, use.ProviderRef, settings}
	case m.Parent == nil && use.Alias == "":
		return Provider{source, use.ProviderRef, term.EmptyObject}
	case m.Parent == nil:
		return Provider{source, use.ProviderRef, term.Symbol(use.Name+"."+use.Alias, term.Result{})}
	}
	passed, explicit := m.Source.Call.Providers[use.ProviderRef]
	if !explicit {
		passed = config.ProviderUse{ProviderRef: config.ProviderRef{Name: m.Parent.localName(source, use.Name), Alias: use.Alias}}
	}
	provider := m.Parent.provider(passed, m.self)
	provider.Source = source
	return provider
}

// localName returns what the module calls a provider.
func (m *Module) localName(source, usual string) string {
	if declared := m.Source.Config; declared.ProviderSource(usual) != source {
		for _, name := range sortedKeys(declared.Requirements) {
			if declared.Requirements[name].Source == source {
				return name
			}
		}
	}
	return usual
}

// settings evaluates a provider block; with for_each, to an object of its instances.
func (m *Module) settings(block *config.Provider) *term.Term {
	if settings := m.providers[block.Ref]; settings != nil {
		return settings
	}
	if m.providers == nil {
		m.providers = map[config.ProviderRef]*term.Term{}
	}
	m.providers[block.Ref] = term.EmptyObject // what a cycle sees
	instances := m.repetition(config.Repetition{ForEach: block.ForEach})
	settings := instances.value(m.builder.Machine, func(i int) *term.Term {
		member := instances.members[i]
		return ops.AsArgument(m.settle(member, block.Block.DefRange(), func() ops.Outcome {
			return m.evaluator.EvaluateBody(block.Body, member.bindings...)
		}))
	})
	m.providers[block.Ref] = settings
	return settings
}

// providersFor returns the settings of every provider that an opaque module could use.
func (m *Module) providersFor(call *config.Call, in member) *term.Term {
	settings := map[string]*term.Term{}
	add := func(name string, use config.ProviderUse) {
		if provider := m.provider(use, in); !term.Same(provider.Settings, term.EmptyObject) {
			settings[name] = provider.Settings
		}
	}
	for caller := m; caller != nil; caller = caller.Parent {
		for ref := range caller.Source.Config.Providers {
			if ref.Alias == "" {
				add(ref.Name, config.ProviderUse{ProviderRef: ref})
			}
		}
		if caller.Parent != nil {
			for ref := range caller.Source.Call.Providers {
				if ref.Alias == "" {
					add(ref.Name, config.ProviderUse{ProviderRef: ref})
				}
			}
		}
	}
	for ref, use := range call.Providers {
		name := ref.Name
		if ref.Alias != "" {
			name += "." + ref.Alias
		}
		delete(settings, name)
		add(name, use)
	}
	return term.Object(settings)
}
