package rewrite

import (
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/internal/refs"
)

// withComments widens a block or an argument to the comments that belong to it.
func (f *Files) withComments(at hcl.Range) hcl.Range {
	comments, known := f.comments[at.Filename]
	if !known {
		comments = hclwrite.CommentsIn(f.Holding(at).Bytes)
		f.comments[at.Filename] = comments
	}
	return comments.Around(at)
}

// Movable returns the one declaration of a name, or refuses if its text cannot go elsewhere.
func (w *Workspace) Movable(name refs.Name) (Declaration, error) {
	all := w.Declarations[name]
	switch first := all[0]; {
	case len(all) > 1:
		return first, Refuse(all[1].NameRange(), name.String()+" is declared in more than one file.", "Merge the declarations into one first.")
	case first.Scoped:
		return first, Refuse(first.NameRange(), name.String()+" belongs to a check block.", "Take it out of the check first.")
	case w.Tree.Holding(first.Range()).JSON:
		return first, Refuse(first.NameRange(), name.String()+" is written in JSON.", "Convert it to native syntax first.")
	default:
		return first, nil
	}
}

// Lift takes declarations out of their files, with their comments and the edits
// within them, and returns their text. Locals come first, in one block. The
// first block that is not a local leaves its place to successor, unless that is "".
func (w *Workspace) Lift(edits *Edits, declarations []Declaration, successor string) string {
	var locals, blocks []string
	for _, d := range declarations {
		at := w.Tree.withComments(d.Range())
		if d.Local != nil {
			locals = append(locals, "  "+edits.Take(at)+"\n")
			continue
		}
		blocks = append(blocks, edits.Take(at)+"\n")
		if len(blocks) == 1 && successor != "" {
			edits.Replace(at, successor)
		} else {
			edits.Remove(at)
		}
	}
	w.removeLocals(edits, declarations)
	if len(locals) > 0 {
		blocks = append([]string{hclwrite.Format("locals {\n" + strings.Join(locals, "") + "}\n")}, blocks...)
	}
	return strings.Join(blocks, "\n")
}

// removeLocals removes a whole locals block where nothing of it would be left.
func (w *Workspace) removeLocals(edits *Edits, declarations []Declaration) {
	lifted := map[hcl.Range]int{}
	for _, d := range declarations {
		lifted[d.Block.Range()]++
	}
	for _, d := range declarations {
		switch {
		case d.Local == nil:
		case lifted[d.Block.Range()] == len(d.Block.Body.Attributes) && !w.hasLooseComments(d):
			edits.Remove(d.Block.Range())
		default:
			edits.Remove(w.Tree.withComments(d.Range()))
		}
	}
}

// hasLooseComments reports whether a local's block has comments that belong to none of its locals.
func (w *Workspace) hasLooseComments(d Declaration) bool {
	rest := w.Tree.NewEdits()
	for _, local := range d.Block.Body.Attributes {
		rest.Replace(w.Tree.withComments(local.SrcRange), "")
	}
	return strings.ContainsAny(rest.Take(d.Block.Range()), "#/")
}
