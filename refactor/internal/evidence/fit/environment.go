package fit

import (
	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/moves"
)

// Objects gives the attributes of each managed object of a plan or state.
type Objects map[addr.Instance]func() map[string]any

// OfPlan returns the objects that there are once a plan is applied.
func OfPlan(plan *evidence.Plan) Objects {
	objects := Objects{}
	for _, change := range plan.Changes {
		if change.Declared() {
			objects[change.Addr] = change.Planned
		}
	}
	return objects
}

// OfState returns the objects of a state.
func OfState(state evidence.State) Objects {
	objects := Objects{}
	for address, object := range state {
		if address.Resource.Mode == addr.Managed {
			objects[address] = func() map[string]any { return object.Attributes }
		}
	}
	return objects
}

// A misfit is an object that only one of a graph and a plan or state has, or such a leaf of an argument.
type misfit struct {
	address  addr.Instance
	argument string
	leaf     leaf
}

// Best returns the index of the graph that is right wherever the graphs differ,
// if each of the others is wrong somewhere. What they all get wrong in the same
// way, such as a value that the provider normalises, does not count.
func (o Objects) Best(graphs []*graph.Graph) (best int, found bool) {
	misfits := make([]map[misfit]bool, len(graphs))
	for i, g := range graphs {
		misfits[i] = o.misfits(g)
		if len(misfits[i]) < len(misfits[best]) {
			best = i
		}
	}
	for i, rival := range misfits {
		if i != best && len(rival) == len(misfits[best]) {
			return 0, false
		}
		for m := range misfits[best] {
			if !rival[m] {
				return 0, false
			}
		}
	}
	return best, true
}

func (o Objects) misfits(g *graph.Graph) map[misfit]bool {
	misfits, declared := map[misfit]bool{}, moves.NewIndex(g.Layout)
	for address := range o {
		if declared.Declares(address, false) == moves.Absent {
			misfits[misfit{address: address}] = true
		}
	}
	for _, instance := range g.Instances {
		switch attributes := o[instance.Addr]; {
		case attributes != nil && instance.Resource != nil:
			addMisfits(misfits, instance, attributes())
		case attributes == nil && isCertain(instance):
			misfits[misfit{address: instance.Addr}] = true
		}
	}
	return misfits
}

// addMisfits allows no other spelling, since environments may differ in little else.
func addMisfits(misfits map[misfit]bool, instance *graph.Instance, attributes map[string]any) {
	alike := func(given, stored string) bool { return sameText(given, stored) || sameFloat(given, stored) }
	for i, name := range instance.Args.Keys() {
		if ignores(instance.Resource, name) {
			continue
		}
		for _, l := range givenLeaves(instance.Args.Args()[i]).misfits(storedLeaves(attributes[name]), alike) {
			misfits[misfit{instance.Addr, name, l}] = true
		}
	}
}
