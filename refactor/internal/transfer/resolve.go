package transfer

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/provider"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Resolver puts the values that attributes are recorded or expected to have in
// place of references to them. It belongs to the goroutine that has its graph.
type Resolver struct {
	providers *provider.Table
	graph     *graph.Graph
	records   Records
	machine   *ops.Machine
	rewriter  *ops.Rewriter
}

// NewResolver returns a resolver for the terms of g. records takes addresses of
// g. read, unless nil, may give the value of a data source's attribute.
func NewResolver(providers *provider.Table, g *graph.Graph, records Records, read func(data *term.Term, attribute string) *term.Term) *Resolver {
	r := &Resolver{providers: providers, graph: g, records: records, machine: ops.NewMachine(providers)}
	r.rewriter = r.machine.NewRewriter(term.Refers|term.Reads, func(t *term.Term) *term.Term {
		if t.Op() != term.OpIndex || t.Args()[1].Op() != term.OpString {
			return nil
		}
		switch object, name := t.Args()[0], t.Args()[1].Text(); object.Op() {
		case term.OpRef:
			return r.expected(object.Target().Addr, name)
		case term.OpData:
			if value := object.Target().Configured(name); value != nil {
				return r.Resolve(value)
			}
			if read != nil {
				return read(object, name)
			}
		}
		return nil
	})
	return r
}

// Question returns the arguments with which a term.OpData was read.
func Question(data *term.Term) *term.Term { return data.Args()[2] }

// Resolve returns a term with as few references as can be.
func (r *Resolver) Resolve(t *term.Term) *term.Term { return r.rewriter.Rewrite(t) }

// Attribute returns an attribute of the instance at an address, resolved.
func (r *Resolver) Attribute(address addr.Instance, name string) *term.Term {
	ref := term.Ref(&term.Target{Addr: address, Configured: func(string) *term.Term { return nil }})
	return r.Resolve(r.machine.Attempt(func() *term.Term { return r.machine.DeclaredAttribute(ref, name) }).Value)
}

func (r *Resolver) expected(address addr.Instance, name string) *term.Term {
	instance := r.graph.Instance(address)
	if instance == nil || instance.Resource == nil || !address.Known() {
		return nil
	}
	object := r.unresolved(instance)
	value := instance.Args.Get(name)
	if derived := object.Entry().Derived[name]; value == nil && derived != nil && !slices.Contains(argumentsRead(derived), name) {
		value = object.evaluate(derived, object.completed(func(name string) *term.Term { return r.Attribute(address, name) }, derived), nil)
	}
	if value != nil && !object.Ignores(name) {
		return r.Resolve(value)
	}
	if attributes := object.Record.Attributes; attributes != nil {
		return attributes.Get(name)
	}
	return nil
}

func (r *Resolver) unresolved(instance *graph.Instance) Object {
	return Object{
		Type: instance.Addr.Resource.Type, Args: instance.Args, Record: r.records(instance.Addr),
		providers: r.providers, provider: instance.Provider, resource: instance.Resource,
	}
}

// Object returns an instance of the graph with its arguments resolved.
func (r *Resolver) Object(instance *graph.Instance) Object {
	object := r.unresolved(instance)
	object.Args, object.provider.Settings = r.Resolve(object.Args), r.Resolve(object.provider.Settings)
	return object
}
