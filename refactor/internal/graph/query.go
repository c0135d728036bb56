package graph

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/internal/source"
)

// Empty returns the graph of a deployment that does not exist.
func Empty(root Root) *Graph {
	return &Graph{Root: root, Layout: &moves.Layout{}}
}

// Source returns the configuration at a static call path, or nil.
func (g *Graph) Source(path addr.Module) *Source {
	if i, ok := g.byPath[path]; ok {
		return g.Sources[i]
	}
	return nil
}

// File returns a configuration file of any of the modules, or nil.
func (g *Graph) File(name string) *config.File {
	for _, source := range g.Sources {
		if file := source.Config.File(name); file != nil {
			return file
		}
	}
	return nil
}

// DeclaresStatic reports whether there is a block at an address, whatever its
// keys. Inside a module that cannot be opened there may be any.
func (g *Graph) DeclaresStatic(address addr.Instance) bool {
	path := addr.Root
	for _, step := range address.Module.Steps() {
		caller := g.Source(path)
		if caller == nil {
			return !path.IsRoot()
		}
		if caller.Config.Calls[step.Name] == nil {
			return false
		}
		path = path.Child(step.Name, addr.NoKey)
	}
	source := g.Source(path)
	return source == nil || address.IsModule() || source.Config.Resources[address.Resource] != nil
}

// StatementsBeyond returns the moved blocks that another graph has neither at
// the same call path nor in the same folder.
func (g *Graph) StatementsBeyond(other *Graph) []moves.Statement {
	type block struct {
		path     addr.Module
		dir      string
		from, to addr.Instance
	}
	shared := map[block]bool{}
	for _, source := range other.Sources {
		for _, moved := range source.Config.Moved {
			shared[block{path: source.Path, from: moved.From, to: moved.To}] = true
			shared[block{dir: source.Config.Dir, from: moved.From, to: moved.To}] = !source.Remote
		}
	}
	return slices.DeleteFunc(g.Statements(), func(s moves.Statement) bool {
		source := g.Source(s.Scope)
		return shared[block{path: s.Scope, from: s.From, to: s.To}] || !source.Remote && shared[block{dir: source.Config.Dir, from: s.From, to: s.To}]
	})
}

// Statements returns the moved blocks of every module.
func (g *Graph) Statements() []moves.Statement {
	var statements []moves.Statement
	for _, source := range g.Sources {
		for _, moved := range source.Config.Moved {
			statements = append(statements, moves.Statement{Scope: source.Path, From: moved.From, To: moved.To, Range: moved.Block.Range()})
		}
	}
	return statements
}

// State returns the addresses that a state holds once the graph is applied:
// those of Instances, in order, and then Reads.
func (g *Graph) State() []addr.Instance {
	state := make([]addr.Instance, 0, len(g.Instances)+len(g.Reads))
	for _, instance := range g.Instances {
		state = append(state, instance.Addr)
	}
	return append(state, g.Reads...)
}

// Reloaded returns the graph with its sources read from another tree, which
// may differ only in blocks that expansion does not depend on: moved, import
// and removed.
func (g *Graph) Reloaded(env *Environment, tree source.Tree) (*Graph, hcl.Diagnostics) {
	reloaded := *g
	reloaded.Root.Tree, reloaded.Sources = tree, make([]*Source, len(g.Sources))
	for i, before := range g.Sources {
		after := *before
		if !before.Remote {
			var diags hcl.Diagnostics
			if after.Config, diags = env.Loader.Load(tree, before.Config.Dir, g.Root.Target.Kind); diags.HasErrors() {
				return nil, diags
			}
			after.Tree = tree
		}
		reloaded.Sources[i] = &after
	}
	return &reloaded, nil
}

// Instance returns the instance at an address, or nil.
func (g *Graph) Instance(address addr.Instance) *Instance { return g.byAddress[address] }
