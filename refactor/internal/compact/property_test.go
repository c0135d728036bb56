package compact

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/internal/moves/movestest"
)

var changes = flag.Int("changes", 1500, "random changes to compact")

// checkPromise holds a result to what the package comment guarantees.
func checkPromise(t *testing.T, scenarios []Scenario, blocks []Block, refusals []Refusal) {
	t.Helper()
	for i, s := range scenarios {
		statements := slices.Clone(s.Existing)
		for _, block := range blocks {
			statements = append(statements, block.statement())
		}
		without, with := moves.NewSet(s.Existing), moves.NewSet(statements)
		if problems := with.Validate(s.New); len(problems) > len(without.Validate(s.New)) {
			t.Errorf("scenario %d gains problems: %v", i, problems)
		}
		before, after := without.Apply(s.State, s.New, s.Target), with.Apply(s.State, s.New, s.Target)
		declared := movestest.Resources(s.New)
		for j, origin := range s.State {
			at := after[j].At
			k := slices.IndexFunc(s.Pairs, func(p Pair) bool { return p.From == origin })
			refused := slices.ContainsFunc(refusals, func(r Refusal) bool { return r.Scenario == i && r.Pair.From == origin })
			switch {
			case k >= 0 && !refused && at != s.Pairs[k].To:
				t.Errorf("scenario %d: %s lands at %s, and is not refused", i, origin, at)
			case refused && (at == s.Pairs[k].To || before[j].At == s.Pairs[k].To):
				t.Errorf("scenario %d: %s is refused needlessly", i, origin)
			case (k < 0 || refused) && at != before[j].At && slices.Contains(declared, at):
				t.Errorf("scenario %d: %s is carried onto %s", i, origin, at)
			}
		}
	}
}

// randomScenario pairs the objects of a random state with those of config,
// mostly with namesakes so that coarse blocks get their chance.
func randomScenario(r *rand.Rand, old, config *movestest.Module) Scenario {
	s := Scenario{Old: old.Layout(), New: config.Layout(), Existing: config.Statements(), Target: engine.Target{Kind: engine.Kind(r.IntN(3))}}
	s.State = movestest.Resources(s.Old)
	free := movestest.Resources(s.New)
	for _, from := range s.State {
		if len(free) == 0 || r.IntN(8) == 0 {
			continue
		}
		i := slices.IndexFunc(free, func(to addr.Instance) bool { return to.Resource == from.Resource && to.Key == from.Key })
		if i < 0 || r.IntN(8) == 0 {
			i = r.IntN(len(free))
		}
		s.Pairs = append(s.Pairs, Pair{from, free[i]})
		free = slices.Delete(free, i, i+1)
	}
	return s
}

func randomChange(r *rand.Rand) []Scenario {
	old, config := movestest.RandomModule(r, 2), movestest.RandomModule(r, 2)
	config.Walk(addr.Root, func(_ addr.Module, m *movestest.Module) {
		isModule := r.IntN(3) == 0
		m.Moved = []moves.Statement{{From: movestest.RandomAddress(r, isModule), To: movestest.RandomAddress(r, isModule)}}
		if r.IntN(2) == 0 || len(moves.NewSet(config.Statements()).Validate(config.Layout())) > 0 {
			m.Moved = nil
		}
	})
	scenarios := []Scenario{randomScenario(r, old, config)}
	if r.IntN(3) == 0 {
		scenarios = append(scenarios, randomScenario(r, movestest.Pick(r, []*movestest.Module{old, movestest.RandomModule(r, 1)}), config))
	}
	return scenarios
}

func TestBlocksKeepThePromise(t *testing.T) {
	var pairs, written, refused, needless int
	for seed := range *changes {
		scenarios := randomChange(rand.New(rand.NewPCG(uint64(seed), 0)))
		blocks, refusals := Blocks(scenarios)
		checkPromise(t, scenarios, blocks, refusals)
		for _, refusal := range refusals {
			if s := scenarios[0]; len(scenarios) == 1 && oneMoreBlockServes(s, blocks, refusal.Pair) {
				needless++
			}
		}
		if t.Failed() {
			s := scenarios[0]
			var existing []string
			for _, m := range s.Existing {
				existing = append(existing, fmt.Sprint(m.Scope, ": ", arrows([]Block{{m.From, m.To}})))
			}
			t.Fatalf("seed %d\nstate %s\npairs %s\nexisting %s\nblocks %s", seed, s.State, arrows(s.Pairs), existing, arrows(blocks))
		}
		for _, s := range scenarios {
			pairs += len(s.Pairs)
		}
		written, refused = written+len(blocks), refused+len(refusals)
	}
	t.Logf("%d pairs, %d blocks, %d refusals, %d of them needless", pairs, written, refused, needless)
	// The search is greedy, so a tangle of blocks and implicit moves can defeat it.
	if needless*1000 > refused {
		t.Error("more than one refusal in a thousand is needless")
	}
}

// oneMoreBlockServes reports whether writing a pair out as it stands is valid,
// takes its object there and changes nothing else.
func oneMoreBlockServes(s Scenario, blocks []Block, pair Pair) bool {
	statements := slices.Clone(s.Existing)
	for _, block := range blocks {
		statements = append(statements, block.statement())
	}
	set := moves.NewSet(append(statements, Block(pair).statement()))
	before, after := moves.NewSet(statements).Apply(s.State, s.New, s.Target), set.Apply(s.State, s.New, s.Target)
	before[slices.Index(s.State, pair.From)] = moves.Landing{At: pair.To}
	return len(set.Validate(s.New)) == 0 &&
		slices.EqualFunc(before, after, func(a, b moves.Landing) bool { return a.At == b.At && a.Uncertain == b.Uncertain })
}
