package migrate

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/migrate/infer"
	"github.com/tfshift/tfshift/refactor/internal/migrate/outputs"
	"github.com/tfshift/tfshift/refactor/internal/migrate/readers"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/report"
)

// editReaders edits what reads the outputs of changed modules, in modules and in tests.
// The calls are sorted by size, so that a module is edited before those that call it are looked at.
func (r *round) editReaders(ctx context.Context, found []*call, suites []*suite) error {
	for len(found) > 0 {
		count, _ := slices.BinarySearchFunc(found, len(found[0].below)+1, func(c *call, size int) int { return len(c.below) - size })
		if err := r.editReadersOf(ctx, found[:count]); err != nil {
			return err
		}
		found = found[count:]
	}
	for _, s := range suites {
		migration, err := r.readyMigration(ctx, s.modules)
		if err != nil {
			return err
		}
		if migration != nil {
			r.editAssertions(ctx, s, migration)
		}
	}
	return nil
}

// editReadersOf takes calls of which none lies below another.
func (r *round) editReadersOf(ctx context.Context, calls []*call) error {
	var holders []*config.Module
	indexes, pending := map[*config.Module]*readers.Index{}, map[*config.Module][]reader{}
	for _, c := range calls {
		migration, err := r.readyMigration(ctx, c.modules)
		if err != nil {
			return err
		}
		if migration == nil {
			continue
		}
		relisted := c.relisted(migration)
		if len(migration.Outputs)+len(relisted) == 0 {
			continue
		}
		if indexes[c.holder] == nil {
			holders, indexes[c.holder] = append(holders, c.holder), readers.NewIndex(c.holder.Files, c.oldFiles)
		}
		edits := indexes[c.holder].OfCall(c.holder, c.block, c.oldBlock, outputs.For(migration.Outputs, c.deployed), migration.New)
		for _, output := range relisted {
			edits = append(edits, indexes[c.holder].OfRelisted(c.holder, c.block, output)...)
		}
		pending[c.holder] = append(pending[c.holder], c.readers(edits, migration)...)
		r.noteReshaped(c, migration)
		r.editInTests(c, migration)
	}
	for _, holder := range holders {
		for _, each := range r.worthMaking(pending[holder]) {
			if r.editReader(each.file, each.call.address, each.Edit) {
				r.touched[path.Dir(each.file.Name)] = true
			}
		}
	}
	return nil
}

// relisted returns the lists among a call's outputs that have become maps. Their keys are known only while its arguments are as they were.
func (c *call) relisted(migration *infer.Migration) []infer.Relisted {
	if slices.ContainsFunc(c.layers, (*layer).isEdited) {
		return nil
	}
	return slices.DeleteFunc(migration.RelistedFor(c.deployed), func(relisted infer.Relisted) bool {
		return slices.ContainsFunc(migration.Outputs, func(o outputs.Move) bool { return string(o.Old) == relisted.Old })
	})
}

// callOutput is an output of a call in a module.
type callOutput struct {
	holder       *config.Module
	call, output string
}

// noteReshaped records the outputs of a call that have changed within.
func (r *round) noteReshaped(c *call, migration *infer.Migration) {
	for _, output := range migration.Outputs {
		if name, within := output.Old.Cut(); within != "" {
			r.reshaped[callOutput{c.holder, c.block.Name, name}] = true
		}
	}
}

// awaitsOutput reports whether a caller passes on an output that has changed within, and cannot be
// evaluated until its call is upgraded. The value may then suit the new module as it stands.
func (r *round) awaitsOutput(u *upgrade) bool {
	isReshaped := func(reference hcl.Traversal) bool {
		name, _ := refs.Parse(reference)
		for i := range reference {
			if name.Kind == refs.Call && r.reshaped[callOutput{u.holder, name.Name, refs.StepName(reference, i)}] {
				return true
			}
		}
		return false
	}
	return len(r.reshaped) > 0 && slices.ContainsFunc(slices.Collect(maps.Values(u.current())), func(expr hclsyntax.Expression) bool {
		return u.refersTo(expr, map[string]bool{}, isReshaped) && term.Tuple(values(u.scopes, expr)...).Has(term.Failed)
	})
}

func (c *call) readers(edits []readers.Edit, migration *infer.Migration) []reader {
	all := make([]reader, len(edits))
	for i, edit := range edits {
		all[i] = reader{edit, c, renamed(c.holder.File(edit.Range.Filename), c.shownAs), migration.New.Outputs[edit.Old.Output()] != nil}
	}
	return all
}

func (r *round) editInTests(c *call, migration *infer.Migration) {
	if c.tested == nil {
		return
	}
	home := c.tested.New.Home
	runs := func(block *hclsyntax.Block) bool { return block.Type == "run" && moduleOf(block, home) == home }
	for _, test := range r.testFiles(c.tested) {
		for _, edit := range test.index().OfCallInRuns(test.file, runs, c.holder, c.block, migration) {
			r.editReader(test.file, c.address, edit)
		}
	}
}

// editAssertions edits what a test reads of its module: outputs, and variables that are gone.
func (r *round) editAssertions(ctx context.Context, s *suite, migration *infer.Migration) {
	index := s.index()
	for _, edit := range index.OfRuns(s.file, s.runs, migration) {
		r.editReader(s.file, "", edit)
	}
	for _, use := range index.GoneVariables(s.runs, migration) {
		if formula := r.formulaBack(ctx, s.modules, migration, use.Name.Name); formula != nil {
			r.editReader(s.file, "", readers.Restored(use, formula))
			continue
		}
		r.Findings = append(r.Findings, report.Finding{
			Rule: report.NotEdited, Address: use.Name.String(), Position: report.PositionOf(use.Range()),
			Message: "is gone, and this test reads it", Help: "Rewrite the assertion by hand.",
		})
	}
}

// formulaBack returns an old variable's value in terms of the new ones, or nil.
func (r *round) formulaBack(ctx context.Context, m modules, forward *infer.Migration, name string) *infer.Formula {
	for _, heir := range slices.Sorted(maps.Keys(forward.Formulas)) {
		if forward.Formulas[heir].Copies(name) {
			return infer.CopyOf(heir)
		}
	}
	back := r.reversals.Get(forward, func() *infer.Migration {
		migration, _ := infer.Infer(ctx, r.set.Env, m.current, m.old, infer.Declared{}) // without it, the caller gives a finding
		return migration
	})
	if back == nil || !slices.ContainsFunc(back.Groups, func(g *infer.Group) bool { return g.Exact && slices.Contains(g.New, name) }) {
		return nil
	}
	if formula := back.Formulas[name]; formula != nil && formula.Reads != nil {
		return formula
	}
	return nil
}

func spliceOf(file *config.File, edit readers.Edit) hclwrite.Edit {
	if file.JSON { // the reference stands within a string
		quoted := config.QuoteJSON(edit.Text)
		edit.Text = quoted[1 : len(quoted)-1]
	}
	return hclwrite.Edit{Start: edit.Range.Start.Byte, End: edit.Range.End.Byte, Text: edit.Text}
}

// editReader reports whether the edit is made, be it for another call that shares the file.
func (r *round) editReader(file *config.File, address string, edit readers.Edit) bool {
	if finding := r.refusal(file, address, edit.Range); finding != nil {
		r.Findings = append(r.Findings, *finding)
		return false
	}
	edit.Range.Filename = file.Name
	now := string(edit.New)
	if edit.New == edit.Old { // only a list that has been given keys keeps its path
		now = "a map"
	}
	change := strings.TrimPrefix(address+"."+string(edit.Old), ".") + " is now " + now
	if edit.Obstacle != "" {
		r.Findings = append(r.Findings, report.Finding{
			Rule: report.NotEdited, Position: report.PositionOf(edit.Range),
			Message: change + ", but this is not edited: " + edit.Obstacle + ".", Help: "Make the change by hand.",
		})
		return false
	}
	at := sitePlace{r.realName(file.Name), edit.Range.Start.Byte}
	if r.read[at] {
		return true
	}
	r.read[at] = true
	r.edit(file, spliceOf(file, edit))
	summary := report.Edit{Position: report.PositionOf(edit.Range), Summary: change}
	if n := len(r.Edits); n == 0 || r.Edits[n-1].Summary != summary.Summary || r.Edits[n-1].Position.Line != summary.Position.Line {
		r.Edits = append(r.Edits, summary)
	}
	return true
}
