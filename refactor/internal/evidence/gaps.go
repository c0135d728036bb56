package evidence

import (
	"fmt"
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/report"
)

// Gap returns the finding that the plan itself shows to be partial or failed, or nil.
func (p *Plan) Gap() *report.Finding {
	switch {
	case p.Errored:
		return &report.Finding{
			Rule: report.PlanErrored, Message: "The plan ended in an error, so it may lack changes and cannot be applied.",
			Help: "Fix what the engine reported, and plan again.",
		}
	case p.Deferred > 0:
		return incomplete("The plan has deferred changes, which it puts off to a later one.")
	case p.Complete != nil && !*p.Complete:
		return incomplete("The plan is marked incomplete, as a targeted one is.")
	case len(p.skipped) > 0 && len(p.Changes) == 0:
		return incomplete("The plan considers none of the objects in the state, as a refresh-only or targeted one does.")
	case len(p.skipped) > 0:
		return incomplete("The plan leaves out %s, which is in the state, as a targeted one does.", p.skipped[0])
	}
	return nil
}

// UnplannedBlock returns the finding that the plan has no change for a resource
// that its own configuration declares once, or nil. It serves where there is no
// tree to ask. A plan that the engine calls complete is believed, unless it is
// empty: the configuration does not show a for_each that has no references and no elements.
func (p *Plan) UnplannedBlock() *report.Finding {
	if p.Complete != nil && len(p.Changes) > 0 {
		return nil
	}
	planned := map[addr.Instance]bool{}
	for _, c := range p.Changes {
		planned[c.Addr.Static()] = true
	}
	var unplanned []addr.Instance
	for block := range p.Resources {
		if block.Resource.Mode == addr.Managed && !planned[block] && p.isSingle(block) {
			unplanned = append(unplanned, block)
		}
	}
	if len(unplanned) == 0 {
		return nil
	}
	first := slices.MinFunc(unplanned, addr.Instance.Compare)
	return incomplete("The plan has nothing for %s, which its configuration declares, so it may be targeted or refresh-only.", first)
}

func incomplete(format string, args ...any) *report.Finding {
	return &report.Finding{
		Rule: report.PlanIncomplete, Message: fmt.Sprintf(format, args...),
		Help: "Plan the whole configuration again, without -target, -exclude or -refresh-only.",
	}
}
