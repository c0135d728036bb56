package relocate

import (
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/compact"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/match"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// sightings holds what became of a module's objects in its callers, both by their
// address within the module and by its static form.
type sightings map[addr.Instance][]sighting

func (s sightings) add(seen sighting) {
	static := seen.from.Static()
	if s[static] = append(s[static], seen); seen.from != static {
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

func (p *planner) observe(module *scenario.Scenario, users []*scenario.Scenario) sightings {
	seen := sightings{}
	oldDir, newDir := module.Before.Root.Dir, module.After.Root.Dir
	for _, user := range users {
		if user.Before == nil {
			continue
		}
		for _, pair := range p.Pairings[user].Pairs {
			if from, ok := relativeTo(user.Before, oldDir, pair.From); ok {
				s := sighting{from: from, fate: outside}
				if to, ok := relativeTo(user.After, newDir, pair.To); ok {
					s.to, s.fate = to, inside
				}
				seen.add(s)
			}
		}
		vetoed := map[addr.Instance]bool{}
		for _, doubt := range p.Pairings[user].Doubts {
			vetoed[doubt.Old] = doubt.Reason == match.Vetoed
		}
		for _, address := range p.Pairings[user].Unpaired {
			if from, ok := relativeTo(user.Before, oldDir, address); ok {
				s := sighting{from: from}
				// No input can have hidden an object whose arguments are constant.
				if own := module.Before.Instance(from); vetoed[address] || own != nil && own.Args.Known() && user.After.Modules[address.Module] != nil {
					s.fate = refuted
				}
				seen.add(s)
			}
		}
	}
	return seen
}

// relativeTo returns an address relative to the instance, around it, of the module in a folder.
func relativeTo(g *graph.Graph, dir string, address addr.Instance) (addr.Instance, bool) {
	for path := address.Module; ; path = path.Parent() {
		if module := g.Modules[path]; module != nil && !module.Source.Remote && module.Source.Config.Dir == dir {
			return address.Within(path)
		}
		if path.IsRoot() {
			return address, false
		}
	}
}

// vet returns the pairs that no caller contradicts. To those it adds the moves
// on which all callers agree, between blocks whose keys no input decides
// differently: the inputs may have hidden them, as when a variable is renamed too.
func (s sightings) vet(pairing *Pairing, module *scenario.Scenario, after *graph.Graph) []Pair {
	arrivals := map[addr.Instance][]addr.Instance{}
	for _, seen := range slices.Concat(slices.Collect(maps.Values(s))...) {
		if seen.fate == inside && !slices.Contains(arrivals[seen.to], seen.from) {
			arrivals[seen.to] = append(arrivals[seen.to], seen.from)
		}
	}
	pairs := slices.DeleteFunc(slices.Clone(pairing.Pairs), func(pair Pair) bool {
		if pair.From == pair.To || pair.Evidence == match.Directed {
			return false
		}
		if others := arrivals[pair.To]; len(others) > 0 && !slices.Contains(others, pair.From) {
			return true // the callers put another object there
		}
		return slices.ContainsFunc(s.around(pair.From), func(seen sighting) bool {
			keys, applies := wildcards(pair.From, seen.from)
			if !applies || seen.fate == unpaired || seen.fate == refuted {
				confirms := func(other sighting) bool { return other.from == seen.from && other.fate == inside }
				return applies && (pair.Edited || (seen.fate == refuted || changesKeys(pair) || readsOtherInputs(module, pair)) && !slices.ContainsFunc(s[seen.from], confirms))
			}
			others, arrives := wildcards(pair.To, seen.to)
			return seen.fate == outside || !arrives || !slices.Equal(keys, others)
		})
	})
	taken := make(map[addr.Instance]bool, len(pairs))
	for _, pair := range pairing.Pairs {
		taken[pair.To] = true
	}
	for _, from := range pairing.Unpaired {
		if to, agreed := s.consensus(from, after); agreed && !taken[to] {
			pairs, taken[to] = append(pairs, Pair{Pair: compact.Pair{From: from, To: to}, Evidence: "the same in every caller"}), true
		}
	}
	return pairs
}

// changesKeys reports whether a pair goes from one for_each key to another. An
// input that serves one key before and another after makes two objects look equal.
func changesKeys(pair Pair) bool {
	names := func(address addr.Instance) (keys []addr.Key) {
		for _, step := range append(address.Module.Steps(), addr.Step{Key: address.Key}) {
			if step.Key.Kind() == addr.ForEach {
				keys = append(keys, step.Key)
			}
		}
		return keys
	}
	before, after := names(pair.From), names(pair.To)
	return len(before) > 0 && len(before) == len(after) && !slices.Equal(before, after)
}

// readsOtherInputs reports whether a pair is equal only once variables or their
// defaults are translated, which is no evidence against a caller that finds no pair.
func readsOtherInputs(module *scenario.Scenario, pair Pair) bool {
	before, after := module.Before.Instance(pair.From), module.After.Instance(pair.To)
	outline := term.NewHasher(func(*term.Term) term.Digest { return term.Digest{} })
	return before != nil && after != nil && outline.Digest(before.Args) != outline.Digest(after.Args)
}

// consensus returns the instance of a module that an object became in every
// caller, if it keeps its keys.
func (s sightings) consensus(from addr.Instance, after *graph.Graph) (to addr.Instance, agreed bool) {
	for _, seen := range s.around(from) {
		if _, applies := wildcards(from, seen.from); !applies {
			continue
		}
		candidate := addr.Instance{Module: from.Module, Resource: seen.to.Resource, Key: from.Key}
		if seen.fate != inside || seen.to.Module != seen.from.Module || seen.to.Key != seen.from.Key || agreed && candidate != to {
			return to, false
		}
		to, agreed = candidate, true
	}
	return to, agreed && after.Instance(to) != nil
}

// wildcards returns the keys that an address has where a pattern has addr.AnyKey,
// and whether it fits the pattern.
func wildcards(pattern, address addr.Instance) (keys []addr.Key, fits bool) {
	if pattern.Static() != address.Static() {
		return nil, false
	}
	want := append(pattern.Module.Steps(), addr.Step{Key: pattern.Key})
	for i, step := range append(address.Module.Steps(), addr.Step{Key: address.Key}) {
		if want[i].Key == addr.AnyKey {
			keys = append(keys, step.Key)
		} else if want[i].Key != step.Key {
			return nil, false
		}
	}
	return keys, true
}
