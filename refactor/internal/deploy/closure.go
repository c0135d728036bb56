package deploy

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/source"
)

// closure is a module together with the local modules that it reaches.
type closure struct {
	modules []*config.Module // the top one first
	// dirs holds their folders, those that failed to load, and what lies behind symlinks.
	dirs    []string
	dynamic bool // a source needs evaluating
	diags   hcl.Diagnostics
}

func (d *discovery) closureOf(tree source.Tree, dir string, kind engine.Kind) *closure {
	c := &closure{}
	c.add(d.env.Loader, tree, dir, kind, 0)
	return c
}

func (c *closure) add(loader *config.Loader, tree source.Tree, dir string, kind engine.Kind, depth int) {
	if slices.Contains(c.dirs, dir) || depth > graph.MaxModuleDepth {
		return // building the graph reports a cycle
	}
	c.dirs = append(c.dirs, dir)
	module, diags := loader.Load(tree, dir, kind)
	if config.IsMissing(diags) && depth > 0 {
		diags = nil // whether that is an error depends on both graphs
	}
	if c.diags = append(c.diags, diags...); module == nil {
		return
	}
	c.modules = append(c.modules, module)
	for _, name := range sortedKeys(module.Calls) {
		call := module.Calls[name]
		if callee, isLocal := calleeOf(dir, call); isLocal {
			c.add(loader, tree, callee, kind, depth+1)
		} else if _, isLiteral := call.LiteralSource(); !isLiteral {
			c.dynamic = true
		}
	}
	if resolved, err := tree.Resolve(dir); err == nil && !slices.Contains(c.dirs, resolved) {
		c.dirs = append(c.dirs, resolved)
	}
}

// addEvaluated adds the modules behind sources that only evaluation can tell.
func (c *closure) addEvaluated(env *graph.Environment, root graph.Root) {
	root.Locate = nil
	g, _ := graph.Build(env, root) // whoever builds it again reports the errors
	if g == nil {
		return
	}
	for _, reached := range g.Sources[1:] {
		c.add(env.Loader, root.Tree, reached.Config.Dir, root.Target.Kind, 1)
	}
}

func problem(at hcl.Range, summary, detail string, args ...any) hcl.Diagnostics {
	return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: summary, Detail: fmt.Sprintf(detail, args...), Subject: &at}}
}

// top returns nil if the top module is not in the tree.
func (c *closure) top() *config.Module {
	if len(c.modules) == 0 {
		return nil
	}
	return c.modules[0]
}

// at returns the module in a folder, or nil.
func (c *closure) at(dir string) *config.Module {
	if i := slices.IndexFunc(c.modules, func(module *config.Module) bool { return module.Dir == dir }); i >= 0 {
		return c.modules[i]
	}
	return nil
}
