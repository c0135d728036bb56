package compact

import (
	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/moves"
)

// obstacle is why a block cannot be used.
type obstacle struct {
	reason Reason
	world  *world // where it arises, or nil if everywhere
	with   []moves.Statement
	// joint is set if the block was ruled out along with others, not all of which
	// need have been at fault.
	joint bool
}

// obstacle returns what rules out a hop without simulating it, or nil. It looks
// in home first.
func (p *planner) obstacle(h hop, home *world) *obstacle {
	if !h.from.Known() || !h.to.Known() {
		return &obstacle{reason: KeyUnknown}
	}
	if !p.accepted(h) {
		return &obstacle{reason: EngineTooOld}
	}
	for _, block := range h.spell() {
		if found := home.obstacle(block); found != nil {
			return found
		}
		for _, w := range p.worlds {
			if w == home {
				continue
			}
			if found := w.obstacle(block); found != nil {
				return found
			}
		}
		if found := p.ruledOut[block.grain()][block]; found != nil {
			return found
		}
	}
	return nil
}

func (w *world) obstacle(block Block) *obstacle {
	whole := block.statement().Whole()
	if w.declared.Declares(block.From, whole) != moves.Absent {
		return &obstacle{reason: SourceDeclared, world: w}
	}
	for _, source := range w.existing.Sources(block.To) {
		if source.Statement.Whole() == whole {
			return &obstacle{reason: Clash, world: w, with: []moves.Statement{*source.Statement}}
		}
	}
	return nil
}

// accepted reports whether the engines of all scenarios can make the hop.
func (p *planner) accepted(h hop) bool {
	from, to := h.from.Resource.Type, h.to.Resource.Type
	switch {
	case !p.supports[engine.Moved],
		from != to && !p.supports[engine.MovedAcrossTypes],
		from == "null_resource" && to == "terraform_data" && !p.supports[engine.NullToTerraformData]:
		return false
	case p.supports[engine.MovedIntoPackage]:
		return true
	}
	for _, w := range p.worlds {
		if w.inPackage(h.from) || w.inPackage(h.to) {
			return false
		}
	}
	return true
}

func (w *world) inPackage(address addr.Instance) bool {
	for at := enclosing(address); at != (addr.Instance{}); at = enclosing(at) {
		if w.New.Blocks[at.Block()].Remote {
			return true
		}
	}
	return false
}

// usable reports whether a hop may be added to the draft.
func (p *planner) usable(h hop, home *world) bool {
	return h.from != h.to && p.drafted[h.first()] == 0 && p.obstacle(h, home) == nil
}

// direct returns the finest hop that would take an object where it belongs.
func (o *object) direct() hop {
	from, to := o.written(o.baseline), o.want
	// A family has no finer form than its block, nor its members than it.
	for at, there := from, to; !from.Known() && at != (addr.Instance{}) && there != (addr.Instance{}); at, there = enclosing(at), enclosing(there) {
		h := wholeHop(at, there)
		if carried, _ := h.carry(from); carried == to && h.from.Known() && o.keysCarryOver() {
			return h
		}
	}
	return hop{from: from, to: to}
}

// explain says why an object was left misplaced.
func (p *planner) explain(o *object) obstacle {
	found := p.obstacle(o.direct(), o.world)
	switch {
	case found == nil:
		return obstacle{reason: Clash, with: o.baseline.Via}
	case found.world != nil && found.world != o.world && found.reason != Clash:
		return obstacle{reason: Conflict}
	case found.reason == SourceDeclared && len(o.baseline.Via) > 0:
		return obstacle{reason: Clash, with: o.baseline.Via}
	case o.baseline.BlockedBy != nil:
		return obstacle{reason: DestinationOccupied, with: []moves.Statement{*o.baseline.BlockedBy}}
	}
	return *found
}
