// Package static answers questions about modules before any graph is built.
//
// It follows literal local sources, and evaluates variables, locals and paths.
// Whatever else it meets is a symbol, and errors are left for the graph to report.
package static

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/source"
)

// Closure is a module together with the local modules that it reaches.
type Closure struct {
	Modules []*config.Module // the top one first
	// Dirs holds their folders, those that failed to load, and what lies behind symlinks.
	Dirs    []string
	Dynamic bool // a source needs evaluating
	Diags   hcl.Diagnostics
}

// ClosureOf loads the module in dir, and those that it reaches, as an engine would.
func ClosureOf(loader *config.Loader, tree source.Tree, dir string, kind engine.Kind) *Closure {
	c := &Closure{}
	c.add(loader, tree, dir, kind, 0)
	return c
}

func (c *Closure) add(loader *config.Loader, tree source.Tree, dir string, kind engine.Kind, depth int) {
	if slices.Contains(c.Dirs, dir) || depth > graph.MaxModuleDepth {
		return // building the graph reports a cycle
	}
	c.Dirs = append(c.Dirs, dir)
	module, diags := loader.Load(tree, dir, kind)
	if config.IsMissing(diags) && depth > 0 {
		diags = nil // whether that is an error depends on both graphs
	}
	c.Diags = append(c.Diags, diags...)
	if module == nil {
		return
	}
	c.Modules = append(c.Modules, module)
	for _, name := range slices.Sorted(maps.Keys(module.Calls)) {
		call := module.Calls[name]
		if callee, isLocal := CalleeOf(dir, call); isLocal {
			c.add(loader, tree, callee, kind, depth+1)
		} else if _, isLiteral := call.LiteralSource(); !isLiteral {
			c.Dynamic = true
		}
	}
	if resolved, err := tree.Resolve(dir); err == nil && !slices.Contains(c.Dirs, resolved) {
		c.Dirs = append(c.Dirs, resolved)
	}
}

// AddEvaluated adds the modules behind sources that only evaluation can tell.
func (c *Closure) AddEvaluated(env *graph.Environment, root graph.Root) {
	root.Locate = nil
	g, _ := graph.Build(env, root) // whoever builds it again reports the errors
	if g == nil {
		return
	}
	for _, reached := range g.Sources[1:] {
		c.add(env.Loader, root.Tree, reached.Config.Dir, root.Target.Kind, 1)
	}
}

// Top returns nil if the top module is not in the tree.
func (c *Closure) Top() *config.Module {
	if len(c.Modules) == 0 {
		return nil
	}
	return c.Modules[0]
}

// At returns the module in a folder, or nil.
func (c *Closure) At(dir string) *config.Module {
	if i := slices.IndexFunc(c.Modules, func(module *config.Module) bool { return module.Dir == dir }); i >= 0 {
		return c.Modules[i]
	}
	return nil
}

// CalleeOf returns the folder that a call names with a literal, local source.
func CalleeOf(dir string, call *config.Call) (string, bool) {
	source, _ := call.LiteralSource()
	return path.Join(dir, strings.ReplaceAll(source, `\`, "/")), config.IsLocalSource(source)
}
