package lint

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/refs"
)

// item is a part of a module that the engine works on in one step, for all instances together.
type item struct {
	role role
	// name is that of a value or a call, or a provider's.
	name refs.Name
	// detail is the name of an argument, or the alias of a provider.
	detail string
}

type role uint8

const (
	value     role = iota // a variable with its validations, a local, a resource or an output
	provider              // a provider configuration
	argument              // one input of a call
	callStart             // its count, for_each and depends_on, for which all within it waits
	callEnd               // which waits for all within it
)

// use is an item's reference to a name that its module declares.
type use struct {
	name refs.Name
	// output is the one that it reads from a call, or "" if it takes the call whole.
	output string
	at     hcl.Range
}

// holder returns the item that an argument of a top-level block belongs to, if any other can depend on it.
func holder(block *hclsyntax.Block, in *hclsyntax.Attribute) (item, bool) {
	if resource, ok := config.ResourceAddress(block); ok {
		return item{name: refs.Name{Kind: refs.Resource, Resource: resource}}, true
	}
	switch block.Type {
	case "locals":
		return item{name: refs.Name{Kind: refs.Local, Name: in.Name}}, true
	case "variable":
		return item{name: refs.Name{Kind: refs.Variable, Name: block.Labels[0]}}, true
	case "output":
		return item{name: refs.Name{Kind: refs.Output, Name: block.Labels[0]}}, true
	case "provider":
		return providerItem(config.ProviderAddress(block)), true
	case "module":
		inLifecycle := in.Name == "enabled" && block.Body.Attributes[in.Name] != in
		if in.Name == "count" || in.Name == "for_each" || in.Name == "depends_on" || inLifecycle {
			return callItem(callStart, block.Labels[0], ""), true
		}
		return callItem(argument, block.Labels[0], in.Name), true
	}
	return item{}, false
}

func providerItem(ref config.ProviderRef) item {
	return item{provider, refs.Name{Name: ref.Name}, ref.Alias}
}

func callItem(role role, call, detail string) item {
	return item{role, refs.Name{Kind: refs.Call, Name: call}, detail}
}

// node is an item of the module at one call path.
type node struct {
	in *graph.Source
	item
}

// String returns the address of the node, where an argument goes by its variable's.
func (n node) String() string {
	name := n.name.String()
	switch n.role {
	case provider:
		name = "provider." + config.ProviderRef{Name: n.name.Name, Alias: n.detail}.String()
	case argument:
		name += ".var." + n.detail
	}
	if n.in.Parent == nil {
		return name
	}
	return n.in.Path.String() + "." + name
}

// edge leads to what a node waits for. It has a range if a reference makes it.
type edge struct {
	to node
	at hcl.Range
}

// edges lists what a node waits for in the engine's graph.
func (l *linter) edges(n node) []edge {
	var edges []edge
	for _, use := range l.uses[n.in.Config][n.item] {
		edges = append(edges, edge{l.target(n.in, use), use.at})
	}
	add := func(in *graph.Source, to item) { edges = append(edges, edge{to: node{in, to}}) }
	if n.in.Parent != nil {
		add(l.caller(n.in), callItem(callStart, n.in.Call.Name, ""))
	}
	switch {
	case n.name.Kind == refs.Variable && n.in.Parent != nil:
		add(l.caller(n.in), callItem(argument, n.in.Call.Name, n.name.Name))
	case n.name.Kind == refs.Resource:
		add(l.providerOf(n.in, n.name.Resource))
	case n.role == callEnd:
		add(n.in, callItem(callStart, n.name.Name, ""))
		for _, name := range slices.Sorted(maps.Keys(n.in.Config.Calls[n.name.Name].Arguments)) {
			add(n.in, callItem(argument, n.name.Name, name))
		}
		if child := l.child(n.in, n.name.Name); child != nil {
			for _, inner := range contents(child.Config) {
				add(child, inner)
			}
		}
	}
	return edges
}

// target returns the node that a reference waits for. Only one with a literal
// key can name an output: module.m[each.key].id waits for all of module.m.
func (l *linter) target(in *graph.Source, use use) node {
	switch {
	case use.name.Kind != refs.Call:
		return node{in, item{name: use.name}}
	case use.output == "":
		return node{in, callItem(callEnd, use.name.Name, "")}
	}
	if child := l.child(in, use.name.Name); child != nil {
		return node{child, item{name: refs.Name{Kind: refs.Output, Name: use.output}}}
	}
	return node{in, callItem(callStart, use.name.Name, "")} // which inputs the output needs is not known
}

// providerOf returns the provider configuration that a resource uses, and the module that holds it.
func (l *linter) providerOf(in *graph.Source, resource addr.Resource) (*graph.Source, item) {
	ref := in.Config.Resources[resource].Provider.ProviderRef
	for {
		passed, ok := in.ProviderInCaller(ref)
		if !ok {
			return in, providerItem(ref)
		}
		in, ref = l.caller(in), passed.ProviderRef
	}
}

// contents lists the items of a module through which it can wait for more than its inputs.
func contents(module *config.Module) []item {
	var items []item
	for _, resource := range slices.SortedFunc(maps.Keys(module.Resources), addr.Resource.Compare) {
		items = append(items, item{name: refs.Name{Kind: refs.Resource, Resource: resource}})
	}
	for _, call := range slices.Sorted(maps.Keys(module.Calls)) {
		items = append(items, callItem(callEnd, call, ""))
	}
	return items
}
