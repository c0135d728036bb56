package deploy

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/deploy/static"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/terragrunt"
	"github.com/tfshift/tfshift/refactor/internal/treepath"
	"github.com/tfshift/tfshift/refactor/report"
)

// These find what Terragrunt itself would stop at, before the engine plans anything.

// uncopiedCalls reports the calls that lead out of the folder that Terragrunt copies for a unit.
func uncopiedCalls(u *terragrunt.Unit, h *half) []report.Finding {
	copied, isCopied := u.CopiedFolder()
	if !isCopied || treepath.Outside(copied) {
		return nil
	}
	var findings []report.Finding
	for _, module := range h.closure.Modules {
		for _, name := range slices.Sorted(maps.Keys(module.Calls)) {
			if callee, isLocal := static.CalleeOf(module.Dir, module.Calls[name]); isLocal && treepath.Within(copied, module.Dir) && !treepath.Within(copied, callee) {
				findings = append(findings, report.Finding{
					Rule: report.InvalidConfiguration, Deployments: []string{h.dir}, Address: "module." + name, Position: report.PositionOf(u.SourceAt),
					Message: fmt.Sprintf("is in %s, and Terragrunt copies only %s", callee, copied),
					Help:    "Put // in the unit's source after a folder that holds both modules.",
				})
			}
		}
	}
	return findings
}

// obstacles reports the files that stand in the way of those that a unit generates.
func obstacles(u *terragrunt.Unit, tree source.Tree) []report.Finding {
	var findings []report.Finding
	for _, name := range u.Obstacles(tree) {
		findings = append(findings, report.Finding{
			Rule: report.InvalidConfiguration, Deployments: []string{u.Dir}, Position: report.Position{File: name, Line: 1, Column: 1},
			Message: "Terragrunt generates a file of this name, and if_exists does not let it overwrite this one.",
			Help:    "Give one of the two files another name.",
		})
	}
	return findings
}
