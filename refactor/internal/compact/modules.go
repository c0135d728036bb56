package compact

import (
	"cmp"
	"iter"
	"slices"
	"sync"

	"github.com/tfshift/tfshift/refactor/addr"
)

// moduleMove is a candidate hop of a module call or instance.
type moduleMove struct {
	hop
	depth   int
	exact   int      // objects that need no other block after it
	belongs int      // objects whose place is inside the destination
	needed  bool     // it carries something that no finer block can
	key     addr.Key // of the first instance that it serves
	several bool     // it serves more than one instance
}

// place is a module call, or one instance of it.
type place struct {
	address addr.Instance
	whole   bool
}

// load is what a place holds.
type load struct {
	objects int
	key     addr.Key
	several bool // in more than one instance
	// moves are the candidates that start here, by destination.
	moves map[addr.Module]*moduleMove
}

// draftModules adds the module blocks that are worth having, outermost first.
// What must move again inside one of them is left to the next round.
func (p *planner) draftModules() bool {
	candidates := p.nominateModules()
	if len(candidates) == 0 {
		return false
	}
	loads := p.weigh(candidates)
	slices.SortStableFunc(candidates, func(a, b *moduleMove) int {
		return cmp.Or(cmp.Compare(a.depth, b.depth), cmp.Compare(b.belongs, a.belongs))
	})
	p.expect(len(candidates), true)
	chosen := make(map[place]hop, len(candidates))
	for _, c := range candidates {
		from := place{c.from, c.whole}
		if c.worthwhile(loads[from]) && !covered(c.hop, chosen) && p.claim(c.hop) {
			chosen[from] = c.hop
			p.add(c.hop)
		}
	}
	return len(chosen) > 0
}

func (c *moduleMove) worthwhile(l *load) bool {
	dragsForNothing := l.several && !c.several
	return c.needed || 2*c.belongs > l.objects && c.exact >= len(c.spell()) && !dragsForNothing
}

// covered reports whether both ends of h lie within those of a chosen hop.
func covered(h hop, chosen map[place]hop) bool {
	for at := h.from; at != (addr.Instance{}); at = enclosing(at) {
		for _, from := range []place{{at, false}, {at.Block(), true}} {
			outer, ok := chosen[from]
			if !ok {
				continue
			}
			if _, inside := outer.reverse().carry(h.to); inside {
				return true
			}
		}
	}
	return false
}

// nominateModules finds the module hops that would, alone, serve some object.
func (p *planner) nominateModules() []*moduleMove {
	var candidates []*moduleMove
	byHop := map[hop]*moduleMove{} // nil for a hop that cannot be used
	for o := range p.waiting {
		at := o.written(o.landing)
		needy := at.IsModule() || !at.Module.Known()
		for aim := range o.destinations {
			for h, key := range moduleHops(at, aim) {
				c, seen := byHop[h]
				if !seen && p.usable(h, o.world) {
					c = &moduleMove{hop: h, key: key, depth: 2 * h.from.Module.Depth()}
					if !h.whole {
						c.depth++
					}
					candidates = append(candidates, c)
				}
				if !seen {
					byHop[h] = c
				}
				if c != nil {
					c.exact++
					c.several = c.several || key != c.key
					c.needed, needy = c.needed || needy, false
				}
			}
		}
	}
	return candidates
}

// moduleHops yields the module hops that take an object from one address to
// another, from the least sweeping to the most, each with the key it moves.
func moduleHops(at, aim addr.Instance) iter.Seq2[hop, addr.Key] {
	return func(yield func(hop, addr.Key) bool) {
		if at.Resource != aim.Resource || at.Key != aim.Key && !movesImplicitly(at, aim) {
			return
		}
		for from, to := at.Module, aim.Module; from != to && !from.IsRoot() && !to.IsRoot(); from, to = from.Parent(), to.Parent() {
			instance := hop{from: addr.Instance{Module: from}, to: addr.Instance{Module: to}}
			key, hops := from.Last().Key, []hop{instance}
			if key == to.Last().Key {
				hops = append(hops, wholeHop(instance.from, instance.to))
				if key == addr.NoKey { // the instance alone takes two blocks
					slices.Reverse(hops)
				}
			}
			for _, h := range hops {
				if !yield(h, key) {
					return
				}
			}
			if from.Last() != to.Last() {
				return
			}
		}
	}
}

// movesImplicitly reports whether the engine would change the resource's key by
// itself, which it does only where no call on the path is renamed.
func movesImplicitly(at, aim addr.Instance) bool {
	zero := addr.IntKey(0)
	return (at.Key == addr.NoKey && aim.Key == zero || at.Key == zero && aim.Key == addr.NoKey) &&
		at.Module.Static() == aim.Module.Static()
}

// weigh counts what each candidate's source holds, and how much of that belongs
// in its destination.
func (p *planner) weigh(candidates []*moduleMove) map[place]*load {
	loads := make(map[place]*load, len(candidates))
	for _, c := range candidates {
		from := place{c.from, c.whole}
		if loads[from] == nil {
			loads[from] = &load{moves: map[addr.Module]*moduleMove{}}
		}
		loads[from].key, loads[from].moves[c.to.Module] = c.key, c
	}
	for b, size := range p.batches() {
		homes := sync.OnceValue(b.goal.homes)
		for module := b.module; !module.IsRoot(); module = module.Parent() {
			at, key := addr.Instance{Module: module}, module.Last().Key
			for _, from := range []place{{at, false}, {at.Block(), true}} {
				if l := loads[from]; l != nil {
					l.objects += size
					l.several = l.several || key != l.key
					l.endorse(size, homes(), from.whole, key)
				}
			}
		}
	}
	return loads
}

// batch is the objects that are now in one module, and share a goal. That is nil for the unpaired.
type batch struct {
	module addr.Module
	goal   *goal
}

// batches counts the managed objects outside the root module.
func (p *planner) batches() map[batch]int {
	sizes := map[batch]int{}
	for o := range p.objects {
		b := batch{module: o.written(o.landing).Module}
		if o.origin.Resource.Mode != addr.Managed || b.module.IsRoot() {
			continue
		}
		if o.paired {
			b.goal = o.ownGoal()
		}
		sizes[b]++
	}
	return sizes
}

// endorse counts some objects for each candidate that takes them into one of their
// homes. The move of a whole call keeps the key of their instance.
func (l *load) endorse(objects int, homes []addr.Module, whole bool, key addr.Key) {
	for _, home := range homes {
		if whole && home.Last().Key != key {
			continue
		}
		if whole && key != addr.NoKey {
			home = home.WithKey(addr.NoKey)
		}
		if c := l.moves[home]; c != nil {
			c.belongs += objects
		}
	}
}
