package evidence

import (
	"maps"
	"slices"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/report"
)

// wordings holds the finding for each action that has one. Forgets are judged
// together with the imports of other deployments.
var wordings = map[Action]report.Finding{
	Create:   {Rule: report.Create, Message: "would be created"},
	Update:   {Rule: report.Update, Message: "would be updated"},
	Replace:  {Rule: report.Replace, Message: "would be replaced"},
	Delete:   {Rule: report.Destroy, Message: "would be destroyed"},
	Alter:    {Rule: report.Change, Message: "would be updated or replaced"},
	MayAlter: {Rule: report.MayChange, Message: "may still change", Help: "A plan of the patched tree would tell."},
	Unrecognised: {
		Rule: report.UnknownAction, Message: "has a planned action that tfshift does not know",
		Help: "Read the plan yourself, and upgrade tfshift.",
	},
}

var reasons = map[tfjson.ActionReason]string{
	tfjson.ActionReasonReplaceBecauseTainted: ", because it is tainted",
	tfjson.ActionReasonReplaceByRequest:      ", because the plan was made with -replace",
	tfjson.ActionReasonReplaceByTriggers:     ", because of replace_triggered_by",
}

// Findings words what the plan does. The graphs, which may be nil, supply positions.
func (p *Plan) Findings(before, after *graph.Graph) []report.Finding {
	var findings []report.Finding
	for _, c := range p.Changes {
		if finding, has := wordings[c.Action]; has {
			c.describe(&finding)
			finding.Position, finding.Was = Position(after, c.Addr), Position(before, c.Was)
			if !c.InState() {
				finding.Was = report.Position{}
			}
			findings = append(findings, finding)
		}
	}
	for _, c := range p.Deposed {
		if c.Action != NoOp && c.Action != Forget {
			findings = append(findings, report.Finding{
				Rule: report.Destroy, Address: c.Addr.String(), Position: Position(after, c.Addr),
				Message: "has a deposed object, left by a replacement that failed, which would be destroyed",
				Help:    "Apply the old tree first, so that the refactor starts from an empty plan.",
			})
		}
	}
	for _, address := range p.Invocations {
		findings = append(findings, report.Finding{Rule: report.ActionInvoked, Address: address, Message: "would be run"})
	}
	for _, name := range slices.Sorted(maps.Keys(p.Outputs)) {
		if message := outputMessages[actionOf(p.Outputs[name].Actions)]; message != "" {
			findings = append(findings, report.Finding{Rule: report.OutputChange, Address: "output." + name, Message: message})
		}
	}
	return findings
}

var outputMessages = map[Action]string{Update: "would change", Delete: "would be removed"}

func (c *Change) describe(finding *report.Finding) {
	finding.Address, finding.Message = c.Addr.String(), finding.Message+reasons[c.Reason]
	switch {
	case c.Action == Delete && c.Was != c.Addr:
		finding.Rule, finding.Address = report.MoveToNowhere, c.Was.String()
		finding.Message = "would be moved to " + c.Addr.String() + ", which is not declared, and then destroyed"
	case c.Was != c.Addr && c.InState():
		finding.Message += " after its move from " + c.Was.String()
	case c.Import != nil:
		finding.Message += " after its import"
	}
	for _, argument := range c.Arguments {
		finding.Differences = append(finding.Differences, report.Difference{Argument: argument})
	}
}

// Position returns the place of the block for an address in a graph, which may be nil.
func Position(g *graph.Graph, address addr.Instance) report.Position {
	if g == nil {
		return report.Position{}
	}
	if source := g.Source(address.Module.Static()); source != nil && source.Config.Resources[address.Resource] != nil {
		return report.PositionOf(source.Config.Resources[address.Resource].Block.DefRange())
	}
	return report.Position{}
}

// Summary counts the objects of the deployment.
func (p *Plan) Summary(name string) report.Deployment {
	summary := report.Deployment{Name: name, Planned: true}
	for _, c := range p.Changes {
		if c.Declared() {
			summary.Instances++
		}
		if c.Declared() && c.InState() && c.Was != c.Addr {
			summary.Moved++
		}
	}
	return summary
}
