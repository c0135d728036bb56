package relocate

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/match"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// strays holds the arguments of a module's objects that have no pair in a caller,
// by their static address within the module.
type strays map[addr.Instance][]*term.Term

func (s strays) add(g *graph.Graph, dir string, paired map[addr.Instance]bool) {
	for _, instance := range g.Instances {
		if paired[instance.Addr] {
			continue
		}
		if within, ours := relativeTo(g, dir, instance.Addr); ours {
			s[within.Static()] = append(s[within.Static()], instance.Args)
		}
	}
}

// withSameOwners drops the pairs whose labels name one owner and then another, as do the
// values that the callers pass. The module on its own sees only the same variable twice.
func (p *planner) withSameOwners(pairs []Pair, module *scenario.Scenario, users []*scenario.Scenario) []Pair {
	gone, come := strays{}, strays{}
	for _, user := range users {
		pairing := p.Pairings[user]
		if len(pairing.Unpaired) == 0 {
			continue
		}
		from, to := map[addr.Instance]bool{}, map[addr.Instance]bool{}
		for _, pair := range pairing.Pairs {
			from[pair.From], to[pair.To] = true, true
		}
		gone.add(user.Before, module.Before.Root.Dir, from)
		come.add(user.After, module.After.Root.Dir, to)
	}
	changes := map[[2]addr.Instance]bool{}
	return slices.DeleteFunc(pairs, func(pair Pair) bool {
		blocks := [2]addr.Instance{pair.From.Static(), pair.To.Static()}
		if _, known := changes[blocks]; !known {
			changes[blocks] = match.ChangesOwner(blocks[0], blocks[1], gone[blocks[0]], come[blocks[1]])
		}
		return changes[blocks] && pair.Evidence != match.Directed
	})
}
