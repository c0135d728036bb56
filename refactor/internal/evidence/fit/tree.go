package fit

import (
	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
)

// An object is a resource instance or data source as one tree gives it.
type object struct {
	addr     addr.Instance
	args     *term.Term
	resource *config.Resource
	// resolver puts the plan's values in place of references.
	resolver *ops.Rewriter
}

// argument returns nil for one that is not set.
func (o object) argument(name string) *term.Term {
	if value := o.args.Get(name); value != nil {
		return o.resolver.Rewrite(value)
	}
	return nil
}

// A plannedTree gives the resource instances of a graph, and the data sources that they read, outside remote modules.
type plannedTree struct {
	graph    *graph.Graph
	resolver *ops.Rewriter
	// reads lists the data sources, and questions holds their arguments.
	reads     []addr.Instance
	questions map[addr.Instance]*term.Term
}

// newPlannedTree takes a function that returns the plan's value for a reference, or nil.
func newPlannedTree(g *graph.Graph, resolve func(*term.Term) *term.Term) *plannedTree {
	tree := &plannedTree{graph: g, resolver: g.Machine.NewRewriter(term.Refers|term.Reads, resolve), questions: map[addr.Instance]*term.Term{}}
	all := make([]*term.Term, len(g.Instances))
	for i, instance := range g.Instances {
		all[i] = instance.Args
	}
	term.Walk(term.Tuple(all...), term.Reads, func(t *term.Term) bool {
		if t.Op() == term.OpData && tree.questions[t.Target().Addr] == nil {
			tree.reads, tree.questions[t.Target().Addr] = append(tree.reads, t.Target().Addr), transfer.Question(t)
		}
		return true
	})
	return tree
}

// at may be called on nil.
func (t *plannedTree) at(address addr.Instance) (o object, found bool) {
	if t == nil || !address.Known() {
		return o, false
	}
	args, source := t.questions[address], t.graph.Source(address.Module.Static())
	if instance := t.graph.Instance(address); instance != nil && instance.Resource != nil {
		args = instance.Args
	}
	if args == nil || !args.IsMapping() || source == nil || source.Remote {
		return o, false
	}
	return object{address, args, source.Config.Resources[address.Resource], t.resolver}, true
}

func (t *plannedTree) objects(yield func(object) bool) {
	for _, instance := range t.graph.Instances {
		if o, found := t.at(instance.Addr); found && !yield(o) {
			return
		}
	}
	for _, address := range t.reads {
		if o, found := t.at(address); found && !yield(o) {
			return
		}
	}
}
