package graph

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// callBlock is a module call in one module instance.
type callBlock struct {
	expansion
	location *location
	children []*Module // of each member, unless the module is opaque
}

func (m *Module) call(call *config.Call) *callBlock {
	block := m.calls[call]
	if block != nil {
		return block
	}
	if m.calls == nil {
		m.calls = map[*config.Call]*callBlock{}
	}
	m.calls[call] = &callBlock{expansion: expansion{failed: true}, location: &location{}} // what a cycle sees
	block = &callBlock{location: m.locate(call), expansion: m.repetition(call.Repetition)}
	if source := block.location.source; source != nil {
		for _, member := range block.members {
			block.children = append(block.children, m.builder.newModule(source, m, member))
		}
	}
	m.calls[call] = block
	return block
}

// resolveCall evaluates a reference that starts with a module call. Where it
// names one output, no other is evaluated.
func (m *Module) resolveCall(call *config.Call, reference hcl.Traversal) (*term.Term, int) {
	block := m.call(call)
	if len(block.children) == 1 && block.repeat == addr.Single && block.members[0].own == term.True {
		if output := refs.StepName(reference, 2); block.location.source.Config.Outputs[output] != nil {
			return block.children[0].Output(output), 3
		}
	}
	if output := refs.StepName(reference, 3); len(block.children) > 0 && block.location.source.Config.Outputs[output] != nil {
		if step, keyed := reference[2].(hcl.TraverseIndex); keyed {
			key, _ := addr.KeyOf(step.Key)
			if child := m.builder.Modules[m.Addr.Child(call.Name, key)]; child != nil && key != addr.NoKey {
				m.builder.Machine.Need(child.self.own)
				return child.Output(output), 4
			}
		}
	}
	return m.remember(refs.Name{Kind: refs.Call, Name: call.Name}, call.Block.DefRange(), func() *term.Term {
		return block.value(m.builder.Machine, func(i int) *term.Term { return m.outputs(call, block, i) })
	}), 2
}

func (m *Module) outputs(call *config.Call, block *callBlock, i int) *term.Term {
	if block.location.source == nil {
		address := addr.Instance{Module: m.Addr.Child(call.Name, block.members[i].key)}
		return term.Ref(&term.Target{Addr: address, Configured: func(string) *term.Term { return nil }})
	}
	outputs := map[string]*term.Term{}
	for _, name := range slices.Sorted(maps.Keys(block.location.source.Config.Outputs)) {
		outputs[name] = block.children[i].Output(name)
	}
	return term.Object(outputs)
}

// opaqueInstance stands for all that a module which cannot be opened may hold.
func (m *Module) opaqueInstance(call *config.Call, at *location, in member) *Instance {
	args := map[string]*term.Term{}
	for _, name := range slices.Sorted(maps.Keys(call.Arguments)) {
		args[name] = m.evaluate(in, call.Arguments[name].Expr)
	}
	if handed := m.builder.disk.HandedTo(term.Object(args)); handed != nil {
		args["(files)"] = handed
	}
	if at.name != nil {
		args["source"], args["version"] = at.name, at.version
		if at.name.Op() != term.OpString {
			args["(files)"] = m.builder.disk.AnyChange()
		}
	}
	return &Instance{
		Addr: addr.Instance{Module: m.Addr.Child(call.Name, in.key)}, Args: term.Object(args),
		Provider: Provider{Settings: m.providersFor(call, in)},
		Exists:   in.guard, Families: tupleOf(in.families), Element: in.element, Triggers: term.EmptyTuple,
		Module: m, Call: call, Unavailable: at.unavailable,
	}
}
