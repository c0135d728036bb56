package rewrite

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/report"
)

// CarryInputs makes each renamed variable that nothing in the tree sets stand
// for the same unknown as before, where the module is a scenario's top. The
// proof then assumes that whoever sets it follows. It reports whether the scenario needs evaluating again.
func (w *Workspace) CarryInputs(r *Rewrite, s *scenario.Scenario) bool {
	if s.Before == nil || s.New == nil || s.Old.Module == "" || !w.Tree.SameFolder(s.Old.Module, w.Dir) {
		return false
	}
	carried := map[string]*term.Term{}
	for old, name := range r.Renamed {
		if old.Kind == refs.Variable && s.Before.Root.Inputs[old.Name] == nil && !slices.Contains(s.Before.Defaults, old.Name) {
			if variable := s.Before.Top.Source.Config.Variables[old.Name]; variable != nil {
				carried[name.Name] = graph.Unset(variable)
			}
		}
	}
	side, given := *s.New, s.New.Root
	side.Root = func(tree source.Tree) (graph.Root, hcl.Diagnostics) {
		root, diags := given(tree)
		inputs := maps.Clone(carried)
		maps.Copy(inputs, root.Inputs)
		root.Inputs = inputs
		return root, diags
	}
	s.New = &side
	return len(carried) > 0
}

// Intends reports whether a finding only tells of what the rewrite is meant to do.
func (r *Rewrite) Intends(finding report.Finding) bool {
	if name, err := ParseName(finding.Address); err == nil && r.Renamed[name].Kind != refs.Invalid {
		// The rewrite's own note on a renamed name says all that others infer.
		return finding.Rule.Severity == report.Note && finding.Rule != report.RenamedInterface
	}
	// Earlier blocks are changed only by [Workspace.Undo], which keeps every chain whole.
	return finding.Rule == report.MoveDeleted || finding.Rule == report.MoveFromNowhere
}

// SpoiledBy reports whether a finding stands in the way of the rewrite. A changed
// output does, though it is no churn, since others may build on it.
func (r *Rewrite) SpoiledBy(finding report.Finding) bool {
	return finding.Waived == "" && (finding.Rule.Severity != report.Note || finding.Rule == report.OutputChange && !r.ChangesOutputs)
}

// Objections words the findings about an edited tree as the reasons why it is
// not written. Their own advice would be wrong for the tree as it stays.
func (r *Rewrite) Objections(findings []report.Finding) []report.Finding {
	findings = slices.DeleteFunc(findings, func(f report.Finding) bool { return !r.SpoiledBy(f) })
	isCause := func(f report.Finding) bool { return f.Rule == report.UnwritableMove }
	if slices.ContainsFunc(findings, isCause) {
		findings = slices.DeleteFunc(findings, func(f report.Finding) bool { return !isCause(f) })
	}
	for i := range findings {
		findings[i].Help, findings[i].Snippet = "", ""
	}
	return append(findings, report.Finding{
		Rule:    report.NotRefactored,
		Message: "The refactor cannot be proved to change nothing. The other findings are about the tree as it would have been.",
		Help:    "Mend their cause, accept a change with --allow, or make the refactor by hand and run `tfshift patch`.",
	})
}
