package rename

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/hclwrite"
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
			return d.Has("count") || d.Has("for_each")
		})
		uses := r.AllUses(caller.Module)
		r.lookups(uses, call, repeated, labels)
		steps, exported := refs.Selections(uses, call, repeated)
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

// lookups renames the key in lookup(module.NAME, "OUTPUT", DEFAULT), which would otherwise take its default without a word.
func (r *renamer) lookups(uses []refs.Use, call refs.Name, repeated bool, labels map[string]string) {
	for _, use := range uses {
		isInstance := !repeated && len(use.Tail) == 0 || repeated && len(use.Tail) == 1 && use.Tail[0].Kind == refs.Index
		lookup, ok := use.Parents[len(use.Parents)-1].(*hclsyntax.FunctionCallExpr)
		if use.Name != call || !isInstance || !ok || lookup.Name != "lookup" || len(lookup.Args) < 2 || lookup.Args[0] != use.Expr {
			continue
		}
		if label := labels[rewrite.Literal(lookup.Args[1])]; label != "" {
			r.edits.Replace(lookup.Args[1].Range(), hclwrite.Quote(label))
		}
	}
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
