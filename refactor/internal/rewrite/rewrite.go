// Package rewrite is the ground that the commands which make a refactor stand
// on: a module's declarations and references, its callers, and edits to them.
//
// References are found by syntax and scope, in the files of both engines and in
// tests. Only the bytes of an edit change. Nothing here gives a verdict: the
// prover judges the draft that results, like any other change.
package rewrite

import (
	"fmt"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/draft"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/relocate"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/report"
)

// Rewrite is what a command has done to the tree.
type Rewrite struct {
	Draft  *draft.Draft
	Blocks []report.Block
	Edits  []report.Edit
	Notes  []report.Finding
	// Renamed holds the new names of variables and outputs.
	Renamed map[refs.Name]refs.Name
	// ChangesOutputs says that other outputs are bound to change, as they hold a renamed one.
	ChangesOutputs bool
	// Refine, unless nil, gives the pairs of each deployment. The moved blocks
	// for those rest on its values, and are yet to be placed.
	Refine func(*scenario.Scenario, *relocate.Pairing) (*relocate.Pairing, error)
}

// Begin makes edits in a new draft.
func (w *Workspace) Begin(edits *Edits) (*Rewrite, error) {
	r := &Rewrite{Draft: draft.New(w.Tree.Tree)}
	return r, edits.Apply(r.Draft)
}

// Log notes an edit for the report.
func (r *Rewrite) Log(at hcl.Range, format string, args ...any) {
	r.Edits = append(r.Edits, report.Edit{Position: report.PositionOf(at), Summary: fmt.Sprintf(format, args...)})
}

// Move is a moved block to write.
type Move struct{ From, To addr.Instance }

// In returns the report's entry for the move as written in a file.
func (m Move) In(file, evidence string) report.Block {
	return report.Block{Kind: report.Moved, From: m.From.String(), To: m.To.String(), File: file, Evidence: evidence}
}

// AddMoves writes moved blocks into the module.
func (w *Workspace) AddMoves(r *Rewrite, moves []Move, evidence string) error {
	if len(moves) == 0 {
		return nil
	}
	texts := make([]string, len(moves))
	for i, move := range moves {
		texts[i] = draft.MovedBlock(move.From, move.To)
	}
	file, err := r.Draft.AddBlocks(w.Set.Home(w.Own, r.Draft.Tree()), report.Moved, texts)
	for _, move := range moves {
		r.Blocks = append(r.Blocks, move.In(file, evidence))
	}
	return err
}
