package readers

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/migrate/infer"
	"github.com/tfshift/tfshift/refactor/internal/migrate/outputs"
	"github.com/tfshift/tfshift/refactor/internal/refs"
)

// Runs tells the top-level blocks of a test file that run one module.
type Runs func(*hclsyntax.Block) bool

// usesIn returns the references within some runs.
func usesIn(uses []refs.Use, runs Runs) []refs.Use {
	return slices.DeleteFunc(slices.Clone(uses), func(use refs.Use) bool {
		_, blocks := use.Argument()
		return len(blocks) == 0 || !runs(blocks[0])
	})
}

// OfRuns returns the edits for what a test file reads of a module's outputs: as
// output.NAME within its runs, and as run.LABEL.NAME anywhere.
func (x *Index) OfRuns(file *config.File, runs Runs, migration *infer.Migration) []Edit {
	var starts []refs.Step
	for _, use := range usesIn(x.uses, runs) {
		if len(use.Head) == 2 && use.Head[0].Name == "output" {
			starts = append(starts, use.Head[1])
		}
	}
	for _, use := range x.uses {
		isRun := func(block *hclsyntax.Block) bool {
			return runs(block) && slices.Equal(block.Labels, []string{use.Head[1].Name})
		}
		if len(use.Head) == 2 && use.Head[0].Name == "run" && len(use.Tail) > 0 && slices.ContainsFunc(file.Body.Blocks, isRun) {
			starts = append(starts, use.Tail[0])
		}
	}
	return x.edits(func(path ...string) (selections []selection) {
		for _, start := range starts {
			if chain := x.steps[placeOf(start)].rest; len(chain) > len(path) && slices.EqualFunc(chain[:len(path)], path, takes) {
				selections = append(selections, selection{Step: chain[len(path)]})
			}
		}
		return selections
	}, true, migration.Outputs, migration.New)
}

func takes(step refs.Step, name string) bool { return name == refs.AnyMember || step.Name == name }

// OfCallInRuns returns the edits for what the runs of a module read of a call within it, and for what they stand in for its outputs.
func (x *Index) OfCallInRuns(file *config.File, runs Runs, holder *config.Module, call *config.Call, migration *infer.Migration) []Edit {
	edits := x.edits(selectorOf(refs.ByName(usesIn(x.uses, runs)), holder, call), true, migration.Outputs, migration.New)
	overrides := config.BlocksOf(file.Body, "override_module")
	for _, run := range file.Body.Blocks {
		if runs(run) {
			overrides = append(overrides, config.BlocksOf(run.Body, "override_module")...)
		}
	}
	for _, override := range overrides {
		target, outputs := override.Body.Attributes["target"], override.Body.Attributes["outputs"]
		if target == nil || outputs == nil {
			continue
		}
		steps := slices.DeleteFunc(refs.Chain(target.Expr), func(s refs.Step) bool { return s.Kind == refs.Index })
		if len(steps) == 2 && startsWith(steps, []string{"module", call.Name}) {
			edits = append(edits, renamedKeys(outputs.Expr, migration)...)
		}
	}
	return edits
}

// renamedKeys returns the edits for the keys of an object that name outputs which are gone.
func renamedKeys(expr hclsyntax.Expression, migration *infer.Migration) []Edit {
	var edits []Edit
	items, _ := hcl.ExprMap(expr) // any other value has no keys to edit
	for _, item := range items {
		key := hcl.ExprAsKeyword(item.Key)
		for _, output := range migration.Outputs {
			if string(output.Old) != key || migration.New.Outputs[key] != nil {
				continue
			}
			edit := Edit{Range: item.Key.Range(), Old: output.Old, New: output.New, Text: string(output.New)}
			if _, within := output.New.Cut(); within != "" || output.Through != outputs.Directly {
				edit.Obstacle = "its stand-in needs another form"
			}
			edits = append(edits, edit)
		}
	}
	return edits
}

// GoneVariables returns the references, in the assertions of some runs, to the variables that a module no longer has.
func (x *Index) GoneVariables(runs Runs, migration *infer.Migration) []refs.Use {
	return slices.DeleteFunc(usesIn(x.uses, runs), func(use refs.Use) bool {
		_, blocks := use.Argument()
		isGone := migration.Old.Variables[use.Name.Name] != nil && migration.New.Variables[use.Name.Name] == nil
		return use.Name.Kind != refs.Variable || !isGone || blocks[len(blocks)-1].Type == "variables"
	})
}

// Restored returns the edit that puts a formula over the new variables in place of a reference to an old one.
func Restored(use refs.Use, formula *infer.Formula) Edit {
	edit := Edit{Range: use.Range(), Old: outputs.Path(use.Name.String()), New: outputs.Path(formula.Text), Text: formula.Text}
	if argument, _ := use.Argument(); argument.Name == "expect_failures" {
		edit.Text = "var." + formula.Reads[0]
		return edit
	}
	switch expr := formula.Expr.(type) {
	case *hclsyntax.ScopeTraversalExpr, *hclsyntax.FunctionCallExpr:
		return edit
	case *hclsyntax.UnaryOpExpr:
		if around, ok := use.Parents[len(use.Parents)-1].(*hclsyntax.UnaryOpExpr); ok && around.Op == expr.Op && len(use.Tail) == 0 {
			edit.Range, edit.Text = around.Range(), formula.Text[1:]
		}
		return edit
	}
	edit.Text = "(" + formula.Text + ")"
	return edit
}
