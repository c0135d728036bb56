package rename

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/rewrite"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/report"
)

// outsiders says who beyond the tree may know a name, in a root and in a library.
var outsiders = map[refs.Kind][2]string{
	refs.Variable: {"Rename it wherever -var, TF_VAR_ or a workspace sets it, or it falls back to its default.", "Callers outside this tree must pass it by the new name."},
	refs.Output:   {"Rename it in any script or other repository that reads it.", "Callers outside this tree must read it by the new name."},
}

// describe records the renames, and warns of those that can be felt outside the tree.
func (r *renamer) describe(result *rewrite.Rewrite) {
	result.Blocks, result.Renamed, result.ChangesOutputs = r.undone, Names{}, r.reshapes
	for _, old := range rewrite.Sorted(r.names) {
		name, at := r.names[old], r.Declarations[old][0].NameRange()
		result.Log(at, "renamed %s to %s", old, name)
		help, public := outsiders[old.Kind]
		if !public {
			continue
		}
		result.Renamed[old] = name
		note := report.Finding{Rule: report.RenamedInterface, Address: old.String(), Message: "is now " + name.String(), Position: report.PositionOf(at), Help: help[0]}
		if r.Own.Library {
			note.Help = help[1]
		}
		if r.Own.Decides() {
			result.Notes = append(result.Notes, note)
		}
	}
}

// deployments returns those whose top module is the one that is refactored.
func (r *renamer) deployments() []*scenario.Scenario {
	return slices.DeleteFunc(slices.Clone(r.Set.Scenarios), func(s *scenario.Scenario) bool {
		return s.Library || s.Old == nil || s.Old.Module == "" || !r.Tree.SameFolder(s.Old.Module, r.Dir)
	})
}
