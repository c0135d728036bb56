package prove

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/report"
)

func (o *Outcome) compareOutputs() {
	if len(o.New.Sources) == 0 {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(o.Old.Outputs)) {
		finding := report.Finding{Rule: report.OutputChange, Address: "output." + name}
		switch before, after := o.Old.Outputs[name], o.New.Outputs[name]; {
		case after == nil:
			finding.Message, finding.Was = "is removed", report.PositionOf(o.Old.Top.Source.Config.Outputs[name].Block.DefRange())
		case o.comparer.Same(before, after):
			continue
		default:
			finding.Message, finding.Position = "may change", report.PositionOf(o.New.Top.Source.Config.Outputs[name].Block.DefRange())
			if before.Known() && after.Known() {
				finding.Message = "changes"
			}
		}
		o.add(finding)
	}
}

// AsRoot adds what holds only where the top module is planned, and not called.
func (o *Outcome) AsRoot() {
	if o.Old.Top == nil || o.New.Top == nil {
		return
	}
	before, after := o.Old.Top.Source.Config, o.New.Top.Source.Config
	for _, name := range slices.Sorted(maps.Keys(after.Outputs)) {
		if exposes(after.Outputs[name], o.New.Outputs[name]) && !exposes(before.Outputs[name], o.Old.Outputs[name]) {
			o.add(report.Finding{
				Rule: report.InvalidConfiguration, Address: "output." + name, Position: report.PositionOf(after.Outputs[name].Block.DefRange()),
				Message: "holds a sensitive value, so it needs sensitive = true",
			})
		}
	}
	var unset []string
	for _, name := range slices.Sorted(maps.Keys(after.Variables)) {
		if old := before.Variables[name]; after.Variables[name].Required && o.New.Root.Inputs[name] == nil && (old == nil || !old.Required) {
			unset = append(unset, "var."+name)
		}
	}
	if len(unset) > 0 {
		o.assume("whatever runs the plan now sets " + strings.Join(unset, ", "))
	}
}

func exposes(output *config.Output, value *term.Term) bool {
	return output != nil && !output.Sensitive && value != nil && value.HoldsMark()
}

// compareEphemeral doubts a variable that becomes ephemeral, since the engine
// then refuses nearly every use of it. A new one is doubted too, unless the old
// tree had ephemeral values for it to pass on.
func (o *Outcome) compareEphemeral() {
	hadNone := len(o.Old.Sources) > 0 && !slices.ContainsFunc(o.Old.Sources, declaresEphemeral)
	for _, source := range o.New.Sources {
		var before map[string]*config.Variable
		if was := o.Old.Source(source.Path); was != nil {
			before = was.Config.Variables
		}
		for _, name := range ephemeralVariables(source.Config) {
			if old := before[name]; old == nil && hadNone || old != nil && !old.Ephemeral {
				o.add(report.Finding{
					Rule: report.MayBeInvalid, Position: report.PositionOf(source.Config.Variables[name].Block.DefRange()),
					Message: fmt.Sprintf("var.%s becomes ephemeral, so it may no longer reach anything that is kept in the state.", name),
				})
			}
		}
	}
}

func ephemeralVariables(module *config.Module) []string {
	var names []string
	for name, variable := range module.Variables {
		if variable.Ephemeral {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func declaresEphemeral(source *graph.Source) bool {
	for resource := range source.Config.Resources {
		if resource.Mode == addr.Ephemeral {
			return true
		}
	}
	return len(ephemeralVariables(source.Config)) > 0
}
