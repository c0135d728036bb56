// Package relocate proposes moved blocks and decides where each belongs.
//
// A block goes into a module only if it holds for any inputs and no caller in
// the tree contradicts it, since the module may have callers elsewhere. What
// rests on a caller's values goes to that caller. Released blocks are kept and
// chained; one that the same change added is corrected only if it is provably wrong.
package relocate

import (
	"context"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/compact"
	"github.com/tfshift/tfshift/refactor/internal/draft"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/internal/parallel"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/report"
)

// Options adjust the matching.
type Options struct {
	// Ignore reports whether an argument is left out of matching. It may be nil.
	Ignore func(resourceType, argument string) bool
	// Translate returns the new variables of a module whose interface changed,
	// as terms over the old ones in before, or nil. It may be nil.
	Translate func(library *scenario.Scenario) map[string]*term.Term
	// Folder returns the way from the current folder to one of the tree, for commands.
	Folder func(name string) string
	// Refine improves a scenario's pairing by other evidence, such as a plan. It may be nil.
	Refine func(*scenario.Scenario, *Pairing) (*Pairing, error)
}

// Proposal is what was added to a draft, and what was left to a person.
type Proposal struct {
	Blocks   []report.Block
	Edits    []report.Edit
	Findings []report.Finding
	// Pairings holds what was decided for each scenario.
	Pairings map[*scenario.Scenario]*Pairing
}

type planner struct {
	Options
	Proposal
	set      *scenario.Set
	editable map[string]bool
	// added holds the new blocks by the folder of their module or unit, and
	// dropped the hand-written ones that they replace.
	added   map[string][]block
	dropped map[hcl.Range]*scenario.Scenario
	// homes holds a scenario for each folder in added.
	homes map[string]*scenario.Scenario
}

// block is a moved block to write.
type block struct {
	compact.Block
	evidence string
}

// Propose adds moved blocks to a draft, which must be what set was evaluated from.
func Propose(ctx context.Context, set *scenario.Set, patch *draft.Draft, options Options) (*Proposal, error) {
	p := &planner{
		Options: options, set: set, editable: set.Editable(),
		added: map[string][]block{}, dropped: map[hcl.Range]*scenario.Scenario{}, homes: map[string]*scenario.Scenario{},
	}
	p.Pairings = map[*scenario.Scenario]*Pairing{}
	var callers, called []*scenario.Scenario
	for _, s := range set.Scenarios {
		switch {
		case s.After == nil || s.Relocation != nil && s.Relocation.Rule == report.StateRelocated:
		case s.Called && s.Before != nil:
			called = append(called, s)
		case !s.Called:
			callers = append(callers, s)
		}
	}
	if err := p.pairAll(ctx, callers); err != nil {
		return nil, err
	}
	if err := p.correct(ctx, callers, called, patch); err != nil {
		return nil, err
	}
	if err := p.planModules(ctx, called, callers); err != nil {
		return nil, err
	}
	if err := p.planRoots(ctx, callers); err != nil {
		return nil, err
	}
	return &p.Proposal, p.write(patch)
}

func (p *planner) pair(before, after *graph.Graph, statements []moves.Statement) *Pairing {
	return PairGraphs(p.set.Env.Providers, before, after, statements, p.Ignore)
}

func (p *planner) pairAll(ctx context.Context, scenarios []*scenario.Scenario) error {
	pairings := make([]*Pairing, len(scenarios))
	err := parallel.Each(ctx, scenarios, func(i int, s *scenario.Scenario) (err error) {
		pairings[i] = p.pair(s.Before, s.After, p.statements(s, s.After))
		if p.Refine != nil {
			pairings[i], err = p.Refine(s, pairings[i])
		}
		return err
	})
	for i, s := range scenarios {
		p.Pairings[s] = pairings[i]
	}
	return err
}

// statements returns the moved blocks that a graph has once the plan so far is carried out.
func (p *planner) statements(s *scenario.Scenario, g *graph.Graph) []moves.Statement {
	statements := slices.DeleteFunc(g.Statements(), func(statement moves.Statement) bool {
		statement.Range.Filename = s.New.Origin(statement.Range.Filename)
		return p.dropped[statement.Range] != nil
	})
	for _, source := range g.Sources {
		if source.Remote || s.New.Module == "" {
			continue
		}
		for _, added := range p.added[source.Config.Dir] {
			statements = append(statements, moves.Statement{Scope: source.Path, From: added.From, To: added.To})
		}
	}
	return statements
}

func (p *planner) add(home *scenario.Scenario, blocks []block) {
	if dir := home.New.Home; len(blocks) > 0 {
		p.added[dir], p.homes[dir] = append(p.added[dir], blocks...), home
	}
}
