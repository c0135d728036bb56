package migrate

import (
	"maps"
	"path"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/migrate/restate"
	"github.com/tfshift/tfshift/refactor/internal/provider"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// call is a module block whose module has changed.
type call struct {
	*caller
	// block is the call, and oldBlock what it was, or nil.
	block, oldBlock *config.Call
	// oldFiles are those that the module which holds it had.
	oldFiles []*config.File
	// shownAs gives the real name of a file in the block's ranges.
	shownAs func(name string) string
	// scenarios are those that it has a say in.
	scenarios []*scenario.Scenario
	// tested is a scenario whose top module holds it, so that its tests may read it; or nil.
	tested *scenario.Scenario
}

// calls gathers the calls of all scenarios, each once.
type calls struct {
	list  []*call
	known map[[2]string]*call // by file and name
}

func newCalls() *calls { return &calls{known: map[[2]string]*call{}} }

func (cs *calls) add(s *scenario.Scenario) {
	if s.After.Top == nil || s.Before.Top == nil {
		return
	}
	past := newLineage(s.Before)
	var instances, oldInstances map[addr.Module][]*graph.Module
	census := censusOf(s)
	for _, current := range s.After.Sources {
		if current.Call == nil {
			continue
		}
		old := past.oldSource(current)
		if old == nil {
			continue
		}
		was := past.calls[current.Path]
		if current.Parent.Remote || s.New.Module == "" || !hasChanged(s, old, current) {
			continue
		}
		if instances == nil {
			instances, oldInstances = modulesByPath(s.After), modulesByPath(s.Before)
		}
		c := cs.find(s, old, was, current)
		c.scopes, c.private = append(c.scopes, scopesOf(instances[current.Path])...), c.private || s.After.Private
		if current.Parent.Call == nil && s.New.Home == s.New.Module {
			c.tested = s
		}
		if s.Decides() {
			c.scenarios = append(c.scenarios, s)
			c.keepsObjects = append(c.keepsObjects, func() bool {
				return len(s.After.Instances) > 0 && !census().current[current.Path] && (was == nil || !census().old[was.Path])
			})
		}
		if was != nil {
			c.oldScopes = append(c.oldScopes, scopesOf(oldInstances[was.Path])...)
		}
		if was != nil && s.Decides() {
			c.deployed = append(c.deployed, oldInstances[was.Path]...)
		}
	}
}

// hasChanged reports whether a module's interface may have: by its own files, or by a call that it gives out whole.
func hasChanged(s *scenario.Scenario, old, current *graph.Source) bool {
	if old.Config != current.Config {
		return true
	}
	if len(current.Config.Calls) == 0 {
		return false
	}
	for _, output := range current.Config.Outputs {
		for _, reference := range output.Value.Variables() {
			name, steps := refs.Parse(reference)
			if name.Kind != refs.Call || steps < len(reference) {
				continue
			}
			was, is := s.Before.Source(old.Path.Child(name.Name, addr.NoKey)), s.After.Source(current.Path.Child(name.Name, addr.NoKey))
			if was != nil && is != nil && hasChanged(s, was, is) {
				return true
			}
		}
	}
	return false
}

func modulesByPath(g *graph.Graph) map[addr.Module][]*graph.Module {
	modules := map[addr.Module][]*graph.Module{}
	for _, address := range slices.SortedFunc(maps.Keys(g.Modules), addr.Module.Compare) {
		module := g.Modules[address]
		modules[module.Source.Path] = append(modules[module.Source.Path], module)
	}
	return modules
}

// scopesOf returns the scope of the call that made each module instance.
func scopesOf(modules []*graph.Module) []scope {
	scopes := make([]scope, len(modules))
	for i, module := range modules {
		scopes[i] = func(expr hclsyntax.Expression) *term.Term { return valueOf(module.EvaluateInCaller(expr)) }
	}
	return scopes
}

func (cs *calls) find(s *scenario.Scenario, old, was, current *graph.Source) *call {
	block := current.Call
	key := [2]string{s.New.Origin(block.Block.TypeRange.Filename), block.Name}
	if cs.known[key] != nil {
		return cs.known[key]
	}
	c := &call{
		caller: &caller{modules: modulesAt(s.Before, s.After, old, current), address: "module." + block.Name, at: block.Block.DefRange(), isNew: was == nil, holder: current.Parent.Config},
		block:  block, shownAs: s.New.Origin,
	}
	c.at.Filename = key[0]
	c.written = sync.OnceValue(func() scope { return newLooseScope(provider.Builtin(), c.holder.Locals) })
	for i, each := range append([]*hclsyntax.Block{block.Block}, block.Overrides...) {
		l := &layer{now: restate.InBlock(renamed(current.Parent.Config.File(each.TypeRange.Filename), s.New.Origin), each)}
		if was != nil {
			c.oldBlock, c.oldFiles, l.was = was.Call, was.Parent.Config.Files, oldSite(was, i == 0, each)
		}
		c.layers = append(c.layers, l)
	}
	for name := range block.Arguments {
		if !slices.ContainsFunc(c.layers, func(l *layer) bool { return l.now.Entry(name) != nil }) {
			c.hidden = append(c.hidden, name)
		}
	}
	cs.known[key], cs.list = c, append(cs.list, c)
	return c
}

// renamed returns a file under its real name.
func renamed(file *config.File, origin func(string) string) *config.File {
	if origin(file.Name) == file.Name {
		return file
	}
	named := *file
	named.Name = origin(file.Name)
	return &named
}

// oldSite returns the old call's own block, or its override in the file of the same name, or nil.
func oldSite(was *graph.Source, isBase bool, like *hclsyntax.Block) *restate.Site {
	for i, block := range append([]*hclsyntax.Block{was.Call.Block}, was.Call.Overrides...) {
		name := block.TypeRange.Filename
		isSameOverride := !isBase && i > 0 && path.Base(name) == path.Base(like.TypeRange.Filename)
		if isBase || isSameOverride {
			return restate.InBlock(was.Parent.Config.File(name), block)
		}
	}
	return nil
}
