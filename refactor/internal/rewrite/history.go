package rewrite

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/refs"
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

// Vacant returns an error if a name is taken: by a declaration, or by a moved
// or removed block that would catch whatever came to bear it.
func (w *Workspace) Vacant(name refs.Name) error {
	if others := w.Declarations[name]; others != nil {
		return Problem(others[0].NameRange(), name.String()+" is taken", "Choose another name.")
	}
	if !name.Stateful() {
		return nil
	}
	for _, removed := range w.Config.Removed {
		if removed.From == name.Address() {
			return Problem(removed.Block.DefRange(), name.String()+" is taken by a removed block", pastNameHelp)
		}
	}
	for _, moved := range w.Config.Moved {
		if moved.From.Block() == name.Address() && !w.undone[moved] {
			return Problem(moved.Block.DefRange(), name.String()+" is taken by a moved block", pastNameHelp)
		}
	}
	return nil
}

const pastNameHelp = "A state may still hold another object under that name. Choose another, or delete the block if every state has applied it."
