package prove

import (
	"slices"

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
			if rule != report.Update && o.joinsDependency(kept) {
				findings = append(findings, report.Finding{
					Rule: report.MayBeInvalid, Address: kept.New.Addr.String(), Position: positionOf(kept.New), Was: positionOf(kept.Old),
					Message: `is moved into a block that the state lists among its dependencies, so a plan to replace it may fail with "Self reference"`,
					Help:    "Apply the move first, and the change after it.",
				})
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

// joinsDependency reports whether an object moves to the address of a block that it depended on.
// A move does not rewrite the dependencies in the state.
func (o *Outcome) joinsDependency(kept Kept) bool {
	block := kept.New.Addr.Static()
	if block == kept.Old.Addr.Static() || !o.Old.DeclaresStatic(block) {
		return false
	}
	return slices.ContainsFunc(kept.Old.Upstream(), func(dependency addr.Instance) bool {
		_, inside := block.Within(dependency.Module.Static())
		return dependency.Static() == block || dependency.IsModule() && inside
	})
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
