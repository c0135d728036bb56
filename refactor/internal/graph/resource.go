package graph

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/eval"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/provider"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// resourceBlock is a resource in one module instance.
type resourceBlock struct {
	expansion
	args []*term.Term // of each member, once they have been asked for
	// awaited is what the members wait for, if they are data sources.
	awaited []addr.Instance
}

// resource expands a block apart from its arguments, since a reference to it
// needs only its keys.
func (m *Module) resource(resource *config.Resource) *resourceBlock {
	block := m.resources[resource]
	if block == nil {
		m.resources[resource] = &resourceBlock{expansion: expansion{failed: true}} // what a cycle sees
		block = &resourceBlock{expansion: m.repetition(resource.Repetition)}
		block.args = make([]*term.Term, len(block.members))
		m.resources[resource] = block
	}
	return block
}

func (m *Module) arguments(resource *config.Resource, block *resourceBlock, i int) *term.Term {
	if block.args[i] == nil {
		block.args[i] = term.EmptyObject // what a cycle sees
		member := block.members[i]
		block.args[i] = m.settle(member, resource.Block.DefRange(), func() ops.Outcome {
			outcome := m.evaluator.EvaluateBody(resource.Body, member.bindings...)
			if resource.Addr.Type == "terraform_data" {
				outcome.Value = m.withTypedNulls(outcome.Value, resource, member)
			}
			return outcome
		})
	}
	return block.args[i]
}

// withTypedNulls puts back the null arguments that have a type. An argument
// that takes any type records it, so such a null is not the same as none.
func (m *Module) withTypedNulls(args *term.Term, resource *config.Resource, in member) *term.Term {
	if len(args.Keys()) >= len(resource.Body.Attributes) {
		return args
	}
	fields := args.Fields()
	for name, attribute := range resource.Body.Attributes {
		if fields[name] != nil {
			continue
		}
		if value := m.Evaluate(attribute.Expr, in.bindings...).Value; value.Op() != term.OpNull || value.Type() != cty.DynamicPseudoType {
			fields[name] = value
		}
	}
	return term.Object(fields)
}

func (m *Module) instance(resource *config.Resource, block *resourceBlock, i int) *Instance {
	member := block.members[i]
	instance := &Instance{
		Addr: addr.Instance{Module: m.Addr, Resource: resource.Addr, Key: member.key},
		Args: m.arguments(resource, block, i), Provider: m.provider(resource.Provider, member),
		Exists: member.guard, Families: tupleOf(member.families), Element: member.element,
		Triggers: term.EmptyTuple, Module: m, Resource: resource, bindings: member.bindings,
	}
	if instance.Element == nil {
		instance.Element = m.self.element
	}
	if len(resource.ReplaceTriggeredBy) > 0 {
		triggers := make([]*term.Term, len(resource.ReplaceTriggeredBy))
		for i, expr := range resource.ReplaceTriggeredBy {
			triggers[i] = m.evaluate(member, expr)
		}
		instance.Triggers = term.Tuple(triggers...)
	}
	return instance
}

// resourceValue returns what a reference to a resource block gives.
func (m *Module) resourceValue(resource *config.Resource) *term.Term {
	name := refs.Name{Kind: refs.Resource, Resource: resource.Addr}
	return m.remember(name, resource.Block.DefRange(), func() *term.Term {
		block := m.resource(resource)
		return block.value(m.builder.Machine, func(i int) *term.Term {
			target := &term.Target{Addr: addr.Instance{Module: m.Addr, Resource: resource.Addr, Key: block.members[i].key}}
			target.Configured = func(attribute string) *term.Term {
				if value := m.builder.observed(target.Addr, attribute); value != nil {
					return value
				}
				return m.builder.expected(resource.Addr, m.arguments(resource, block, i), attribute)
			}
			if resource.Addr.Mode == addr.Managed {
				return term.Ref(target)
			}
			return m.read(target, resource, block, i)
		})
	})
}

// expected returns the value that an attribute follows from the arguments, or nil.
func (b *builder) expected(resource addr.Resource, args *term.Term, attribute string) *term.Term {
	if resource.Type == "terraform_data" && attribute == "output" {
		return args.Get("input")
	}
	entry := b.env.Providers.Type(resource.Type)
	if value := args.Get(attribute); value != nil || entry == nil || entry.Derived[attribute] == nil {
		return value
	}
	evaluator := eval.Evaluator{Machine: b.Machine, Scope: eval.Values{Machine: b.Machine, Names: map[string]*term.Term{provider.Self: args}}}
	if outcome := evaluator.Evaluate(entry.Derived[attribute]); outcome.Failure == nil {
		return outcome.Value
	}
	return nil
}

func (b *builder) observed(instance addr.Instance, attribute string) *term.Term {
	if b.Root.Observed == nil {
		return nil
	}
	return b.Root.Observed(instance, attribute)
}
