package rename

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/rewrite"
)

// outputs renames all that reads the renamed outputs.
func (r *renamer) outputs() error {
	labels := r.labels(refs.Output)
	if len(labels) == 0 {
		return nil
	}
	for _, caller := range r.directCallers() {
		call := refs.Name{Kind: refs.Call, Name: caller.Path[0]}
		repeated := slices.ContainsFunc(caller.Declarations[call], func(d rewrite.Declaration) bool {
			return d.Block.Body.Attributes["count"] != nil || d.Block.Body.Attributes["for_each"] != nil
		})
		steps, exported := refs.Selections(r.AllUses(caller.Module), call, repeated)
		r.reshapes = r.reshapes || exported
		for _, step := range steps {
			if label := labels[step.Name]; label != "" {
				r.edits.RenameStep(step, label)
			}
		}
	}
	for _, target := range r.Targets() {
		if mocked := target.Block.Body.Attributes["outputs"]; mocked != nil && target.Name.Kind == refs.Invalid {
			r.keys(mocked.Expr, labels)
		}
	}
	for _, suite := range r.Suites {
		r.runOutputs(suite, labels)
	}
	return r.stateReaders(labels)
}

// runOutputs renames run.NAME.OUTPUT, by which a test reads what an earlier run gave.
func (r *renamer) runOutputs(suite rewrite.Suite, labels map[string]string) {
	runs := map[string]bool{}
	for _, part := range suite.Parts {
		if part.Type == "run" && len(part.Labels) == 1 {
			runs[part.Labels[0]] = r.isTested(part)
		}
	}
	for _, use := range refs.Uses(suite.File.Body) {
		if run := use.Name.Resource; run.Type == "run" && runs[run.Name] && len(use.Tail) > 0 && labels[use.Tail[0].Name] != "" {
			r.edits.RenameStep(use.Tail[0], labels[use.Tail[0].Name])
		}
	}
}
