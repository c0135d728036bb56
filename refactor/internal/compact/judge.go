package compact

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/moves"
)

// split tells the draft's statements from existing ones.
func (p *planner) split(statements []moves.Statement) (ours []Block, existing []moves.Statement) {
	for _, s := range statements {
		if block := (Block{s.From, s.To}); s.Scope.IsRoot() && p.drafted[block] > 0 {
			ours = append(ours, block)
		} else {
			existing = append(existing, s)
		}
	}
	return ours, existing
}

// blame faults the finest of some blocks, which have the most other forms.
func blame(blocks []Block, why *obstacle) []fault {
	finest := moduleGrain
	for _, block := range blocks {
		finest = max(finest, block.grain())
	}
	var faults []fault
	for _, block := range blocks {
		if block.grain() == finest {
			faults = append(faults, fault{block, why})
		}
	}
	return faults
}

// simulate runs the draft in every scenario, and returns the blocks that the
// engine would reject or skip.
func (p *planner) simulate() []fault {
	var faults []fault
	var set *moves.Set
	for i, w := range p.worlds {
		if i == 0 || !slices.Equal(w.Existing, p.worlds[i-1].Existing) {
			statements := slices.Grow(slices.Clone(w.Existing), len(p.blocks))
			for _, block := range p.blocks {
				statements = append(statements, block.statement())
			}
			set = moves.NewSet(statements)
		}
		rejected := p.rejected(w, set)
		faults = append(faults, rejected...)
		if len(rejected) > 0 {
			continue
		}
		landings := set.Apply(w.State, w.New, w.Target)
		for j := range w.objects {
			o := &w.objects[j]
			o.landing = &landings[j]
			if by := o.landing.BlockedBy; by != nil && o.paired && !o.arrived() {
				ours, _ := p.split([]moves.Statement{*by})
				faults = append(faults, blame(ours, &obstacle{reason: DestinationOccupied, world: w})...)
			}
		}
	}
	return faults
}

func (p *planner) rejected(w *world, set *moves.Set) []fault {
	var faults []fault
	for _, problem := range set.Validate(w.New) {
		ours, existing := p.split(problem.Statements)
		why := &obstacle{reason: Clash, world: w, with: existing, joint: problem.Kind == moves.Cyclic}
		if len(existing) == 0 && len(p.worlds) > 1 {
			why.reason = Conflict
		}
		faults = append(faults, blame(ours, why)...)
	}
	return faults
}

// judge holds a finished draft to the package's promise, and also faults the
// blocks that serve no pair.
func (p *planner) judge() []fault {
	if len(p.blocks) == 0 {
		return nil
	}
	var faults []fault
	var bystanders []*object                // harmed, though no drafted block moved them
	useful := make([]bool, len(p.blocks)+1) // by position, where 0 takes the existing blocks
	for o := range p.objects {
		if o.paired && o.arrived() {
			for i := range o.landing.Via {
				if s := &o.landing.Via[i]; s.Scope.IsRoot() {
					useful[p.drafted[Block{s.From, s.To}]] = true
				}
			}
			continue
		}
		ours, existing := p.split(o.landing.Via)
		if o.served != nil {
			ours = o.served // other objects' blocks get the blame once these are gone
		}
		switch {
		case !p.harmed(o, len(ours) > 0):
		case len(ours) == 0:
			bystanders = append(bystanders, o)
		default:
			faults = append(faults, blame(ours, o.failure(existing))...)
		}
	}
	if len(faults) > 0 {
		return faults
	}
	for i, block := range p.blocks {
		if !useful[i+1] {
			faults = append(faults, fault{block, &obstacle{reason: Clash, joint: true}})
		}
	}
	if len(faults) > 0 || len(bystanders) == 0 {
		return faults
	}
	return p.disturbers(bystanders)
}

// harmed reports whether the draft is wrong for an object that has not arrived.
// Only one that no block can serve may be dragged along by a coarser block; for
// any other, a finer form might still do.
func (p *planner) harmed(o *object, touched bool) bool {
	switch {
	case o.intrudes():
		return true
	case !o.paired:
		return false
	case o.baseline.At == o.want || o.served != nil:
		return true
	}
	h := o.direct()
	return touched && h.from.Known() && h.to.Known() && p.accepted(h)
}

// failure says why the blocks that moved an object did it no good.
func (o *object) failure(existing []moves.Statement) *obstacle {
	switch {
	case o.landing.BlockedBy != nil, o.landing.At == o.want:
		return &obstacle{reason: DestinationOccupied, world: o.world, joint: o.landing.Uncertain}
	case len(existing) > 0 || len(o.world.Existing) > 0 && len(o.landing.Via) == 0:
		return &obstacle{reason: Clash, world: o.world, with: existing, joint: true}
	}
	return &obstacle{reason: Conflict, joint: true}
}

// disturbers faults the blocks that name the resource or module of a bystander,
// which is how they switch off an implicit move or free a destination. If there
// is none, the promise can be kept only by giving up the whole draft.
func (p *planner) disturbers(bystanders []*object) []fault {
	for _, scope := range []func(addr.Instance) addr.Instance{addr.Instance.Block, enclosing} {
		near := map[addr.Instance]bool{}
		for _, o := range bystanders {
			near[scope(o.origin)], near[scope(o.baseline.At)], near[scope(o.landing.At)] = true, true, true
		}
		suspects := slices.DeleteFunc(slices.Clone(p.blocks), func(b Block) bool { return !near[scope(b.From)] && !near[scope(b.To)] })
		if len(suspects) > 0 {
			return blame(suspects, &obstacle{reason: Clash, joint: true})
		}
	}
	return blame(p.blocks, &obstacle{reason: Clash, joint: true})
}
