package term

import (
	"slices"
)

// Walk calls visit once for each distinct term within t that has one of the
// facts, parents first. It does not enter a term for which visit returns false.
func Walk(t *Term, facts Fact, visit func(*Term) bool) {
	if !t.Has(facts) {
		return
	}
	seen := map[*Term]struct{}{}
	var walk func(*Term)
	walk = func(t *Term) {
		if _, done := seen[t]; done || !t.Has(facts) {
			return
		}
		seen[t] = struct{}{}
		if visit(t) {
			for _, arg := range t.args {
				walk(arg)
			}
		}
	}
	walk(t)
}

// Contains reports whether any term within t that has one of the facts is wanted.
func Contains(t *Term, facts Fact, wanted func(*Term) bool) bool {
	found := false
	Walk(t, facts, func(t *Term) bool {
		found = found || wanted(t)
		return !found
	})
	return found
}

// HoldsMark reports whether the value, or a member at any depth, is marked for all inputs.
func (t *Term) HoldsMark() bool { return t.holds(OpSensitive, Sensitive) }

// HoldsFailure reports whether the value, or a member at any depth, is in error for all inputs.
func (t *Term) HoldsFailure() bool { return t.holds(OpFailure, Failed) }

func (t *Term) holds(op Op, fact Fact) bool {
	if t.op == op {
		return true
	}
	members := t.Members()
	return t.Has(fact) && members != nil && slices.ContainsFunc(members.args, func(member *Term) bool { return member.holds(op, fact) })
}
