package relocate

import (
	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/match"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
)

// sightings holds what became of a module's objects in its callers, both by their
// address within the module and by its static form.
type sightings map[addr.Instance][]sighting

func (s sightings) add(seen sighting) {
	static := seen.from.Static()
	s[static] = append(s[static], seen)
	if seen.from != static {
		s[seen.from] = append(s[seen.from], seen)
	}
}

// around returns some sightings that include all those that fit a pattern.
func (s sightings) around(pattern addr.Instance) []sighting {
	if pattern.Known() {
		return s[pattern]
	}
	return s[pattern.Static()]
}

// sighting is one object of one instance of a module.
type sighting struct {
	from, to addr.Instance // relative to the module
	fate     fate
}

type fate uint8

const (
	unpaired fate = iota
	inside        // it is at to
	outside       // it left the module instance
	refuted       // it is unpaired, for reasons that the module on its own cannot see
)

// observe gathers what the pairings of a module's users say of its objects.
func (p *planner) observe(module *scenario.Scenario, users []*scenario.Scenario) sightings {
	seen := sightings{}
	for _, user := range users {
		if user.Before != nil {
			seen.addPaired(module, user, p.Pairings[user])
			seen.addUnpaired(module, user, p.Pairings[user])
		}
	}
	return seen
}

func (s sightings) addPaired(module, user *scenario.Scenario, pairing *Pairing) {
	for _, pair := range pairing.Pairs {
		from, ours := relativeTo(user.Before, module.Before.Root.Dir, pair.From)
		if !ours {
			continue
		}
		if to, stays := relativeTo(user.After, module.After.Root.Dir, pair.To); stays && !changesInstance(module, user, pair) {
			s.add(sighting{from, to, inside})
		} else {
			s.add(sighting{from: from, fate: outside})
		}
	}
}

// changesInstance reports whether a pair leads from one instance of a module to another that
// is not the same one moved, since both trees have one of the two. A list that shifts does that.
func changesInstance(module, user *scenario.Scenario, pair Pair) bool {
	was, now := enclosing(user.Before, module.Before.Root.Dir, pair.From).Addr, enclosing(user.After, module.After.Root.Dir, pair.To).Addr
	return was != now && (user.After.Modules[was] != nil || user.Before.Modules[now] != nil)
}

func (s sightings) addUnpaired(module, user *scenario.Scenario, pairing *Pairing) {
	vetoed := map[addr.Instance]bool{}
	for _, doubt := range pairing.Doubts {
		vetoed[doubt.Old] = doubt.Reason == match.Vetoed
	}
	for _, address := range pairing.Unpaired {
		from, ours := relativeTo(user.Before, module.Before.Root.Dir, address)
		if !ours {
			continue
		}
		// No input can have hidden an object whose arguments are constant.
		own := module.Before.Instance(from)
		inPlainSight := own != nil && own.Args.Known() && user.After.Modules[address.Module] != nil
		if vetoed[address] || inPlainSight {
			s.add(sighting{from: from, fate: refuted})
		} else {
			s.add(sighting{from: from, fate: unpaired})
		}
	}
}

// relativeTo returns an address relative to the instance, around it, of the module in a folder.
func relativeTo(g *graph.Graph, dir string, address addr.Instance) (addr.Instance, bool) {
	if module := enclosing(g, dir, address); module != nil {
		return address.Within(module.Addr)
	}
	return address, false
}

// enclosing returns the instance, around an address, of the module in a folder, or nil.
func enclosing(g *graph.Graph, dir string, address addr.Instance) *graph.Module {
	for path := address.Module; ; path = path.Parent() {
		if module := g.Modules[path]; module != nil && !module.Source.Remote && module.Source.Config.Dir == dir {
			return module
		}
		if path.IsRoot() {
			return nil
		}
	}
}
