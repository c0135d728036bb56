package handover

import (
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
)

// refuseDependents refuses the imports that read something which is created
// anew, since the plan would change them straight away.
func (p *planner) refuseDependents() {
	dependents := p.dependents()
	for created := p.created(); len(created) > 0; created = created[1:] {
		for _, h := range dependents[created[0]] {
			if h.refusal == nil {
				h.refuse("it reads "+created[0].Addr.String()+", which would be created anew", "Settle that one first.")
				created = append(created, h.new)
			}
		}
	}
}

// created returns the arrivals that no handover brings.
func (p *planner) created() (created []*graph.Instance) {
	brought := map[*graph.Instance]bool{}
	for _, h := range p.active() {
		brought[h.new] = true
	}
	for _, r := range p.roots {
		for _, arrival := range r.arrivals {
			if !brought[arrival] {
				created = append(created, arrival)
			}
		}
	}
	return created
}

// dependents returns, for each new instance, the imports to be written that read it.
func (p *planner) dependents() map[*graph.Instance][]*handover {
	resolvers := map[*root]*transfer.Resolver{}
	dependents := map[*graph.Instance][]*handover{}
	for _, h := range p.active() {
		if h.imported {
			continue
		}
		if resolvers[h.to] == nil {
			resolvers[h.to] = transfer.NewResolver(p.providers, h.to.After, noRecords, nil)
		}
		object := resolvers[h.to].Object(h.new)
		needs := []*term.Term{object.Args}
		for _, name := range object.Entry().Identity { // a parent is needed even where its name is known
			if value := h.new.Args.Get(name); value != nil {
				needs = append(needs, value)
			}
		}
		term.Walk(term.Tuple(needs...), term.Refers, func(t *term.Term) bool {
			if t.Op() == term.OpRef {
				read := h.to.After.Instance(t.Target().Addr)
				dependents[read] = append(dependents[read], h)
			}
			return true
		})
	}
	return dependents
}
