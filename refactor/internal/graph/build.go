package graph

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// builder holds what the module instances of one graph share.
type builder struct {
	*Graph
	env        *Environment
	files      *files
	sources    map[addr.Module]*location
	problems   map[Problem]struct{}
	assuming   map[term.Digest]*ops.Rewriter
	folding    *ops.Rewriter
	diags      hcl.Diagnostics
	instances  int // of all kinds
	callCounts map[*config.Module]int
	at         hcl.Range // what is being evaluated, for a limit that has no position of its own
}

// Build expands a root. Its diagnostics are for a tree that cannot be loaded or
// is past a limit; what fails later, at plan time, is in [Graph.Problems].
func Build(env *Environment, root Root) (g *Graph, diags hcl.Diagnostics) {
	top, diags := env.Loader.Load(root.Tree, root.Dir, root.Target.Kind)
	if diags.HasErrors() {
		return nil, diags
	}
	b := &builder{
		Graph: &Graph{
			Root: root, Machine: ops.NewMachine(env.Providers), Private: root.Private,
			Outputs: map[string]*term.Term{}, Modules: map[addr.Module]*Module{}, byAddress: map[addr.Instance]*Instance{},
			Layout: &moves.Layout{Blocks: map[addr.Instance]moves.Block{}}, byPath: map[addr.Module]int{},
		},
		env: env, sources: map[addr.Module]*location{}, problems: map[Problem]struct{}{}, assuming: map[term.Digest]*ops.Rewriter{},
		callCounts: map[*config.Module]int{},
	}
	b.Machine.Stop = env.Stop
	b.files, b.folding = &files{builder: b}, b.Machine.Folding()
	defer ops.CatchLimit(func(limit *ops.LimitError) {
		subject := cmp.Or(limit.Range, b.at)
		g, diags = nil, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "Input is past a limit", Detail: limit.Message + ".", Subject: &subject}}
	})
	b.admitSource(&Source{Config: top, Tree: root.Tree, modulePath: "."})
	b.Top = b.newModule(b.Sources[0], nil, member{guard: term.True})
	b.Top.expand()
	if b.diags.HasErrors() {
		return nil, b.diags
	}
	for name := range top.Outputs {
		b.Outputs[name] = b.Top.Output(name)
	}
	slices.Sort(b.Defaults)
	b.Problems = slices.SortedFunc(maps.Keys(b.problems), Problem.Compare)
	return b.Graph, nil
}

func (b *builder) add(instance *Instance) {
	b.Instances = append(b.Instances, instance)
	b.byAddress[instance.Addr] = instance
}

// given simplifies a value by the condition under which it is used.
func (b *builder) given(guard, value *term.Term) *term.Term {
	if guard == term.True || !value.Has(term.Branches) {
		return value
	}
	rewriter := b.assuming[guard.Digest()]
	if rewriter == nil {
		rewriter = b.Machine.Assuming(guard)
		b.assuming[guard.Digest()] = rewriter
	}
	return rewriter.Rewrite(value)
}

// expand evaluates all that a module instance declares, as a plan would.
func (m *Module) expand() {
	declared := m.Source.Config
	for _, name := range sortedKeys(declared.Variables) {
		m.Variable(name)
		m.check(declared.Variables[name].Validations, "the value of var."+name+" fails its validation")
	}
	for _, name := range sortedKeys(declared.Locals) {
		m.Local(name)
	}
	for _, resource := range slices.SortedFunc(maps.Keys(declared.Resources), addr.Resource.Compare) {
		m.expandResource(declared.Resources[resource])
	}
	for _, name := range sortedKeys(declared.Calls) {
		m.expandCall(declared.Calls[name])
	}
	for _, name := range sortedKeys(declared.Outputs) {
		m.Output(name)
		m.check(declared.Outputs[name].Conditions, "a precondition of output "+name+" fails")
	}
}

func (m *Module) expandResource(resource *config.Resource) {
	block := m.resource(resource)
	for i, member := range block.members {
		address := addr.Instance{Module: m.Addr, Resource: resource.Addr, Key: member.key}
		switch resource.Addr.Mode {
		case addr.Managed:
			m.builder.add(m.instance(resource, block, i))
			m.checkProvisioners(resource, member)
		case addr.Data:
			m.builder.Reads = append(m.builder.Reads, address)
		}
		if len(resource.Conditions) > 0 {
			m.checkIn(member, resource.Conditions, "a condition of "+resource.Addr.String()+" fails")
		}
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
	m.builder.Layout.Blocks[addr.Instance{Module: m.Addr.Child(call.Name, addr.NoKey)}] = layout
	m.noteFailure(addr.Instance{Module: m.Addr.Child(call.Name, addr.NoKey)}, call.Block, expanded.failed, nil)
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

func (m *Module) noteFailure(address addr.Instance, block *hclsyntax.Block, unexpanded bool, args []*term.Term) {
	if m.self.guard == term.True && (unexpanded || slices.ContainsFunc(args, (*term.Term).HoldsFailure)) {
		m.builder.Failing = append(m.builder.Failing, Failing{address, block, m.Source.Config.File(block.Range().Filename), unexpanded})
	}
}

func sortedKeys[V any](byName map[string]V) []string { return slices.Sorted(maps.Keys(byName)) }
