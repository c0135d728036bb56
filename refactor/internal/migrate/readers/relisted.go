package readers

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/migrate/infer"
	"github.com/tfshift/tfshift/refactor/internal/migrate/outputs"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// OfRelisted returns the edits for what reads a list of a call's that has become a map: a
// position becomes its key, and the whole becomes its values if those keep their order.
func (x *Index) OfRelisted(holder *config.Module, call *config.Call, output infer.Relisted) []Edit {
	var edits []Edit
	for _, selection := range selectorOf(x.named, holder, call)() {
		found := x.steps[placeOf(selection.Step)]
		if selection.Name != output.Old || output.New == output.Old && !found.unchanged {
			continue
		}
		if selection.mixed || found.inSplat || found.dependency || x.lookups[placeOf(selection.Step)] {
			continue
		}
		edit := Edit{Range: selection.Range, Old: outputs.Path(output.Old), New: outputs.Path(output.New), Text: "." + output.New}
		switch i, isLiteral := position(found.rest[1:]); {
		case selection.shared: // each call has keys of its own
			edits = append(edits, Edit{Range: edit.Range, Old: edit.Old, New: edit.New, Obstacle: readsOthers})
		case isLiteral && i < len(output.Keys):
			edit.Range = hcl.RangeBetween(selection.Range, found.rest[1].Range)
			edit.Text += "[" + hclwrite.Quote(output.Keys[i]) + "]"
			edits = append(edits, edit)
		case output.Sorted:
			edits = append(edits, found.wrapped("values(", edit, ")")...)
		}
	}
	return edits
}

// position returns the number by which some steps start to select, if that is written out.
func position(steps []refs.Step) (int, bool) {
	if len(steps) == 0 || steps[0].Kind != refs.Index {
		return 0, false
	}
	key, diags := steps[0].Key.Value(nil)
	if diags.HasErrors() || key.IsNull() || key.Type() != cty.Number {
		return 0, false
	}
	i, isWhole := term.FromValue(key).Int()
	return i, isWhole && i >= 0
}
