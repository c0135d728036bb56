package handover

import (
	"cmp"
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/internal/prove"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
)

// root is one deployment, with the objects that the moved blocks leave over.
type root struct {
	*scenario.Scenario
	// Before stands in front of the scenario's own, which is nil where there is no old tree.
	Before  *graph.Graph
	site    transfer.Site
	records transfer.Records
	// landings holds where the moved blocks take each old instance.
	landings map[addr.Instance]moves.Landing
	// leavers are the old instances that land on no new one, and arrivals the reverse.
	leavers, arrivals []*graph.Instance
	// origins holds the old object that each new instance is, as far as is known.
	origins map[addr.Instance]origin
	// leaving holds the handover of each leaver that has one.
	leaving map[addr.Instance]*handover
}

type origin struct {
	root *root
	old  *graph.Instance
}

// land applies the moved blocks, and finds what they leave over.
func (r *root) land() {
	before, after := r.graphs()
	landings := prove.Land(before, after, after.Statements(), after.StatementsBeyond(before))
	r.landings, r.origins = make(map[addr.Instance]moves.Landing, len(landings)), make(map[addr.Instance]origin, len(after.Instances))
	for i, old := range before.Instances {
		at := landings[i].At
		r.landings[old.Addr] = landings[i]
		if _, taken := r.origins[at]; taken || after.Instance(at) == nil {
			r.leavers = append(r.leavers, old)
		} else {
			r.origins[at] = origin{r, old}
		}
	}
	r.arrivals = slices.DeleteFunc(slices.Clone(after.Instances), func(instance *graph.Instance) bool { return r.origins[instance.Addr].old != nil })
}

// supports reports whether the engine of the new side can read a feature.
func (r *root) supports(feature engine.Feature) bool { return r.After.Root.Target.Supports(feature) }

// oldHome returns the folder that held the deployment.
func (r *root) oldHome() string { return cmp.Or(r.Old, r.New).Home }

// graphs returns both sides, with an empty graph for one that is missing.
func (r *root) graphs() (before, after *graph.Graph) {
	switch {
	case r.Before == nil:
		return graph.Empty(r.After.Root), r.After
	case r.After == nil:
		return r.Before, graph.Empty(r.Before.Root)
	}
	return r.Before, r.After
}

// inherited returns the record of the old object that a new instance is.
func (r *root) inherited(address addr.Instance) transfer.Record {
	if from := r.origins[address]; from.old != nil {
		return from.root.records(from.old.Addr)
	}
	return transfer.Record{}
}

func noRecords(addr.Instance) transfer.Record { return transfer.Record{} }

// pending reports whether an old instance is a leaver with no handover.
func (r *root) pending(old addr.Instance) bool {
	from := r.origins[r.landings[old].At]
	return r.leaving[old] == nil && (from.root != r || from.old.Addr != old)
}

// openLeavers and openArrivals return what is still to be paired. A library has
// neither: only a root may import, and it has no state to forget from.
func (r *root) openLeavers() []*graph.Instance {
	return slices.DeleteFunc(slices.Clone(r.leavers), func(old *graph.Instance) bool {
		return r.Library || old.Resource == nil || r.leaving[old.Addr] != nil
	})
}

func (r *root) openArrivals() []*graph.Instance {
	return slices.DeleteFunc(slices.Clone(r.arrivals), func(instance *graph.Instance) bool {
		return r.Library || instance.Resource == nil || r.origins[instance.Addr].old != nil
	})
}
