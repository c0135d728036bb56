package impact

import (
	"bytes"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/deploy/layout"
	"github.com/tfshift/tfshift/refactor/internal/deploy/static"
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

func (m *Map) outline(dir string) *outline {
	o := &outline{touched: m.touches(dir)}
	for _, v := range m.views() {
		if v == m.old && !o.touched {
			continue
		}
		sure := true
		for _, name := range v.ConfigFiles(dir) {
			text, err := v.Tree.ReadFile(name)
			sources, plain := scanSources(text)
			for _, source := range sources {
				o.calls = append(o.calls, path.Join(dir, source))
			}
			sure = sure && err == nil && plain && !strings.HasSuffix(name, ".json")
			o.reads = o.reads || m.change.mayBeReadBy(text)
		}
		if !sure {
			m.outlineByParsing(o, v, dir)
		}
		if v.Configs[dir] == nil {
			if resolved, err := v.Tree.Resolve(dir); err == nil && resolved != dir {
				o.calls = append(o.calls, resolved)
			}
		}
	}
	slices.Sort(o.calls)
	o.calls = slices.Compact(o.calls)
	return o
}

func (m *Map) outlineByParsing(o *outline, v *layout.Index, dir string) {
	for _, kind := range []engine.Kind{engine.OpenTofu, engine.Either} {
		module, diags := m.loader.Load(v.Tree, dir, kind)
		if module == nil {
			if !config.IsMissing(diags) {
				o.broken = diags
			}
			continue
		}
		for _, call := range module.Calls {
			if callee, isLocal := static.CalleeOf(dir, call); isLocal {
				o.calls = append(o.calls, callee)
			} else if _, isLiteral := call.LiteralSource(); !isLiteral {
				o.dynamic = true
			}
		}
	}
}

// outlineAll outlines the given folders and all that they call.
func (m *Map) outlineAll(dirs []string) {
	for len(dirs) > 0 {
		outlines := parallel.Map(dirs, m.outline)
		for i, dir := range dirs {
			m.outlines[dir] = outlines[i]
		}
		next := map[string]bool{}
		for i, dir := range dirs {
			for _, callee := range outlines[i].calls {
				m.callers[callee] = append(m.callers[callee], dir)
				if m.outlines[callee] == nil {
					next[callee] = true
				}
			}
		}
		dirs = slices.Sorted(maps.Keys(next))
	}
}

// suspects returns the folders from which calls may lead to something that differs.
func (m *Map) suspects() map[string]bool {
	var seeds []string
	for dir, o := range m.outlines {
		if o.touched || o.reads || o.dynamic && (m.change.Any() || m.change.unlisted) {
			seeds = append(seeds, dir)
		}
	}
	return spread(seeds, func(dir string) []string { return m.callers[dir] })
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

// touches reports whether the configuration in a folder differs in more than comments and layout.
func (m *Map) touches(dir string) bool {
	files := m.change.modules[dir]
	if m.new.Configs[dir] == nil {
		// Such a folder may not be among those whose changes are listed.
		files = slices.Concat(m.old.ConfigFiles(dir), m.new.ConfigFiles(dir))
	}
	return slices.ContainsFunc(files, func(name string) bool {
		before, oldErr := m.old.Tree.ReadFile(name)
		after, newErr := m.new.Tree.ReadFile(name)
		switch {
		case oldErr != nil || newErr != nil:
			return true
		case bytes.Equal(before, after):
			return slices.Contains(m.change.modules[dir], name) // as one that is about to be edited is
		}
		return path.Ext(name) == ".json" || !config.SameCode(before, after)
	})
}
