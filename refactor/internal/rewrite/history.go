package rewrite

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
)

// Undo writes a move back to an address that earlier blocks led away from,
// which as one more block would close a cycle. It takes that address out of
// their chain, so that a state at any point of it still arrives, and returns
// the file of the block that now holds the move. For any other move it returns "".
func (w *Workspace) Undo(edits *Edits, move Move) string {
	first := w.leaving(move.To)
	if first == nil || !w.leads(first.To, move.From) {
		return ""
	}
	w.undone[first] = true
	aim := func(moved *config.Moved, end string, at addr.Instance) {
		edits.Replace(moved.Block.Body.Attributes[end].Expr.Range(), at.String())
	}
	aim(first, "from", move.From)
	aim(first, "to", move.To)
	for _, moved := range w.Config.Moved {
		if moved.To.Block() == move.To {
			aim(moved, "to", first.To.WithKey(moved.To.LastKey()))
		}
	}
	return first.Block.Range().Filename
}

// leaving returns the block that moves the whole of a resource or call away, or nil.
func (w *Workspace) leaving(address addr.Instance) *config.Moved {
	i := slices.IndexFunc(w.Config.Moved, func(moved *config.Moved) bool { return moved.From == address && moved.To == moved.To.Block() })
	if i < 0 {
		return nil
	}
	return w.Config.Moved[i]
}

func (w *Workspace) leads(from, to addr.Instance) bool {
	for range w.Config.Moved { // a bound, since the blocks may hold a cycle already
		next := w.leaving(from)
		if from == to || next == nil {
			break
		}
		from = next.To
	}
	return from == to
}
