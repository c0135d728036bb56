package deploy

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/terragrunt"
	"github.com/tfshift/tfshift/refactor/report"
)

// reader is a unit that reads an output of another.
type reader struct {
	dir    string
	output terragrunt.Output
}

// Consequences returns what follows for Terragrunt units from a deployment's
// findings on a tree, patched or not: the units that read an output which
// changes, and the inputs that the module no longer takes.
func (d *Deployment) Consequences(env *graph.Environment, tree source.Tree, findings []report.Finding) []report.Finding {
	var consequences []report.Finding
	for _, finding := range findings {
		name := strings.TrimPrefix(finding.Address, "output.")
		for _, r := range d.readers {
			if finding.Rule == report.OutputChange && cmp.Or(r.output.Name, name) == name {
				consequences = append(consequences, report.Finding{
					Rule: report.DependencyChange, Address: finding.Address, Position: report.PositionOf(r.output.Range),
					Message: fmt.Sprintf("is not what it was, and the unit in %s reads it", r.dir),
					Help:    "Keep the output's name and value, or plan that unit once this one is applied.",
				})
			}
		}
	}
	return append(consequences, d.staleInputs(env, tree)...)
}

func (d *Deployment) staleInputs(env *graph.Environment, tree source.Tree) []report.Finding {
	if d.Old == nil || d.Old.unit == nil || d.New == nil || d.New.unit == nil {
		return nil
	}
	old, current := d.Old.unit(nil), d.New.unit(tree)
	before, oldDiags := env.Loader.Load(old.Tree, old.Dir, old.Target.Kind)
	after, newDiags := env.Loader.Load(current.Tree, current.Dir, current.Target.Kind)
	if oldDiags.HasErrors() || newDiags.HasErrors() {
		return nil // building the graphs has reported them
	}
	var findings []report.Finding
	for _, name := range slices.Sorted(maps.Keys(before.Variables)) {
		if after.Variables[name] != nil || !current.unit.Sets(name) {
			continue
		}
		finding := report.Finding{
			Rule: report.StaleInput, Address: "var." + name, Was: report.PositionOf(before.Variables[name].Block.DefRange()),
			Message: "is no longer declared, so Terragrunt drops this input without a word",
			Help:    "Pass the value to the variable that has taken its place, or delete the input.",
		}
		for _, holder := range d.New.UnitFiles {
			if file, _ := env.Loader.Parse(tree, holder); file != nil && terragrunt.InputItem(file, name) != nil {
				finding.Position = report.PositionOf(terragrunt.InputItem(file, name).KeyExpr.Range())
			}
		}
		findings = append(findings, finding)
	}
	return findings
}

// unmodelledChanges reports the settings of a unit that differ, and whose effect is not known.
func unmodelledChanges(c couple, deployment string) []report.Finding {
	before, after := cmp.Or(c.old.unmodelled, term.EmptyObject), cmp.Or(c.new.unmodelled, term.EmptyObject)
	all := before.Fields()
	maps.Copy(all, after.Fields())
	var findings []report.Finding
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if !term.Same(cmp.Or(before.Get(name), term.Null), cmp.Or(after.Get(name), term.Null)) {
			findings = append(findings, report.Finding{
				Rule: report.UnmodelledChange, Deployments: []string{deployment}, Address: name,
				Position: report.Position{File: cmp.Or(c.new.unitFile(), c.old.unitFile()), Line: 1, Column: 1},
				Message:  "changes in the Terragrunt configuration, and what that does to the plan is not known",
			})
		}
	}
	return findings
}
