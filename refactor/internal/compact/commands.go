package compact

import (
	"maps"
	"slices"
	"strconv"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/moves"
)

// Script returns the arguments of `state mv` commands that make the refused moves of a
// scenario, to be run before a plan with the new blocks.
// They also make any move whose block
// they would get in the way of: the engine skips the move of a whole resource
// or module once anything is at its destination.
func Script(s Scenario, blocks []Block, refused []Pair) []Pair {
	statements := slices.Clone(s.Existing)
	for _, block := range blocks {
		statements = append(statements, block.statement())
	}
	set, pairs := moves.NewSet(statements), slices.Clone(refused)
	byHand := make(map[addr.Instance]bool, len(pairs))
	for _, pair := range pairs {
		byHand[pair.From] = true
	}
	positions := make(map[addr.Instance]int, len(s.State))
	for i, address := range s.State {
		positions[address] = i
	}
	for {
		steps, known := commands(pairs, s.State), len(pairs)
		landings := set.Apply(after(steps, s.State, maps.Clone(positions)), s.New, s.Target)
		for _, pair := range s.Pairs {
			if !byHand[pair.From] && pair.From.Resource.Mode == addr.Managed && landings[positions[pair.From]].At != pair.To {
				pairs, byHand[pair.From] = append(pairs, pair), true
			}
		}
		if len(pairs) == known {
			return steps
		}
	}
}

// after returns each entry of a state where some commands leave it. It uses positions up.
func after(steps []Pair, state []addr.Instance, positions map[addr.Instance]int) []addr.Instance {
	state = slices.Clone(state)
	for _, step := range steps {
		if _, single := positions[step.From]; !single {
			step = Pair{step.From.WithKey(addr.AnyKey), step.To.WithKey(addr.AnyKey)}
		}
		i := positions[step.From]
		delete(positions, step.From)
		state[i], positions[step.To] = step.To, i
	}
	return state
}

// commands returns those that take each object of state where its pair says, in an order that works.
//
// An object in a swap waits under a temporary name. An unpaired object that is
// in the way is left under one, where the next plan destroys it. A family moves
// as a whole block. What the command cannot do is left out, along with all that
// waits for it: a change of resource type, and any other use of an unknown key.
func commands(pairs []Pair, state []addr.Instance) []Pair {
	s := sequence{
		wants:    make(map[addr.Instance]addr.Instance, len(pairs)),
		occupied: make(map[addr.Instance]bool, len(state)),
		names:    map[addr.Instance]bool{},
		stuck:    map[addr.Instance]bool{},
		suffixes: map[addr.Instance]int{},
	}
	for _, address := range state {
		s.occupied[address], s.names[address.Block()] = true, true
	}
	for _, pair := range pairs {
		s.wants[pair.From] = pair.To
		s.occupied[pair.From], s.names[pair.From.Block()], s.names[pair.To.Block()] = true, true, true
		s.stuck[pair.From] = !movable(pair)
	}
	pairs = slices.SortedFunc(slices.Values(pairs), func(a, b Pair) int { return a.From.Compare(b.From) })
	s.vacateKeyless(pairs)
	for _, pair := range pairs {
		s.settle(pair.From)
	}
	return s.steps
}

func movable(pair Pair) bool {
	from, to := pair.From, pair.To
	if from.LastKey() == addr.AnyKey && to.LastKey() == addr.AnyKey {
		from, to = from.Block(), to.Block()
	}
	return from != to && from.Known() && to.Known() &&
		from.Resource.Type == to.Resource.Type && from.Resource.Mode == to.Resource.Mode
}

// sequence is a state while commands are run on it.
type sequence struct {
	wants    map[addr.Instance]addr.Instance // by old address, of the objects yet to move
	occupied map[addr.Instance]bool
	stuck    map[addr.Instance]bool // holds an object that will not move, or not again
	names    map[addr.Instance]bool // the blocks that a temporary name must avoid
	suffixes map[addr.Instance]int
	steps    []Pair
}

// vacateKeyless sets aside each keyless object whose resource others move into,
// and updates its pair. Once that has other instances, the keyless address would
// mean all of them.
func (s *sequence) vacateKeyless(pairs []Pair) {
	entered := map[addr.Instance]bool{}
	for _, pair := range pairs {
		if block := pair.To.Block(); !block.IsModule() && block != pair.To && block != pair.From {
			entered[block] = true
		}
	}
	for i, pair := range pairs {
		if entered[pair.From] && !s.stuck[pair.From] {
			aside := s.setAside(pair.From)
			pairs[i].From, s.wants[aside], s.stuck[aside] = aside, pair.To, false
		}
	}
}

// settle moves the object at start, after all those that are in its way.
func (s *sequence) settle(start addr.Instance) {
	if _, pending := s.wants[start]; !pending || s.stuck[start] {
		return
	}
	chain := []Pair{{start, s.wants[start]}}
	for next := s.wants[start]; s.occupied[next]; next = chain[len(chain)-1].To {
		want, pending := s.wants[next]
		switch {
		case next == start:
			chain[0].From = s.setAside(start)
		case s.stuck[next]:
			for _, link := range chain {
				s.stuck[link.From] = true
			}
			return
		case !pending:
			s.setAside(next)
		default:
			chain = append(chain, Pair{next, want})
			s.stuck[next] = true // until it has moved, so that no walk meets it twice
		}
	}
	for _, link := range slices.Backward(chain) {
		s.move(link.From, link.To)
	}
}

func (s *sequence) move(from, to addr.Instance) {
	delete(s.wants, from)
	s.occupied[from], s.occupied[to], s.stuck[to] = false, true, true
	if from.LastKey() == addr.AnyKey {
		from, to = from.Block(), to.Block()
	}
	s.steps = append(s.steps, Pair{from, to})
}

// setAside moves an object to an unused name, and returns its address there.
func (s *sequence) setAside(address addr.Instance) addr.Instance {
	block := address.Block()
	for {
		s.suffixes[block]++
		suffix, aside := "_tmp"+strconv.Itoa(s.suffixes[block]), address
		if address.IsModule() {
			aside.Module = address.Module.Parent().Child(address.Module.Last().Name+suffix, address.LastKey())
		} else {
			aside.Resource.Name += suffix
		}
		if !s.names[aside.Block()] {
			s.move(address, aside)
			return aside
		}
	}
}
