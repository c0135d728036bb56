package rename

import (
	"path"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/draft"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/rewrite"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/report"
)

// outsiders says who beyond the tree may know a name.
var outsiders = map[refs.Kind]struct{ ofRoot, ofLibrary string }{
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
		note := report.Finding{Rule: report.RenamedInterface, Address: old.String(), Message: "is now " + name.String(), Position: report.PositionOf(at), Help: help.ofRoot}
		if r.Own.Library {
			note.Help = help.ofLibrary
		}
		if files := r.leftBehind(old, result.Draft); len(files) > 0 {
			note.Help += " These var files still set it, since no deployment is known to read them: " + strings.Join(files, ", ") + "."
		}
		if r.Own.Decides() {
			result.Notes = append(result.Notes, note)
		}
	}
}

// leftBehind returns the var files that set a variable by its old name only, and
// that belong to no other module. A pipeline may well pass them with -var-file.
func (r *renamer) leftBehind(old refs.Name, edited *draft.Draft) []string {
	if old.Kind != refs.Variable || !r.Own.Decides() {
		return nil
	}
	names, _ := r.AllFiles() // this only adds to a note
	declared, _ := r.Tree.Resolve(r.Declarations[old][0].Range().Filename)
	labels := map[string]string{old.Name: r.names[old].Name}
	var files []string
	for _, name := range names {
		if !config.IsVarFile(name) || r.Tree.Private(name) {
			continue
		}
		if owner := r.moduleAbove(name); owner != "" && owner != r.Dir && owner != path.Dir(declared) {
			continue
		}
		file, diags := r.Set.Env.Loader.Values(edited.Tree(), name)
		if !diags.HasErrors() && len(pending(file.Body, labels)) > 0 {
			files = append(files, name)
		}
	}
	return files
}

// moduleAbove returns the nearest folder above a file that holds configuration, or "".
func (r *renamer) moduleAbove(name string) string {
	for dir := path.Dir(name); ; dir = path.Dir(dir) {
		entries, _ := r.Tree.ReadDir(dir)
		for _, entry := range entries {
			if !entry.IsDir && config.IsConfigFile(entry.Name) {
				return dir
			}
		}
		if dir == "." {
			return ""
		}
	}
}

// deployments returns those whose top module is the one that is refactored.
func (r *renamer) deployments() []*scenario.Scenario {
	return slices.DeleteFunc(slices.Clone(r.Set.Scenarios), func(s *scenario.Scenario) bool {
		return s.Library || s.Old == nil || s.Old.Module == "" || !r.Tree.SameFolder(s.Old.Module, r.Dir)
	})
}
