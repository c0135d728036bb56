// Package handover proposes the import and removed blocks for objects that
// change state or type.
//
// It writes both halves or neither, and only what is right in every environment
// of the two folders. An import ID comes from a state, a plan or the
// configuration; it is never invented, and never a secret. An object that an
// import would replace, or that rests on one which stays behind, is left alone,
// with a finding that says why.
package handover

import (
	"context"
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/draft"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/parallel"
	"github.com/tfshift/tfshift/refactor/internal/provider"
	"github.com/tfshift/tfshift/refactor/internal/relocate"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
	"github.com/tfshift/tfshift/refactor/report"
)

// Evidence is what plans and states show.
type Evidence interface {
	// Records returns what a state or plan shows of a scenario's old objects.
	Records(*scenario.Scenario) transfer.Records
	// Held returns the addresses of all that a scenario's state holds, or nil if that is not known.
	Held(*scenario.Scenario) map[addr.Instance]bool
	// Before returns a scenario's old side, or a stand-in for it made from a plan, or nil.
	Before(*scenario.Scenario) *graph.Graph
	// Agree reports whether plans show that an old object has all the known values of a new instance.
	Agree(from *scenario.Scenario, old addr.Instance, to *scenario.Scenario, current addr.Instance) bool
}

// Options say what is known besides the two trees.
type Options struct {
	Evidence
	// Pairings is what the search for moves decided.
	Pairings map[*scenario.Scenario]*relocate.Pairing
	// Ignore reports whether an argument is left out of matching. It may be nil.
	Ignore func(resourceType, argument string) bool
	// Path returns a folder of the tree as the user would type it.
	Path func(dir string) string
}

// Proposal is what was added to a draft, and what was left to a person.
type Proposal struct {
	Blocks   []report.Block
	Edits    []report.Edit
	Findings []report.Finding
	// Paired holds the old objects whose new place was found, written or not.
	Paired map[Object]bool
}

// Object names an old object as a finding does.
type Object struct{ Deployment, Address string }

// handover is an old object, or an inline argument of one, and the new instance that is to import it.
type handover struct {
	from, to *root
	old, new *graph.Instance
	// argument is set for an inline argument, which needs no removed block.
	argument string
	evidence string

	// id is the import ID over the new graph, and identity the resource identity or nil.
	id, identity *term.Term
	recorded     bool // id came from a state or plan
	// imported and forgotten say that the tree has that half already.
	imported, forgotten bool
	// refusal says why nothing is written, or is nil.
	refusal *report.Finding
}

type planner struct {
	Options
	Proposal
	set       *scenario.Set
	providers *provider.Table
	roots     []*root
	handovers []*handover
	generic   map[*root]*graph.Graph
}

// Propose adds import and removed blocks to a draft, which must be what set was
// evaluated from, and mends the import blocks whose targets have moved.
func Propose(ctx context.Context, set *scenario.Set, patch *draft.Draft, options Options) (*Proposal, error) {
	p := &planner{Options: options, set: set, providers: set.Env.Providers, generic: map[*root]*graph.Graph{}}
	p.Paired = map[Object]bool{}
	if !slices.ContainsFunc(set.Scenarios, options.isConcerned) {
		return &p.Proposal, nil
	}
	if err := p.survey(ctx); err != nil {
		return nil, err
	}
	p.pair()
	p.pairInlined()
	p.examine()
	additions := p.settle(ctx)
	if err := p.retarget(patch); err != nil {
		return nil, err
	}
	p.explain()
	return &p.Proposal, p.write(patch, additions)
}

// isConcerned reports whether a scenario may hand something over, or has imports that may need mending.
func (o Options) isConcerned(s *scenario.Scenario) bool {
	if s.Called {
		return false
	}
	pairing := o.Pairings[s]
	if pairing == nil || s.Before == nil || len(s.After.Sources[0].Config.Imports) > 0 {
		return true
	}
	return len(pairing.Unpaired) > 0 || len(pairing.Pairs) != len(s.After.Instances)
}

func (p *planner) survey(ctx context.Context) error {
	for _, s := range p.set.Scenarios {
		if !s.Called && (s.Relocation == nil || s.Relocation.Rule != report.StateRelocated) {
			p.roots = append(p.roots, &root{Scenario: s, Before: p.Before(s), site: s.Site(), records: p.Records(s), leaving: map[addr.Instance]*handover{}})
		}
	}
	return parallel.Each(ctx, p.roots, func(_ int, r *root) error {
		r.land()
		return nil
	})
}

func (p *planner) add(h *handover) {
	p.handovers = append(p.handovers, h)
	if h.argument == "" {
		h.from.leaving[h.old.Addr], h.to.origins[h.new.Addr] = h, origin{h.from, h.old}
	}
}

// active returns the handovers that have not been refused.
func (p *planner) active() []*handover {
	return slices.DeleteFunc(slices.Clone(p.handovers), func(h *handover) bool { return h.refusal != nil })
}

// settle plans the blocks. A refusal can take other handovers with it, so it
// plans again until a round refuses none.
func (p *planner) settle(ctx context.Context) []addition {
	for {
		count := len(p.active())
		p.refuseDependents()
		additions := slices.Concat(p.planRemovals(), p.planImports(ctx))
		if len(p.active()) == count {
			return additions
		}
	}
}
