package graph

import (
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
)

// expand evaluates all that a module instance declares, as a plan would.
func (m *Module) expand() {
	declared := m.Source.Config
	for _, name := range slices.Sorted(maps.Keys(declared.Variables)) {
		m.Variable(name)
		m.check(m.plain(), declared.Variables[name].Validations, "the value of var.%s fails its validation", name)
	}
	for _, name := range slices.Sorted(maps.Keys(declared.Locals)) {
		m.Local(name)
	}
	for _, resource := range slices.SortedFunc(maps.Keys(declared.Resources), addr.Resource.Compare) {
		m.expandResource(declared.Resources[resource])
	}
	for _, name := range slices.Sorted(maps.Keys(declared.Calls)) {
		m.expandCall(declared.Calls[name])
	}
	for _, name := range slices.Sorted(maps.Keys(declared.Outputs)) {
		m.Output(name)
		m.check(m.plain(), declared.Outputs[name].Conditions, "a precondition of output %s fails", name)
	}
}

func (m *Module) expandResource(resource *config.Resource) {
	block, name := m.resource(resource), resource.Addr.String()
	for i, member := range block.members {
		address := addr.Instance{Module: m.Addr, Resource: resource.Addr, Key: member.key}
		switch resource.Addr.Mode {
		case addr.Managed:
			m.builder.add(m.instance(resource, block, i))
			m.checkProvisioners(resource, member)
		case addr.Data:
			m.builder.Reads = append(m.builder.Reads, address)
		}
		m.check(member, resource.Conditions, "a condition of %s fails", name)
	}
	if resource.Addr.Mode == addr.Managed {
		address := addr.Instance{Module: m.Addr, Resource: resource.Addr}
		m.builder.Layout.Blocks[address] = block.layout()
		m.noteFailure(address, resource.Block, block.failed, block.args)
	} else {
		m.resourceValue(resource)
	}
}

func (m *Module) expandCall(call *config.Call) {
	expanded := m.call(call)
	layout := expanded.layout()
	layout.Opaque = expanded.location.source == nil
	layout.Remote = layout.Opaque || !config.IsLocalSource(expanded.location.name.Text())
	address := addr.Instance{Module: m.Addr.Child(call.Name, addr.NoKey)}
	m.builder.Layout.Blocks[address] = layout
	m.noteFailure(address, call.Block, expanded.failed, nil)
	for i, member := range expanded.members {
		if layout.Opaque {
			m.builder.add(m.opaqueInstance(call, expanded.location, member))
		} else {
			expanded.children[i].expand()
		}
	}
	if len(expanded.members) == 0 && !layout.Opaque {
		m.builder.declareBelow(expanded.location.source)
	}
}

func (b *builder) add(instance *Instance) {
	b.Instances = append(b.Instances, instance)
	b.byAddress[instance.Addr] = instance
}
