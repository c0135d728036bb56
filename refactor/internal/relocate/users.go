package relocate

import (
	"cmp"
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/compact"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
)

// usersByFolder lists, for each local module, the scenarios that reach it.
func usersByFolder(callers []*scenario.Scenario) map[string][]*scenario.Scenario {
	users := map[string][]*scenario.Scenario{}
	for _, s := range callers {
		listed := map[string]bool{}
		for _, source := range s.After.Sources {
			if dir := source.Config.Dir; !source.Remote && s.New.Module != "" && !listed[dir] {
				users[dir], listed[dir] = append(users[dir], s), true
			}
		}
	}
	return users
}

// bySize orders a module before any that calls it.
func bySize(a, b *scenario.Scenario) int {
	return cmp.Compare(len(a.After.Sources), len(b.After.Sources))
}

// trying returns a user's moved blocks along with some more in one folder. Those have no range.
func (p *planner) trying(user *scenario.Scenario, dir string, blocks []compact.Block) *moves.Set {
	statements := p.statements(user, user.After)
	for _, source := range user.After.Sources {
		if source.Remote || source.Config.Dir != dir {
			continue
		}
		for _, b := range blocks {
			statements = append(statements, moves.Statement{Scope: source.Path, From: b.From, To: b.To})
		}
	}
	return moves.NewSet(statements)
}

// among returns the blocks that some statements stand for.
func among(blocks []compact.Block, statements []moves.Statement) []compact.Block {
	named := make(map[compact.Block]bool, len(statements))
	for _, statement := range statements {
		if statement.Range.Filename == "" {
			named[compact.Block{From: statement.From, To: statement.To}] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(blocks), func(b compact.Block) bool { return !named[b] })
}

// rejected returns those of a folder's new blocks that some user's engine would not plan with.
func (p *planner) rejected(dir string, blocks []compact.Block, users []*scenario.Scenario) []compact.Block {
	if len(blocks) == 0 {
		return nil
	}
	var faulty []moves.Statement
	for _, user := range users {
		if !user.After.Root.Target.Supports(engine.Moved) {
			return blocks
		}
		for _, problem := range p.trying(user, dir, blocks).Validate(p.Pairings[user].New) {
			if problem.Certain {
				faulty = append(faulty, problem.Statements...)
			}
		}
	}
	return among(blocks, faulty)
}

// misleading returns those that would put some user's object at a declared address where it does not belong.
func (p *planner) misleading(dir string, blocks []compact.Block, users []*scenario.Scenario) []compact.Block {
	if len(blocks) == 0 {
		return nil
	}
	var faulty []moves.Statement
	for _, user := range users {
		pairing := p.Pairings[user]
		wants := make(map[addr.Instance]addr.Instance, len(pairing.Pairs))
		for _, pair := range pairing.Pairs {
			wants[pair.From] = pair.To
		}
		declared := moves.NewIndex(pairing.New)
		for i, landing := range p.trying(user, dir, blocks).Apply(pairing.State, pairing.New, user.After.Root.Target) {
			if landing.At != wants[pairing.State[i]] && declared.Declares(landing.At, false) != moves.Absent {
				faulty = append(faulty, landing.Via...)
			}
		}
	}
	return among(blocks, faulty)
}

// servedBy reports whether a pair may be one that any of the blocks was made for.
func servedBy(blocks []compact.Block, pair compact.Pair) bool {
	return pair.From != pair.To && slices.ContainsFunc(blocks, func(b compact.Block) bool { return covers(b.From, pair.From) || covers(b.To, pair.To) })
}

// covers reports whether an end of a block names an address, or something around it.
func covers(end, address addr.Instance) bool {
	if !end.IsModule() {
		return end.Static() == address.Static()
	}
	_, inside := address.Module.Static().Within(end.Module.Static())
	return inside
}
