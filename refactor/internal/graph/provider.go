package graph

import (
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// provider follows a reference to a provider configuration up through the
// calls that pass it down.
func (m *Module) provider(use config.ProviderUse, in member) Provider {
	provider := Provider{Source: m.Source.Config.ProviderSource(use.Name), Ref: use.ProviderRef, Settings: term.EmptyObject}
	passed, fromCaller := m.Source.ProviderInCaller(use.ProviderRef)
	switch block := m.Source.Config.Providers[use.ProviderRef]; {
	case fromCaller:
		above := m.Parent.provider(passed, m.self)
		provider.Ref, provider.Settings = above.Ref, above.Settings
	case block != nil && use.Key != nil:
		machine := m.builder.Machine
		provider.Settings = machine.Attempt(func() *term.Term { return machine.Index(m.settings(block), m.evaluate(in, use.Key)) }).Value
	case block != nil:
		provider.Settings = m.settings(block)
	case use.Alias != "":
		provider.Settings = term.Symbol(use.String(), term.Result{})
	}
	return provider
}

// ProviderInCaller returns the caller's name for a provider configuration, or
// false if it does not come from the caller. Even an empty provider block ends
// inheritance, unless the call passes a configuration in its place.
func (s *Source) ProviderInCaller(ref config.ProviderRef) (config.ProviderUse, bool) {
	if s.Parent == nil {
		return config.ProviderUse{}, false
	}
	passed, explicit := s.Call.Providers[ref]
	if own := s.Config.Providers[ref]; own != nil {
		return passed, explicit && own.Empty()
	}
	if !explicit {
		passed.Name, passed.Alias = localName(s.Parent.Config, s.Config.ProviderSource(ref.Name), ref.Name), ref.Alias
	}
	return passed, true
}

// localName returns what a module calls a provider.
func localName(module *config.Module, source, usual string) string {
	if module.ProviderSource(usual) == source {
		return usual
	}
	for _, name := range slices.Sorted(maps.Keys(module.Requirements)) {
		if module.Requirements[name].Source == source {
			return name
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
	var inherited []config.ProviderRef
	for caller := m.Source; caller != nil; caller = caller.Parent {
		inherited = slices.AppendSeq(inherited, maps.Keys(caller.Config.Providers))
		if caller.Call != nil {
			inherited = slices.AppendSeq(inherited, maps.Keys(caller.Call.Providers))
		}
	}
	for _, ref := range inherited {
		if ref.Alias == "" {
			add(ref.Name, config.ProviderUse{ProviderRef: ref})
		}
	}
	for ref, use := range call.Providers {
		delete(settings, ref.String())
		add(ref.String(), use)
	}
	return term.Object(settings)
}
