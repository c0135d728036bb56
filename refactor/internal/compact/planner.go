package compact

import (
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/engine"
)

// grain is how much one block moves, from most to least.
type grain uint8

const (
	moduleGrain grain = iota
	resourceGrain
	instanceGrain
	grains
)

func (b Block) grain() grain {
	switch {
	case b.From.IsModule():
		return moduleGrain
	case b.statement().Whole():
		return resourceGrain
	}
	return instanceGrain
}

// planner holds a draft of blocks, and what earlier drafts have ruled out.
type planner struct {
	worlds   []*world
	supports map[engine.Feature]bool // in every scenario
	ruledOut [grains]map[Block]*obstacle
	blocks   []Block
	drafted  map[Block]int // the position in blocks, from 1
	// sources and destinations hold the ends of the drafted coarse hops.
	sources, destinations map[place]bool
	routeBuffer           []hop
}

// fault is a drafted block that must go.
type fault struct {
	block Block
	why   *obstacle
}

func newPlanner(scenarios []Scenario) *planner {
	p := &planner{supports: map[engine.Feature]bool{}}
	for i := range scenarios {
		p.worlds = append(p.worlds, newWorld(i, &scenarios[i]))
	}
	for _, feature := range []engine.Feature{engine.Moved, engine.MovedIntoPackage, engine.MovedAcrossTypes, engine.NullToTerraformData} {
		p.supports[feature] = !slices.ContainsFunc(scenarios, func(s Scenario) bool { return !s.Target.Supports(feature) })
	}
	for g := range grains {
		p.ruledOut[g] = map[Block]*obstacle{}
	}
	return p
}

func (p *planner) objects(yield func(*object) bool) {
	for _, w := range p.worlds {
		for i := range w.objects {
			if !yield(&w.objects[i]) {
				return
			}
		}
	}
}

func (p *planner) misplaced(yield func(*object) bool) {
	for o := range p.objects {
		if o.paired && !o.arrived() && !yield(o) {
			return
		}
	}
}

// waiting yields the misplaced objects that a further block might serve.
func (p *planner) waiting(yield func(*object) bool) {
	for o := range p.misplaced {
		if o.served == nil && o.keysCarryOver() && !yield(o) {
			return
		}
	}
}

// settle drafts until a draft has no fault.
func (p *planner) settle() {
	for faults := p.draft(); len(faults) > 0; faults = p.draft() {
		p.ruleOut(faults)
	}
}

// retryBudget bounds the objects that second chances may simulate in all, which
// keeps the work linear however many pairs are refused.
const retryBudget = 20_000

// reconsider gives a second chance, one at a time, to each object whose block
// was ruled out jointly with others, such as all those of a cycle.
func (p *planner) reconsider() {
	misplaced := slices.Collect(p.misplaced)
	size, fewest := 0, len(misplaced)
	for _, w := range p.worlds {
		size += len(w.objects)
	}
	budget := retryBudget
	for _, o := range misplaced {
		h := o.direct()
		if found := p.obstacle(h, o.world); budget < size || o.arrived() || found == nil || !found.joint {
			continue
		}
		budget -= size
		kept := p.ruledOut
		for g := range grains {
			p.ruledOut[g] = maps.Clone(kept[g])
		}
		for _, route := range append(p.routes(o), h) {
			for _, block := range route.spell() {
				delete(p.ruledOut[block.grain()], block)
			}
		}
		p.settle()
		if left := len(slices.Collect(p.misplaced)); left < fewest {
			fewest = left
		} else {
			p.ruledOut = kept
			p.settle()
		}
	}
}

// draft adds blocks until none is left to add, or some turn out to be at fault.
// Each round starts from where the last one left the objects, so a block that
// costs an object its implicit move is followed by one that makes up for it.
func (p *planner) draft() []fault {
	p.blocks, p.drafted = nil, map[Block]int{}
	p.sources, p.destinations = map[place]bool{}, map[place]bool{}
	for o := range p.objects {
		o.landing, o.served = o.baseline, nil
	}
	for p.draftModules() || p.draftResources() || p.draftInstances() {
		if faults := p.simulate(); len(faults) > 0 {
			return faults
		}
	}
	return p.judge()
}

// expect makes room for about n blocks in a draft that has none, and for the
// claims of coarse ones. Growing step by step would cost more than all the lookups.
func (p *planner) expect(n int, coarse bool) {
	if len(p.blocks) > 0 {
		return
	}
	p.blocks, p.drafted = make([]Block, 0, n), make(map[Block]int, n)
	if coarse {
		p.sources, p.destinations = make(map[place]bool, n), make(map[place]bool, n)
	}
}

// claim reserves the ends of a coarse hop, unless another has one of them. The
// loser's objects then fall to finer blocks, which do not collide with it.
func (p *planner) claim(h hop) bool {
	from, to := place{h.from, h.whole}, place{h.to, h.whole}
	if p.sources[from] || p.destinations[to] {
		return false
	}
	p.sources[from], p.destinations[to] = true, true
	return true
}

func (p *planner) add(h hop) []Block {
	blocks := h.spell()
	for _, block := range blocks {
		if p.drafted[block] == 0 {
			p.blocks = append(p.blocks, block)
			p.drafted[block] = len(p.blocks)
		}
	}
	return blocks
}

// ruleOut bars the coarsest of the faulty blocks from later drafts. What finer
// blocks did wrong may have been due to those, so they get another chance.
func (p *planner) ruleOut(faults []fault) {
	coarsest := instanceGrain
	for _, f := range faults {
		coarsest = min(coarsest, f.block.grain())
	}
	for _, f := range faults {
		if f.block.grain() == coarsest && p.ruledOut[coarsest][f.block] == nil {
			p.ruledOut[coarsest][f.block] = f.why
		}
	}
	for finer := coarsest + 1; finer < grains; finer++ {
		clear(p.ruledOut[finer])
	}
}
