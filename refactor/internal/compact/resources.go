package compact

import (
	"cmp"
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
)

// routes lists the hops of one instance that might take an object where it
// belongs, best first. The list lasts until the next call.
func (p *planner) routes(o *object) []hop {
	if o.origin.IsModule() {
		return nil
	}
	start := o.written(o.baseline)
	carriers, _ := p.split(o.landing.Via)
	routes := p.routeBuffer[:0]
	defer func() { p.routeBuffer = routes }()
	add := func(from, to addr.Instance) {
		if h := (hop{from: from, to: to}); !slices.Contains(routes, h) {
			routes = append(routes, h)
		}
	}
	for aim := range o.destinations {
		// From inside a drafted block's source to inside its destination is a
		// cycle, so such a hop keeps to the new side, or else to the old.
		before := aim
		for _, carrier := range slices.Backward(carriers) {
			before, _ = carrier.hop().reverse().carry(before)
		}
		if before == aim {
			add(start, aim)
		}
		add(o.landing.At, aim)
		add(start, before)
		add(o.origin, before)
	}
	return routes
}

// support counts what speaks for and against moving a whole resource.
type support struct {
	hop
	objects []*object
	family  bool // one of them is a family, which no finer block can move
	several bool // they have more than one key
	key     addr.Key
}

// draftResources adds the blocks for whole resources that save blocks, or that
// cost none and drag nothing along.
func (p *planner) draftResources() bool {
	candidates := p.nominateResources()
	if len(candidates) == 0 {
		return false
	}
	paired, unpaired := map[addr.Instance]int{}, map[addr.Instance]int{}
	for o := range p.objects {
		tally := unpaired
		if o.paired {
			tally = paired
		}
		if o.paired && o.arrived() {
			continue
		}
		now, before := o.landing.At.Block(), o.origin.Block()
		tally[now]++
		if before != now {
			tally[before]++
		}
	}
	slices.SortStableFunc(candidates, func(a, b *support) int { return cmp.Compare(len(b.objects), len(a.objects)) })
	p.expect(len(candidates), true)
	size := len(p.blocks)
	for _, c := range candidates {
		alone := len(c.objects) == paired[c.from] && (unpaired[c.from] == 0 || c.key == addr.NoKey)
		saves := c.several && 2*len(c.objects) > paired[c.from]
		worthwhile := alone || saves || c.family
		if !worthwhile || !p.claim(c.hop) {
			continue
		}
		blocks := p.add(c.hop)
		for _, o := range c.objects {
			o.served = blocks
		}
	}
	return len(p.blocks) > size
}

func (p *planner) nominateResources() []*support {
	var candidates []*support
	known := map[hop]*support{} // nil for a hop that cannot be used
	for o := range p.waiting {
		for _, route := range p.routes(o) {
			key := route.from.Key
			if key != route.to.Key {
				continue
			}
			h := wholeHop(route.from, route.to)
			c, seen := known[h]
			if !seen && p.usable(h, o.world) {
				c = &support{hop: h, key: key}
				candidates = append(candidates, c)
			}
			known[h] = c
			if c != nil {
				c.objects = append(c.objects, o)
				c.family = c.family || key == addr.AnyKey
				c.several = c.several || key != c.key
				break
			}
		}
	}
	return candidates
}

// draftInstances adds a block for each instance that still needs one.
func (p *planner) draftInstances() bool {
	waiting := slices.Collect(p.waiting)
	p.expect(len(waiting), false)
	size := len(p.blocks)
	for _, o := range waiting {
		for _, route := range p.routes(o) {
			// An object of another scenario may have had the same hop added in this round.
			if p.drafted[route.first()] > size {
				o.served = route.spell()
			} else if p.usable(route, o.world) {
				o.served = p.add(route)
			}
			if o.served != nil {
				break
			}
		}
	}
	return len(p.blocks) > size
}
