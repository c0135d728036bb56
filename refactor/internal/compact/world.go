package compact

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/moves"
)

// world is a scenario while blocks are tried on it.
type world struct {
	*Scenario
	number   int
	declared *moves.Index
	existing *moves.Set
	objects  []object // one for each entry of State
	// singled holds the resources of which an existing block leads to one instance, and
	// goals what the instances of each other one share.
	singled map[addr.Resource]bool
	goals   map[addr.Instance]*goal
}

// object is one entry of a state.
type object struct {
	world        *world
	origin, want addr.Instance
	paired       bool
	baseline     *moves.Landing // with the existing blocks alone
	landing      *moves.Landing // with the draft too
	served       []Block        // the resource blocks drafted for it
	goal         *goal          // once it is needed
}

func newWorld(number int, scenario *Scenario) *world {
	w := &world{
		Scenario: scenario,
		number:   number,
		declared: moves.NewIndex(scenario.New),
		existing: moves.NewSet(scenario.Existing),
		objects:  make([]object, len(scenario.State)),
		singled:  map[addr.Resource]bool{},
		goals:    map[addr.Instance]*goal{},
	}
	for _, statement := range w.Existing {
		if !statement.Whole() && !statement.To.IsModule() {
			w.singled[statement.To.Resource] = true
		}
	}
	wants := make(map[addr.Instance]addr.Instance, len(w.Pairs))
	for _, pair := range w.Pairs {
		wants[pair.From] = pair.To
	}
	baseline := w.existing.Apply(w.State, w.New, w.Target)
	for i, origin := range w.State {
		want, paired := wants[origin]
		w.objects[i] = object{
			world: w, origin: origin, want: want, baseline: &baseline[i],
			paired: paired && origin.Resource.Mode == addr.Managed,
		}
	}
	return w
}

// arrived reports whether the draft takes a paired object where it belongs.
// Blocks for known keys always leave a family in doubt, which is no failure.
func (o *object) arrived() bool {
	return o.landing.At == o.want && (!o.landing.Uncertain || o.baseline.Uncertain || !o.origin.Known())
}

// intrudes reports whether the draft puts the object at a declared address that
// it would not have reached anyway.
func (o *object) intrudes() bool {
	at := o.landing.At
	return at != o.baseline.At && o.world.declared.Declares(at, false) != moves.Absent
}

// written returns where a landing is as far as written blocks go. A block that
// names the object would switch off its implicit move.
func (o *object) written(landing *moves.Landing) addr.Instance {
	if len(landing.Via) == 0 {
		return o.origin
	}
	return landing.At
}

// keysCarryOver reports whether the families on the object's two paths are
// repeated in the same way. The keys of a count are never those of a for_each.
func (o *object) keysCarryOver() bool {
	return o.origin.Known() && o.want.Known() || slices.Equal(families(o.world.Old, o.origin), families(o.world.New, o.want))
}

func families(layout *moves.Layout, address addr.Instance) []addr.KeyKind {
	var kinds []addr.KeyKind
	for ; address != (addr.Instance{}); address = enclosing(address) {
		if address.LastKey() == addr.AnyKey {
			kinds = append(kinds, layout.Blocks[address.Block()].Repeat)
		}
	}
	return kinds
}

// enclosing returns the module instance that declares address; the root is the
// zero address.
func enclosing(address addr.Instance) addr.Instance {
	return addr.Instance{Module: address.Container()}
}
