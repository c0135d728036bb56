package rewrite

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
)

// Undo makes room for a move back to an address that earlier blocks led away
// from, which would close a cycle. It takes that address out of their chain, so
// that a state at any point of it still arrives. Otherwise it does nothing.
func (w *Workspace) Undo(edits *Edits, move Move) {
	first := w.leaving(move.To)
	if first == nil || !w.leads(first.To, move.From) {
		return
	}
	w.undone[first] = true
	edits.Remove(w.Tree.WithComments(first.Block.Range()))
	for _, moved := range w.Config.Moved {
		if moved.To.Block() == move.To {
			edits.Replace(moved.Block.Body.Attributes["to"].Expr.Range(), first.To.WithKey(moved.To.LastKey()).String())
		}
	}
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
