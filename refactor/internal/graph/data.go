package graph

import (
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// read returns the result of a data source, which is the same wherever the
// same provider is asked the same question about the same files.
func (m *Module) read(target *term.Target, resource *config.Resource, block *resourceBlock, i int) *term.Term {
	args := m.arguments(resource, block, i)
	provider := m.provider(resource.Provider, block.members[i])
	if i == 0 {
		block.awaited = m.awaitedBy(resource)
	}
	target.After = block.awaited
	question := m.builder.asArguments(resource.Addr.Type, args)
	return term.Data(target, term.String(provider.Source), provider.Settings, question, m.builder.disk.NamedIn(args))
}

// asArguments drops the distinctions of type that the schema of a resource type erases.
func (b *builder) asArguments(resourceType string, args *term.Term) *term.Term {
	values := make([]*term.Term, len(args.Args()))
	for i, value := range args.Args() {
		values[i] = value
		if b.env.Providers.SchemaTyped(resourceType, args.Keys()[i]) {
			values[i] = ops.AsArgument(value)
		}
	}
	return args.Plain(values)
}
