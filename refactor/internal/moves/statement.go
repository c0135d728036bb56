// Package moves holds the engines' rules for moved blocks: which sets of them
// a plan rejects, and where they take each object in a state.
//
// Its answers are the engine's, implicit moves, ordering and occupied
// destinations included. Where one depends on keys or module contents that are
// not known, it is marked uncertain instead of guessed. Whether a provider can
// convert one resource type to another is not judged here.
package moves

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/addr"
)

// Statement is one moved block.
type Statement struct {
	// Scope is the path of calls, without keys, to the module that holds the
	// block. The block applies in every instance of that module.
	Scope addr.Module
	// From and To are relative to Scope.
	From, To addr.Instance
	Range    hcl.Range
}

// Whole reports whether the statement moves every instance of a resource or
// call. If either end has a key, both are instances, the bare one included.
func (s Statement) Whole() bool {
	return s.From.LastKey() == addr.NoKey && s.To.LastKey() == addr.NoKey
}

// identity is a statement without its position.
type identity struct {
	scope    addr.Module
	from, to addr.Instance
}

func (s Statement) identity() identity { return identity{s.Scope, s.From, s.To} }

// rekeys reports whether the statement changes only keys on a module path.
func (s Statement) rekeys() bool {
	return s.From.IsModule() && !s.Whole() && s.From.Static() == s.To.Static()
}

// rule is a statement prepared for matching.
type rule struct {
	*Statement
	// alone holds just the statement. The landings that nothing else moved share it.
	alone []Statement
	// from and to start at the root module, with [addr.AnyKey] on each call of
	// the scope. Their first depth steps are those of the scope.
	from, to path
	depth    int
	implicit bool
}

func newRule(alone []Statement) rule {
	s, scope := &alone[0], addr.Root
	steps := s.Scope.Steps()
	for _, call := range steps {
		scope = scope.Child(call.Name, addr.AnyKey)
	}
	return rule{
		Statement: s,
		alone:     alone,
		from:      pathOf(s.From.In(scope), s.Whole()),
		to:        pathOf(s.To.In(scope), s.Whole()),
		depth:     2 * len(steps),
	}
}

// Set is the moved blocks of a whole configuration. It is safe for concurrent use.
type Set struct {
	mismatched   []Statement
	movesModules bool
	schedule
}

// NewSet indexes and orders statements. Identical ones count once.
func NewSet(statements []Statement) *Set {
	set := &Set{}
	statements = slices.Clone(statements)
	prepared, rules := make([]rule, len(statements)), make([]*rule, 0, len(statements))
	mismatched := map[identity]bool{}
	for i, s := range statements {
		switch {
		case s.From.IsModule() == s.To.IsModule():
			prepared[i] = newRule(statements[i : i+1 : i+1])
			rules = append(rules, &prepared[i])
			set.movesModules = set.movesModules || s.From.IsModule()
		case !mismatched[s.identity()]:
			set.mismatched, mismatched[s.identity()] = append(set.mismatched, s), true
		}
	}
	set.schedule = newSchedule(rules)
	return set
}

// Source is an address from which a statement leads to another one.
type Source struct {
	Statement *Statement    // the same pointer each time
	From      addr.Instance // absolute
}

// Sources returns the statements whose destination is address or the block that
// it is an instance of, each with the address that it would take there.
func (s *Set) Sources(address addr.Instance) []Source {
	if len(s.rules) == 0 || address.IsModule() && !s.movesModules {
		return nil
	}
	var sources []Source
	target := appendPath(make(path, 0, usualSteps), address, false)
	s.ends.along(target, func(n *node[ends], depth int) {
		if depth < len(target)-1 {
			return
		}
		for _, i := range n.value.to {
			r := s.rules[i]
			scope := address.Module
			for range scope.Depth() - r.depth/2 {
				scope = scope.Parent()
			}
			from := r.From.In(scope)
			if r.Whole() {
				from = from.WithKey(address.LastKey())
			}
			sources = append(sources, Source{r.Statement, from})
		}
	})
	return sources
}
