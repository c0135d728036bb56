package handover

import (
	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
)

// view reads one side of a deployment so that its terms compare with any
// other's. A reference to an object whose identity is settled names it by its
// old deployment and address, and gives recorded values. A reference to one
// that is still to be paired stays as it is, for the matcher to follow.
type view struct {
	resolver *transfer.Resolver
	renamer  *ops.Rewriter
}

func (v *view) term(t *term.Term) *term.Term { return v.renamer.Rewrite(v.resolver.Resolve(t)) }

func (v *view) object(instance *graph.Instance) transfer.Object {
	object := v.resolver.Object(instance)
	object.Args = v.renamer.Rewrite(object.Args)
	return object
}

// views holds the views of one round, which go stale with the next pair.
type views struct {
	*planner
	old, new map[*root]*view
	// open reports whether an old object is still to be paired.
	open func(*root, addr.Instance) bool
}

func (p *planner) newViews(open func(*root, addr.Instance) bool) *views {
	return &views{planner: p, old: map[*root]*view{}, new: map[*root]*view{}, open: open}
}

func noneOpen(*root, addr.Instance) bool { return false }

func (vs *views) before(r *root) *view {
	if vs.old[r] == nil {
		records := func(address addr.Instance) transfer.Record {
			if vs.open(r, address) {
				return transfer.Record{}
			}
			return r.records(address)
		}
		vs.old[r] = vs.newView(r, r.Before, records, func(address addr.Instance) origin {
			if vs.open(r, address) {
				return origin{}
			}
			return origin{r, r.Before.Instance(address)}
		})
	}
	return vs.old[r]
}

func (vs *views) after(r *root) *view {
	if vs.new[r] == nil {
		vs.new[r] = vs.newView(r, r.After, r.inherited, func(address addr.Instance) origin { return r.origins[address] })
	}
	return vs.new[r]
}

func (vs *views) newView(r *root, g *graph.Graph, records transfer.Records, originOf func(addr.Instance) origin) *view {
	read := func(data *term.Term, attribute string) *term.Term { return vs.read(r, g == r.After, data, attribute) }
	return &view{
		resolver: transfer.NewResolver(vs.providers, g, records, read),
		renamer: ops.NewMachine(vs.providers).NewRewriter(term.Refers, func(t *term.Term) *term.Term {
			if t.Op() != term.OpRef {
				return nil
			}
			from := originOf(t.Target().Addr)
			if from.old == nil {
				return nil
			}
			home := addr.Root.Child("deployment", addr.StringKey(from.root.Name))
			return term.Ref(&term.Target{Addr: from.old.Addr.In(home), Configured: func(string) *term.Term { return nil }})
		}),
	}
}
