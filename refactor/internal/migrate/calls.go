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
	// untraced are those for which a scenario has found no old module.
	untraced []sighting
}

func newCalls() *calls { return &calls{known: map[[2]string]*call{}} }

// sighting is a call as one scenario has it. was is its old call there, or nil.
type sighting struct {
	*survey
	current, was *graph.Source
}

// survey is what is worked out once for a scenario, and only if one of its calls needs it.
type survey struct {
	*scenario.Scenario
	instances, oldInstances func() map[addr.Module][]*graph.Module
	census                  func() census
}

func (cs *calls) add(s *scenario.Scenario) {
	if s.After.Top == nil || s.Before.Top == nil || s.New.Module == "" {
		return
	}
	past, in := newLineage(s.Before), &survey{s, modulesByPath(s.After), modulesByPath(s.Before), censusOf(s)}
	for _, current := range s.After.Sources {
		if current.Call == nil {
			continue
		}
		switch old := past.oldSource(current); {
		case current.Parent.Remote:
		case old == nil:
			cs.untraced = append(cs.untraced, sighting{in, current, nil})
		case hasChanged(s, old, current):
			was := past.calls[current.Path]
			cs.find(s, old, was, current).see(sighting{in, current, was})
		}
	}
}

// all returns the calls once every scenario has been added. A call whose past only some
// scenarios can trace, as below a folder that has moved, still has to suit the values of the others.
func (cs *calls) all() []*call {
	for _, each := range cs.untraced {
		if c := cs.known[keyOf(each.Scenario, each.current.Call)]; c != nil {
			c.see(each)
		}
	}
	cs.untraced = nil
	return cs.list
}

func keyOf(s *scenario.Scenario, block *config.Call) [2]string {
	return [2]string{s.New.Origin(block.Block.TypeRange.Filename), block.Name}
}

func (c *call) see(s sighting) {
	c.scopes = append(c.scopes, scopesOf(s.instances()[s.current.Path])...)
	c.private = c.private || s.After.Private
	if s.current.Parent.Call == nil && s.New.Home == s.New.Module {
		c.tested = s.Scenario
	}
	if s.was != nil {
		c.oldScopes = append(c.oldScopes, scopesOf(s.oldInstances()[s.was.Path])...)
	}
	if !s.Decides() {
		return
	}
	c.scenarios = append(c.scenarios, s.Scenario)
	c.keepsObjects = append(c.keepsObjects, func() bool {
		return len(s.After.Instances) > 0 && !s.census().current[s.current.Path] && (s.was == nil || !s.census().old[s.was.Path])
	})
	if s.was != nil {
		c.deployed = append(c.deployed, s.oldInstances()[s.was.Path]...)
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

// modulesByPath returns a function that sorts a graph's module instances by their static paths, when that is first needed.
func modulesByPath(g *graph.Graph) func() map[addr.Module][]*graph.Module {
	return sync.OnceValue(func() map[addr.Module][]*graph.Module {
		modules := map[addr.Module][]*graph.Module{}
		for _, address := range slices.SortedFunc(maps.Keys(g.Modules), addr.Module.Compare) {
			module := g.Modules[address]
			modules[module.Source.Path] = append(modules[module.Source.Path], module)
		}
		return modules
	})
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
	key := keyOf(s, block)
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
