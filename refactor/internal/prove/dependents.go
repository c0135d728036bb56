package prove

import (
	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/report"
)

// Dependents returns what follows from the changes, and so matters once they
// are allowed or waived. It doubts the objects that are themselves as they were,
// or are only updated, but read something that changes, and it rejects the loss
// of an object under prevent_destroy.
func (o *Outcome) Dependents() (findings []report.Finding) {
	s := newSpread()
	for _, created := range o.Created {
		s.mark(created.Addr)
	}
	for _, destroyed := range o.Destroyed {
		s.markBlocks(destroyed.Landing.At)
		if at := destroyed.Landing.At; certainlyThere(destroyed.Old) && o.protected(at) {
			findings = append(findings, prevented(at, destroyed.Old))
		}
	}
	var open []*graph.Instance
	for _, kept := range o.Kept {
		if kept.Change != nil {
			rule := o.alteration(kept).Rule
			s.mark(kept.New.Addr)
			s.inPlace[kept.New.Addr] = rule == report.Update
			if rule == report.Replace && o.protected(kept.New.Addr) {
				findings = append(findings, prevented(kept.New.Addr, kept.Old))
			}
		}
		if kept.Change == nil || s.inPlace[kept.New.Addr] {
			open = append(open, kept.New)
		}
	}
	s.through(open, func(instance *graph.Instance, cause addr.Instance) {
		findings = append(findings, dependent(instance, cause.String()))
	})
	return findings
}

func dependent(instance *graph.Instance, cause string) report.Finding {
	return report.Finding{
		Rule: report.MayChange, Address: instance.Addr.String(), Position: positionOf(instance),
		Message: "may change, since it depends on " + cause, Help: settleHelp(),
	}
}

func (o *Outcome) protected(address addr.Instance) bool {
	source := o.New.Source(address.Module.Static())
	return source != nil && source.Config.Resources[address.Resource] != nil && source.Config.Resources[address.Resource].PreventDestroy
}

func prevented(address addr.Instance, old *graph.Instance) report.Finding {
	return report.Finding{Rule: report.InvalidConfiguration, Address: address.String(), Was: positionOf(old), Message: "has prevent_destroy, so the plan would fail"}
}
