package planmatch

import (
	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/compact"
	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/match"
	"github.com/tfshift/tfshift/refactor/internal/relocate"
)

// staticPair is a pair of the trees, between two objects of the plan.
type staticPair struct {
	relocate.Pair
	old, new *evidence.Change
}

// adopt takes over the pairs of the two trees that the plan bears out, and
// returns those between a delete and a create whose values differ in it.
func (m *matching) adopt(static *relocate.Pairing) (edited []staticPair) {
	if static == nil {
		return nil
	}
	for _, doubt := range static.Doubts {
		if doubt.Reason == match.Vetoed {
			m.vetoed[compact.Pair{From: doubt.Old, To: doubt.Candidates[0]}] = true
		}
	}
	for _, c := range m.inPlan(static.Pairs) {
		loose := c.old.Action == evidence.Delete && c.new.Action == evidence.Create
		switch {
		case c.old != c.new && (isSettled(c.old) || isSettled(c.new)):
		case loose && (c.Edited || len(evidence.Differing(c.old.Old.Attributes, c.new.After, c.new.Unknown)) > 0):
			edited = append(edited, c)
		case m.join(c.old, c.new, c.Pair):
			m.proven[c.old] = true
		}
	}
	return edited
}

// isSettled reports whether the plan leaves no room for an object to be another one.
func isSettled(c *evidence.Change) bool {
	return c.Action == evidence.NoOp || c.Action == evidence.Forget || c.Import != nil
}

// inPlan applies the trees' pairs to the plan's objects. A pair of families
// stands for each of their instances, and one of opaque modules for their contents.
func (m *matching) inPlan(pairs []relocate.Pair) (found []staticPair) {
	exact, general := make(map[addr.Instance]relocate.Pair, len(pairs)), map[addr.Instance][]relocate.Pair{}
	for _, pair := range pairs {
		if pair.From.Known() && !pair.From.IsModule() {
			exact[pair.From] = pair
		} else {
			general[pair.From.Static()] = append(general[pair.From.Static()], pair)
		}
	}
	for _, old := range m.old {
		pair, has := exact[old.Was]
		if !has && len(general) > 0 {
			pair, has = specialise(general, old.Was)
		}
		if current := m.Plan.At(pair.To); has && current != nil && current.Declared() {
			found = append(found, staticPair{pair, old, current})
		}
	}
	return found
}

// specialise returns the pair of one instance, given that of its family or of an opaque module around it.
func specialise(general map[addr.Instance][]relocate.Pair, address addr.Instance) (relocate.Pair, bool) {
	for outer := address; outer != (addr.Instance{}); outer = (addr.Instance{Module: outer.Container()}) {
		for _, pair := range general[outer.Static()] {
			to, fits := carryKeys(pair.From, pair.To, outer)
			if !fits {
				continue
			}
			if outer.IsModule() {
				inner, _ := address.Within(outer.Module)
				to = inner.In(to.Module)
			}
			pair.From, pair.To = address, to
			return pair, true
		}
	}
	return relocate.Pair{}, false
}

// carryKeys fills the unknown keys of to with those that address has at the unknown keys of from.
func carryKeys(from, to, address addr.Instance) (addr.Instance, bool) {
	var keys []addr.Key
	actual := address.Keys()
	for i, key := range from.Keys() {
		if key == addr.AnyKey {
			keys = append(keys, actual[i])
		} else if key != actual[i] {
			return to, false
		}
	}
	next := func(key addr.Key) addr.Key {
		if key == addr.AnyKey && len(keys) > 0 {
			key, keys = keys[0], keys[1:]
		}
		return key
	}
	filled := addr.Instance{Resource: to.Resource}
	for _, step := range to.Module.Steps() {
		filled.Module = filled.Module.Child(step.Name, next(step.Key))
	}
	filled.Key = next(to.Key)
	return filled, len(keys) == 0
}
