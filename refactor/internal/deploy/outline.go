package deploy

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/parallel"
)

// outline is what a folder's bytes say of it, on both sides. It errs towards
// more calls and reads than there are, and spares parsing most folders.
type outline struct {
	calls   []string // the folders of local modules
	dynamic bool     // a source needs evaluating
	reads   bool     // it may read a changed file
	touched bool
	broken  hcl.Diagnostics // of a file that had to be parsed
}

func (d *discovery) outline(dir string) *outline {
	o := &outline{touched: d.touches(dir)}
	for _, v := range d.views() {
		if !v.isNew && !o.touched {
			continue
		}
		sure := true
		for _, name := range v.configFiles(dir) {
			text, err := v.tree.ReadFile(name)
			sources, plain := scanSources(text)
			for _, source := range sources {
				o.calls = append(o.calls, path.Join(dir, source))
			}
			sure = sure && err == nil && plain && !strings.HasSuffix(name, ".json")
			o.reads = o.reads || d.change.mayBeReadBy(text)
		}
		if !sure {
			d.outlineByParsing(o, v, dir)
		}
		if v.configs[dir] == nil {
			if resolved, err := v.tree.Resolve(dir); err == nil && resolved != dir {
				o.calls = append(o.calls, resolved)
			}
		}
	}
	slices.Sort(o.calls)
	o.calls = slices.Compact(o.calls)
	return o
}

func (d *discovery) outlineByParsing(o *outline, v *view, dir string) {
	for _, kind := range []engine.Kind{engine.OpenTofu, engine.Either} {
		module, diags := d.env.Loader.Load(v.tree, dir, kind)
		if module == nil {
			if !config.IsMissing(diags) {
				o.broken = diags
			}
			continue
		}
		for _, call := range module.Calls {
			if callee, isLocal := calleeOf(dir, call); isLocal {
				o.calls = append(o.calls, callee)
			} else if _, isLiteral := call.LiteralSource(); !isLiteral {
				o.dynamic = true
			}
		}
	}
}

// calleeOf returns the folder that a call names with a literal, local source.
func calleeOf(dir string, call *config.Call) (string, bool) {
	source, _ := call.LiteralSource()
	return path.Join(dir, strings.ReplaceAll(source, `\`, "/")), config.IsLocalSource(source)
}

// outlineAll outlines the given folders and all that they call.
func (d *discovery) outlineAll(dirs []string) {
	for len(dirs) > 0 {
		outlines := parallel.Map(dirs, d.outline)
		for i, dir := range dirs {
			d.outlines[dir] = outlines[i]
		}
		next := map[string]bool{}
		for i, dir := range dirs {
			for _, callee := range outlines[i].calls {
				d.callers[callee] = append(d.callers[callee], dir)
				if d.outlines[callee] == nil {
					next[callee] = true
				}
			}
		}
		dirs = sortedKeys(next)
	}
}

// suspects returns the folders from which calls may lead to something that differs.
func (d *discovery) suspects() map[string]bool {
	var seeds []string
	for dir, o := range d.outlines {
		if o.touched || o.reads || o.dynamic && (len(d.change.names) > 0 || d.change.unlisted) {
			seeds = append(seeds, dir)
		}
	}
	return spread(seeds, func(dir string) []string { return d.callers[dir] })
}

// spread returns the seeds and all that next leads to from them.
func spread(seeds []string, next func(string) []string) map[string]bool {
	seen := map[string]bool{}
	for queue := slices.Clone(seeds); len(queue) > 0; queue = queue[1:] {
		if !seen[queue[0]] {
			seen[queue[0]] = true
			queue = append(queue, next(queue[0])...)
		}
	}
	return seen
}

// isCalled reports whether a module on either side calls the one in dir.
func (d *discovery) isCalled(dir string) bool {
	return d.called.Get(dir, func() bool {
		return slices.ContainsFunc(d.callers[dir], func(caller string) bool {
			return slices.ContainsFunc(d.views(), func(v *view) bool { return d.calls(v, caller, dir) })
		})
	})
}

func (d *discovery) calls(v *view, caller, dir string) bool {
	if resolved, _ := v.tree.Resolve(caller); resolved == dir {
		return caller != dir // a symlink that a call leads through
	}
	module, _ := d.env.Loader.Load(v.tree, caller, engine.OpenTofu)
	if module == nil {
		return false
	}
	for _, call := range module.Calls {
		if callee, isLocal := calleeOf(caller, call); isLocal && callee == dir {
			return true
		}
	}
	return false
}
