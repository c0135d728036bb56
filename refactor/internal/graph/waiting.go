package graph

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// waiter collects the blocks whose pending changes put off a read until apply.
type waiter struct {
	blocks []addr.Instance
	seen   map[scopedName]bool
}

type scopedName struct {
	*Module
	refs.Name
}

// awaitedBy returns the blocks that a data source waits for: the resources that
// it names, whatever it reads of them, and what depends_on leads to. One with
// conditions waits for all that is upstream.
func (m *Module) awaitedBy(read *config.Resource) []addr.Instance {
	w := waiter{seen: map[scopedName]bool{}}
	refs.InBlock(read.Block, func(reference hcl.Traversal, _ *hclsyntax.Attribute) {
		if name, _ := refs.Parse(reference); len(read.Conditions) > 0 {
			w.upstream(m, reference)
		} else if name.Kind == refs.Resource {
			w.blocks = append(w.blocks, addr.Instance{Module: m.Addr, Resource: name.Resource})
		}
	})
	w.dependsOn(m, read.DependsOn)
	return w.blocks
}

// Awaits returns the blocks that the data sources inside an opaque module would wait for.
func (i *Instance) Awaits() []addr.Instance {
	if i.Call == nil {
		return nil
	}
	w := waiter{seen: map[scopedName]bool{}}
	w.dependsOn(i.Module, i.Call.DependsOn)
	return w.blocks
}

// Upstream returns the resources and calls that a resource depends on, directly or not.
func (i *Instance) Upstream() []addr.Instance {
	if i.Resource == nil {
		return nil
	}
	w := waiter{seen: map[scopedName]bool{}}
	refs.InBlock(i.Resource.Block, func(reference hcl.Traversal, _ *hclsyntax.Attribute) { w.upstream(i.Module, reference) })
	w.dependsOn(i.Module, nil)
	return w.blocks
}

// Predecessors returns a tuple of the resources that the instance's own
// replace_triggered_by and depends_on name, or nil if there are none.
func (i *Instance) Predecessors() *term.Term {
	if i.Resource == nil {
		return nil
	}
	named := slices.Clone(i.Triggers.Args())
	for _, expr := range i.Resource.DependsOn {
		for _, reference := range expr.Variables() {
			if name, _ := refs.Parse(reference); name.Kind == refs.Resource {
				named = append(named, term.Ref(&term.Target{Addr: addr.Instance{Module: i.Module.Addr, Resource: name.Resource}}))
			}
		}
	}
	if len(named) == 0 {
		return nil
	}
	return term.Tuple(named...)
}

// dependsOn adds a depends_on, and those of the enclosing calls. A resource
// counts alone, and anything else with all that is upstream of it.
func (w *waiter) dependsOn(m *Module, exprs []hclsyntax.Expression) {
	for _, expr := range exprs {
		for _, reference := range expr.Variables() {
			if name, _ := refs.Parse(reference); name.Kind == refs.Resource {
				w.blocks = append(w.blocks, addr.Instance{Module: m.Addr, Resource: name.Resource})
			} else {
				w.upstream(m, reference)
			}
		}
	}
	if m.Parent != nil {
		w.dependsOn(m.Parent, m.Source.Call.DependsOn)
	}
}

func (w *waiter) upstream(m *Module, reference hcl.Traversal) {
	name, _ := refs.Parse(reference)
	declared := m.Source.Config
	if w.seen[scopedName{m, name}] || !m.Source.Declares(name) {
		return
	}
	w.seen[scopedName{m, name}] = true
	m.builder.Machine.Step(1)
	follow := func(reference hcl.Traversal, _ *hclsyntax.Attribute) { w.upstream(m, reference) }
	switch name.Kind {
	case refs.Resource:
		w.blocks = append(w.blocks, addr.Instance{Module: m.Addr, Resource: name.Resource})
		refs.InBlock(declared.Resources[name.Resource].Block, follow)
	case refs.Call:
		w.blocks = append(w.blocks, addr.Instance{Module: m.Addr.Child(name.Name, addr.NoKey)})
		refs.InBlock(declared.Calls[name.Name].Block, follow)
	case refs.Local:
		w.upstreamOf(m, declared.Locals[name.Name])
	case refs.Variable:
		if m.Parent != nil {
			w.upstreamOf(m.Parent, m.Source.Call.Arguments[name.Name])
		}
	}
}

func (w *waiter) upstreamOf(m *Module, value *hclsyntax.Attribute) {
	if value != nil {
		for _, reference := range value.Expr.Variables() {
			w.upstream(m, reference)
		}
	}
}
