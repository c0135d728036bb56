package relocate

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/match"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// arrival is a new instance as it would look had it come from another root unchanged.
type arrival struct {
	address addr.Instance
	args    term.Digest
}

// doubtEmigrants withdraws the pair of an object whose address and arguments
// newly appear in another root too. It may have left for there, and the equal
// one that stays behind would then be a stranger.
func (p *planner) doubtEmigrants(roots []*scenario.Scenario) {
	if len(roots) < 2 {
		return
	}
	arrivals := map[arrival][]string{}
	for _, s := range roots {
		claimed := map[addr.Instance]bool{}
		for _, pair := range p.Pairings[s].Pairs {
			claimed[pair.To] = true
		}
		for _, instance := range s.After.Instances {
			if key := (arrival{instance.Addr, instance.Args.Digest()}); !claimed[instance.Addr] {
				arrivals[key] = append(arrivals[key], s.New.Home)
			}
		}
	}
	for _, s := range roots {
		pairing := p.Pairings[s]
		pairing.Pairs = slices.DeleteFunc(pairing.Pairs, func(pair Pair) bool {
			if s.Before == nil || pair.From == pair.To || pair.Evidence == match.Directed || s.Before.Instance(pair.From) == nil {
				return false
			}
			homes := arrivals[arrival{pair.From, s.Before.Instance(pair.From).Args.Digest()}]
			if !slices.ContainsFunc(homes, func(home string) bool { return home != s.New.Home }) {
				return false
			}
			pairing.Unpaired = append(pairing.Unpaired, pair.From)
			pairing.Doubts = append(pairing.Doubts, Doubt{pair.From, []addr.Instance{pair.To}, match.Twins})
			return true
		})
	}
}
