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
		return slices.ContainsFunc(s.around(pair.From), func(seen sighting) bool { return s.contradicts(seen, pair, module) })
	})
	taken := make(map[addr.Instance]bool, len(pairs))
	for _, pair := range pairing.Pairs {
		taken[pair.To] = true
	}
	for _, from := range pairing.Unpaired {
		if to, agreed := s.consensus(from, after); agreed && !taken[to] {
			pairs, taken[to] = append(pairs, Pair{Pair: compact.Pair{From: from, To: to}, Evidence: byConsensus}), true
		}
	}
	return pairs
}

const byConsensus match.Evidence = "the same in every caller"

// contradicts reports whether what one caller shows of an object speaks against the module's own pair.
func (s sightings) contradicts(seen sighting, pair Pair, module *scenario.Scenario) bool {
	keys, applies := wildcards(pair.From, seen.from)
	switch {
	case !applies:
		return false
	case seen.fate == outside:
		return true
	case seen.fate == inside:
		others, arrives := wildcards(pair.To, seen.to)
		return !arrives || !slices.Equal(keys, others)
	case pair.Edited:
		return true
	}
	// The caller may only have changed its values. That excuses a pair that is sure in itself, or that another confirms.
	doubtful := seen.fate == refuted || changesKeys(pair) || readsOtherInputs(module, pair)
	return doubtful && !slices.ContainsFunc(s[seen.from], func(other sighting) bool { return other.from == seen.from && other.fate == inside })
}

// changesKeys reports whether a pair goes from one for_each key to another. An
// input that serves one key before and another after makes two objects look equal.
func changesKeys(pair Pair) bool {
	unnamed := func(key addr.Key) bool { return key.Kind() != addr.ForEach }
	before, after := slices.DeleteFunc(pair.From.Keys(), unnamed), slices.DeleteFunc(pair.To.Keys(), unnamed)
	return len(before) > 0 && len(before) == len(after) && !slices.Equal(before, after)
}

// readsOtherInputs reports whether a pair exists or is equal only once variables or their
// defaults are translated, which is no evidence against a caller that finds no pair.
func readsOtherInputs(module *scenario.Scenario, pair Pair) bool {
	before, after := module.Before.Instance(pair.From), module.After.Instance(pair.To)
	outline := term.NewHasher(func(*term.Term) term.Digest { return term.Digest{} })
	return before != nil && (after == nil || outline.Digest(before.Args) != outline.Digest(after.Args))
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
	want := pattern.Keys()
	for i, key := range address.Keys() {
		if want[i] == addr.AnyKey {
			keys = append(keys, key)
		} else if want[i] != key {
			return nil, false
		}
	}
	return keys, true
}
