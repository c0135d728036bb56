package planmatch

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/internal/relocate"
)

// Blocks is what the moved, import and removed blocks of a patched tree say.
type Blocks struct {
	Moved  []moves.Statement
	Target engine.Target
	// Imported holds the new instances that are imported.
	Imported map[addr.Instance]bool
	// Forgets reports whether an object at an undeclared address is forgotten. It may be nil.
	Forgets func(addr.Instance) bool
}

// Forecast returns the changes that are expected once the tree has the blocks,
// or nil if those do nothing that the plan does not. pairing is what [Refine]
// returned. A forecast is for the report of a patch, and never a gate.
func Forecast(plan *evidence.Plan, pairing *relocate.Pairing, blocks Blocks) []*evidence.Change {
	pairs := make(map[addr.Instance]relocate.Pair, len(pairing.Pairs))
	for _, pair := range pairing.Pairs {
		pairs[pair.From] = pair
	}
	var changes, waiting []*evidence.Change
	filled, differs := map[addr.Instance]bool{}, false
	old := oldObjects(plan)
	for i, landing := range moves.NewSet(blocks.Moved).Apply(pairing.State, pairing.New, blocks.Target) {
		c, pair := *old[i], pairs[pairing.State[i]]
		switch {
		case landing.At != c.Addr && (len(landing.Via) > 0 || pair.To != c.Addr): // or else by a block that only the engine has seen
			land(&c, landing.At, plan.At(landing.At), pair)
		case c.IsEdit() && !pair.Edited && !differsAlready(&c):
			waiting = append(waiting, &c)
		}
		if c.Action == evidence.Delete && blocks.Forgets != nil && blocks.Forgets(c.Addr) {
			c.Action = evidence.Forget
		}
		changes = append(changes, &c)
		filled[c.Addr] = true
		differs = differs || c.Addr != old[i].Addr || c.Action != old[i].Action
	}
	for _, planned := range plan.Changes {
		c := *planned
		switch {
		case !c.Declared() || filled[c.Addr]:
			continue
		case c.Action == evidence.Create && blocks.Imported[c.Addr]:
			c.Action, differs = evidence.NoOp, true
		case c.InState():
			c.Was, c.Action, c.Arguments = c.Addr, evidence.Create, nil
		}
		changes = append(changes, &c)
	}
	if !differs {
		return nil
	}
	settleWaiting(changes, waiting)
	return changes
}

// land makes c the change to an object that moves to another address, for which the plan has planned.
func land(c *evidence.Change, at addr.Instance, planned *evidence.Change, pair relocate.Pair) {
	c.Addr, c.Reason, c.Arguments = at, "", nil
	switch {
	case planned == nil || !planned.Declared():
		c.Action = evidence.Delete
	case pair.To == at && !pair.Edited:
		c.Action = evidence.NoOp
	default:
		c.Action, c.Arguments = evidence.MayAlter, evidence.Differing(c.Old.Attributes, planned.After, planned.Unknown)
		if len(c.Arguments) > 0 && c.Was.Resource.Type == at.Resource.Type {
			c.Action = evidence.Alter
		}
	}
}

func oldObjects(plan *evidence.Plan) []*evidence.Change {
	return slices.DeleteFunc(slices.Clone(plan.Changes), func(c *evidence.Change) bool { return !c.InState() || c.Old == nil })
}

// differsAlready reports whether a change has a cause that no move can take away.
func differsAlready(c *evidence.Change) bool {
	return c.IsForced() || !evidence.Masks(c.Unknown) || len(evidence.Differing(c.Old.Attributes, c.After, c.Unknown)) > 0
}

// settleWaiting decides the changes that come only from unknown values. They
// go away with the moves, unless something else still changes.
func settleWaiting(changes, waiting []*evidence.Change) {
	for _, c := range waiting {
		c.Action, c.Reason, c.Arguments = evidence.NoOp, "", nil
	}
	if slices.ContainsFunc(changes, func(c *evidence.Change) bool { return c.Declared() && c.Action != evidence.NoOp }) {
		for _, c := range waiting {
			c.Action = evidence.MayAlter
		}
	}
}
