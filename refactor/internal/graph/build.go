package graph

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/disk"
	"github.com/tfshift/tfshift/refactor/internal/eval"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// builder holds what the module instances of one graph share.
type builder struct {
	*Graph
	env  *Environment
	disk *disk.View

	locations  map[addr.Module]*location // by static call path
	callCounts map[*config.Module]int
	instances  int // of all kinds

	assuming map[term.Digest]*ops.Rewriter // by guard
	folding  *ops.Rewriter

	problems, partial map[Problem]bool
	diags             hcl.Diagnostics
	at                hcl.Range // what is being evaluated, for a limit that has no position of its own
}

func newBuilder(env *Environment, root Root) *builder {
	g := &Graph{
		Root: root, Machine: ops.NewMachine(env.Providers), Private: root.Private,
		Outputs:   map[string]*term.Term{},
		Modules:   map[addr.Module]*Module{},
		Layout:    &moves.Layout{Blocks: map[addr.Instance]moves.Block{}},
		byAddress: map[addr.Instance]*Instance{},
		byPath:    map[addr.Module]int{},
	}
	g.Machine.Stop = env.Stop
	return &builder{
		Graph: g, env: env, disk: disk.New(root.Tree, root.Dir, env.Changed, &g.Private),
		locations:  map[addr.Module]*location{},
		callCounts: map[*config.Module]int{},
		assuming:   map[term.Digest]*ops.Rewriter{},
		folding:    g.Machine.Folding(),
		problems:   map[Problem]bool{},
		partial:    map[Problem]bool{},
	}
}

// Build expands a root. Its diagnostics are for a tree that cannot be loaded or
// is past a limit; what fails later, at plan time, is in [Graph.Problems].
func Build(env *Environment, root Root) (g *Graph, diags hcl.Diagnostics) {
	top, diags := env.Loader.Load(root.Tree, root.Dir, root.Target.Kind)
	if diags.HasErrors() {
		return nil, diags
	}
	b := newBuilder(env, root)
	defer ops.CatchLimit(func(limit *ops.LimitError) {
		subject := cmp.Or(limit.Range, b.at)
		g, diags = nil, hcl.Diagnostics{{Severity: hcl.DiagError, Summary: "Input is past a limit", Detail: limit.Message + ".", Subject: &subject}}
	})
	b.admitSource(&Source{Config: top, Tree: root.Tree, modulePath: "."})
	b.Top = b.newModule(b.Sources[0], nil, member{guard: term.True})
	b.Top.expand()
	if b.diags.HasErrors() {
		return nil, b.diags
	}
	for name := range top.Outputs {
		b.Outputs[name] = b.Top.Output(name)
	}
	slices.Sort(b.Defaults)
	b.Problems = slices.SortedFunc(maps.Keys(b.problems), Problem.Compare)
	b.Partial = slices.SortedFunc(maps.Keys(b.partial), Problem.Compare)
	return b.Graph, nil
}

// given simplifies a value by the condition under which it is used.
func (b *builder) given(guard, value *term.Term) *term.Term {
	if guard == term.True || !value.Has(term.Branches) {
		return value
	}
	rewriter := b.assuming[guard.Digest()]
	if rewriter == nil {
		rewriter = b.Machine.Assuming(guard)
		b.assuming[guard.Digest()] = rewriter
	}
	return rewriter.Rewrite(value)
}

// Files returns what expressions that run in a root's folder can read, and a
// function that reports whether any of that was private.
func Files(env *Environment, tree source.Tree, dir string) (eval.Files, func() bool) {
	private := false
	return disk.New(tree, dir, env.Changed, &private), func() bool { return private }
}
