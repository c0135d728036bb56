package relocate

import (
	"cmp"
	"context"
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/compact"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
)

// planModules finds the blocks that hold for any inputs: in each called module,
// innermost first, and then in each root for the blocks that no environment turns on.
func (p *planner) planModules(ctx context.Context, called, callers []*scenario.Scenario) error {
	called = slices.Clone(called)
	slices.SortStableFunc(called, func(a, b *scenario.Scenario) int { return cmp.Compare(len(a.After.Sources), len(b.After.Sources)) })
	users := usersByFolder(callers)
	for _, library := range called {
		if err := p.planModule(library, users[library.New.Module]); err != nil {
			return err
		}
	}
	done := map[string]bool{}
	for _, s := range callers {
		home := s.New.Home
		if s.Library || !s.Judged || home != s.New.Module || done[home] || !losesIdleBlock(s) {
			continue
		}
		done[home] = true
		generic, err := p.set.Generic(ctx, s)
		if err != nil {
			return err
		}
		if err := p.planModule(generic, users[home]); err != nil {
			return err
		}
	}
	return ctx.Err()
}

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

// losesIdleBlock reports whether a block that has no instances leaves the configuration.
func losesIdleBlock(s *scenario.Scenario) bool {
	if s.Before == nil || len(s.Before.Top.Source.Config.Variables) == 0 && s.Before.Root.Workspace == "" {
		return false
	}
	for address, block := range s.Before.Layout.Blocks {
		if len(block.Keys) == 0 && address.Container().IsRoot() && !s.After.DeclaresStatic(address) {
			return true
		}
	}
	return false
}

// planModule adds the blocks that hold in a module for any inputs, less those that would harm one of its users.
func (p *planner) planModule(module *scenario.Scenario, users []*scenario.Scenario) error {
	if !p.editable[module.New.Home] {
		return nil
	}
	after := module.After
	if p.Translate != nil && module.Library {
		if inputs := p.Translate(module); inputs != nil {
			var err error
			if after, err = p.set.Evaluate(module, p.set.New, inputs); err != nil {
				return err
			}
		}
	}
	statements := p.statements(module, after)
	pairing := p.pair(module.Before, after, statements)
	p.Pairings[module] = pairing
	if !pairing.isOpen() {
		return nil
	}
	pairing.Pairs = p.observe(module, users).vet(pairing, module, after)
	for {
		blocks, refusals := compact.Blocks([]compact.Scenario{pairing.scenario(statements, after.Root.Target)})
		harmful := p.harmful(module, blocks, users)
		if len(harmful) == 0 {
			p.add(module, withEvidence(blocks, pairing))
			if module.Decides() {
				p.Findings = append(p.Findings, doubtFindings(module, pairing)...)
				p.Findings = append(p.Findings, refusedWithoutCommands(module, refusals)...)
			}
			return nil
		}
		remaining := slices.DeleteFunc(slices.Clone(pairing.Pairs), func(pair Pair) bool {
			serves := func(b compact.Block) bool { return covers(b.From, pair.From) || covers(b.To, pair.To) }
			return pair.From != pair.To && slices.ContainsFunc(harmful, serves)
		})
		if len(remaining) == len(pairing.Pairs) {
			return nil
		}
		pairing.Pairs = remaining
	}
}

// covers reports whether an end of a block names an address, or something around it.
func covers(end, address addr.Instance) bool {
	if !end.IsModule() {
		return end.Static() == address.Static()
	}
	_, inside := address.Module.Static().Within(end.Module.Static())
	return inside
}

// harmful returns the blocks that some caller's engine would reject.
func (p *planner) harmful(module *scenario.Scenario, blocks []compact.Block, users []*scenario.Scenario) []compact.Block {
	if len(blocks) == 0 {
		return nil
	}
	dir, before := module.New.Home, p.added[module.New.Home]
	p.added[dir] = slices.Concat(before, withEvidence(blocks))
	defer func() { p.added[dir] = before }()
	ours := make(map[compact.Block]bool, len(blocks))
	for _, b := range blocks {
		ours[b] = true
	}
	var harmful []compact.Block
	for _, user := range users {
		if !user.After.Root.Target.Supports(engine.Moved) {
			return blocks
		}
		for _, problem := range moves.NewSet(p.statements(user, user.After)).Validate(p.Pairings[user].New) {
			for _, statement := range problem.Statements {
				b, unwritten := compact.Block{From: statement.From, To: statement.To}, statement.Range.Filename == ""
				if problem.Certain && unwritten && ours[b] {
					harmful = append(harmful, b)
				}
			}
		}
	}
	return harmful
}
