package relocate

import (
	"context"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/compact"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
)

// planModules finds the blocks that hold for any inputs: in each called module,
// innermost first, and then in each root for the blocks that no environment turns on.
func (p *planner) planModules(ctx context.Context, called, callers []*scenario.Scenario) error {
	called = slices.Clone(called)
	slices.SortStableFunc(called, bySize)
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
	pairing.Pairs = p.withSameOwners(p.observe(module, users).vet(pairing, module, after), module, users)
	for {
		blocks, refusals := compact.Blocks([]compact.Scenario{pairing.scenario(statements, after.Root.Target)})
		harmful := p.rejected(module.New.Home, blocks, users)
		if len(harmful) == 0 {
			p.add(module, withEvidence(blocks, pairing))
			if module.Decides() {
				p.Findings = append(p.Findings, doubtFindings(module, pairing)...)
				p.Findings = append(p.Findings, refusedWithoutCommands(module, refusals)...)
			}
			return nil
		}
		remaining := slices.DeleteFunc(slices.Clone(pairing.Pairs), func(pair Pair) bool { return servedBy(harmful, pair.Pair) })
		if len(remaining) == len(pairing.Pairs) {
			return nil
		}
		pairing.Pairs = remaining
	}
}
