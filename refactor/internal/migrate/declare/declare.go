// Package declare reads the migration blocks of .tfshift.hcl.
//
// A migration applies to the change that adds it, so a file can keep those of
// every release, and a caller that skips a version replays them in order. An
// argument, block or name that is not known is an error.
package declare

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/migrate/infer"
	"github.com/tfshift/tfshift/refactor/internal/migrate/outputs"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/source"
)

// Migration is one migration block.
type Migration struct {
	// Module is the folder of the module that it is about.
	Module string
	// Text is its content without white space, by which it is known in another version of the file.
	Text string

	variables, outputs []*hclsyntax.Block
	src                []byte
}

type decoder struct{ diags hcl.Diagnostics }

func (d *decoder) errorf(at hcl.Range, summary, detail string, args ...any) {
	d.diags = append(d.diags, &hcl.Diagnostic{Severity: hcl.DiagError, Summary: summary, Detail: fmt.Sprintf(detail, args...), Subject: &at})
}

// Decode checks the form of migration blocks that were read from a tree.
func Decode(tree source.Tree, blocks hclsyntax.Blocks) ([]*Migration, error) {
	var d decoder
	var migrations []*Migration
	for _, block := range blocks {
		name := block.TypeRange.Filename
		src, err := tree.ReadFile(name)
		if err != nil {
			return nil, err
		}
		m := &Migration{Module: path.Dir(name), src: src}
		d.migration(m, block)
		migrations = append(migrations, m)
	}
	if d.diags.HasErrors() {
		return nil, d.diags
	}
	return migrations, nil
}

func (d *decoder) migration(m *Migration, block *hclsyntax.Block) {
	if len(block.Labels) > 1 {
		d.errorf(block.LabelRanges[1], "Extraneous label", "A migration has at most one label, which is for people.")
	}
	d.only(block.Body, "module")
	if module := block.Body.Attributes["module"]; module != nil {
		if dir, diags := module.Expr.Value(nil); diags.HasErrors() || dir.IsNull() || dir.Type() != cty.String {
			d.errorf(module.Expr.Range(), "Invalid module", "The module's folder is needed here, as a string.")
		} else {
			m.Module = path.Join(m.Module, dir.AsString())
		}
	}
	seen := map[string]bool{}
	m.Text = strings.Join(block.Labels, "")
	for _, inner := range block.Body.Blocks {
		switch {
		case inner.Type != "variable" && inner.Type != "output":
			d.errorf(inner.TypeRange, "Unsupported block type", "A migration holds variable and output blocks, not %q.", inner.Type)
		case len(inner.Labels) != 1 || inner.Body.Attributes["value"] == nil || len(inner.Body.Blocks) > 0:
			d.only(inner.Body, "value")
			d.errorf(inner.TypeRange, "Invalid block", `It is written %s "NAME" { value = ... }.`, inner.Type)
		case seen[inner.Type+" "+inner.Labels[0]]:
			d.errorf(inner.LabelRanges[0], "Duplicate block", "This migration already has %s %q.", inner.Type, inner.Labels[0])
		default:
			seen[inner.Type+" "+inner.Labels[0]] = true
			m.Text += strings.Join(strings.Fields(string(inner.Range().SliceBytes(m.src))), "")
			d.entry(m, inner)
		}
	}
}

func (d *decoder) entry(m *Migration, block *hclsyntax.Block) {
	d.only(block.Body, "value")
	if block.Type == "output" {
		m.outputs = append(m.outputs, block)
		if outputPath(block) == "" {
			d.errorf(valueOf(block).Range(), "Invalid value", "An old output's value is a new output or a part of one, such as output.connection.host.")
		}
		return
	}
	m.variables = append(m.variables, block)
	for _, reference := range valueOf(block).Variables() {
		if name, _ := refs.Parse(reference); name.Kind != refs.Variable {
			d.errorf(reference.SourceRange(), "Invalid reference", "A new variable's value can refer only to the old variables, as var.NAME.")
		}
	}
}

func (d *decoder) only(body *hclsyntax.Body, allowed string) {
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		if name != allowed {
			d.errorf(body.Attributes[name].NameRange, "Unsupported argument", "An argument named %q is not expected here; the only one is %q.", name, allowed)
		}
	}
}

func valueOf(block *hclsyntax.Block) hclsyntax.Expression { return block.Body.Attributes["value"].Expr }

// outputPath returns the steps after "output." in a block's value, or "" if it is anything else.
func outputPath(block *hclsyntax.Block) outputs.Path {
	traversal, diags := hcl.AbsTraversalForExpr(valueOf(block))
	if diags.HasErrors() || traversal.RootName() != "output" || !hclsyntax.ValidIdentifier(refs.StepName(traversal, 1)) {
		return ""
	}
	path := outputs.Path(refs.StepName(traversal, 1))
	for _, step := range traversal[2:] {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			path = path.Step(cty.StringVal(step.Name))
		case hcl.TraverseIndex:
			path = path.Step(step.Key)
		}
	}
	return path
}

// Compose joins the migrations between two versions of a module, oldest first, into one.
func Compose(migrations []*Migration, old, current *config.Module) (infer.Declared, error) {
	var d decoder
	formulas, last := map[string]*infer.Formula{}, map[string]*hclsyntax.Block{}
	var moves []outputs.Move
	for _, m := range migrations {
		earlier := maps.Clone(formulas)
		for _, block := range m.variables {
			for _, reference := range valueOf(block).Variables() {
				delete(last, refs.StepName(reference, 1))
			}
		}
		for _, block := range m.variables {
			formulas[block.Labels[0]], last[block.Labels[0]] = d.formula(m.src, valueOf(block), earlier, old), block
		}
		moves = d.outputs(moves, m.outputs, old)
	}
	for _, name := range slices.Sorted(maps.Keys(last)) {
		if current.Variables[name] == nil {
			d.errorf(last[name].LabelRanges[0], "Unknown variable", "The new version of the module has no variable named %q.", name)
		}
	}
	if d.diags.HasErrors() {
		return infer.Declared{}, d.diags
	}
	maps.DeleteFunc(formulas, func(name string, _ *infer.Formula) bool { return current.Variables[name] == nil })
	moves = slices.DeleteFunc(moves, func(o outputs.Move) bool { return current.Outputs[o.New.Output()] == nil })
	return infer.Declared{Formulas: formulas, Outputs: moves}, nil
}

// formula returns an expression with what earlier migrations made of each variable in its place.
func (d *decoder) formula(src []byte, expr hclsyntax.Expression, earlier map[string]*infer.Formula, old *config.Module) *infer.Formula {
	start := expr.Range().Start.Byte
	var edits []hclwrite.Edit
	for _, reference := range expr.Variables() {
		name, at := refs.StepName(reference, 1), reference[:2].SourceRange()
		switch {
		case earlier[name] != nil:
			text := earlier[name].Text
			if _, plain := earlier[name].Expr.(*hclsyntax.ScopeTraversalExpr); !plain {
				text = "(" + text + ")"
			}
			edits = append(edits, hclwrite.Edit{Start: at.Start.Byte - start, End: at.End.Byte - start, Text: text})
		case old.Variables[name] == nil:
			d.errorf(at, "Unknown variable", "The old version of the module has no variable named %q.", name)
		}
	}
	text, _ := hclwrite.Splice(expr.Range().SliceBytes(src), edits) // references do not overlap
	formula := infer.ParseFormula(string(text))
	if formula == nil {
		d.errorf(expr.Range(), "Invalid value", "It cannot be joined with the migrations before it.")
	}
	return formula
}

func (d *decoder) outputs(earlier []outputs.Move, blocks []*hclsyntax.Block, old *config.Module) []outputs.Move {
	moves := slices.Clone(earlier)
	for _, block := range blocks {
		name, known := block.Labels[0], false
		for i, output := range earlier {
			if start, within := output.New.Cut(); start == name {
				moves[i].New, known = outputPath(block)+within, true
			}
		}
		switch {
		case known:
		case old.Outputs[name] == nil:
			d.errorf(block.LabelRanges[0], "Unknown output", "The old version of the module has no output named %q.", name)
		default:
			moves = append(moves, outputs.Move{Old: outputs.Path(name), New: outputPath(block)})
		}
	}
	return moves
}
