package planmatch

import (
	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/compact"
	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/match"
	"github.com/tfshift/tfshift/refactor/internal/relocate"
)

// candidate is a pair of the trees, between two objects of the plan.
type candidate struct {
	relocate.Pair
	old, new *evidence.Change
}

// adopt takes over the pairs of the two trees that the plan bears out, and
// returns those between a delete and a create whose values differ in it.
func (m *matching) adopt(static *relocate.Pairing) (edited []candidate) {
	if static == nil {
		return nil
	}
	for _, doubt := range static.Doubts {
		if doubt.Reason == match.Vetoed {
			m.vetoed[compact.Pair{From: doubt.Old, To: doubt.Candidates[0]}] = true
		}
	}
	for _, c := range m.candidates(static.Pairs) {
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

// candidates applies the trees' pairs to the plan's objects. A pair of families
// stands for each of their instances, and one of opaque modules for their contents.
func (m *matching) candidates(pairs []relocate.Pair) (found []candidate) {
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
			found = append(found, candidate{pair, old, current})
		}
	}
	return found
}

func specialise(general map[addr.Instance][]relocate.Pair, address addr.Instance) (relocate.Pair, bool) {
	for outer := address; ; {
		for _, pair := range general[outer.Static()] {
			to, fits := carryKeys(pair.From, pair.To, outer)
			if inner, _ := address.Within(outer.Module); fits && outer.IsModule() {
				to = inner.In(to.Module)
			}
			if pair.From, pair.To = address, to; fits {
				return pair, true
			}
		}
		module := outer.Module
		if outer.IsModule() {
			module = module.Parent()
		}
		if module.IsRoot() {
			return relocate.Pair{}, false
		}
		outer = addr.Instance{Module: module}
	}
}

// carryKeys fills the unknown keys of to with those that address has at the unknown keys of from.
func carryKeys(from, to, address addr.Instance) (addr.Instance, bool) {
	steps := func(i addr.Instance) []addr.Step { return append(i.Module.Steps(), addr.Step{Key: i.Key}) }
	var keys []addr.Key
	actual := steps(address)
	for i, step := range steps(from) {
		if step.Key == addr.AnyKey {
			keys = append(keys, actual[i].Key)
		} else if step.Key != actual[i].Key {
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
