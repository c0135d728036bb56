package planmatch

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/internal/relocate"
)

// Forecast returns the changes that are expected once the tree has the given
// moved blocks, or nil if those move nothing that the plan does not. pairing is
// what [Refine] returned. A forecast is for the report of a patch, and never a gate.
func Forecast(plan *evidence.Plan, pairing *relocate.Pairing, statements []moves.Statement, target engine.Target) []*evidence.Change {
	pairs := make(map[addr.Instance]relocate.Pair, len(pairing.Pairs))
	for _, pair := range pairing.Pairs {
		pairs[pair.From] = pair
	}
	var changes, waiting []*evidence.Change
	filled, moved := map[addr.Instance]bool{}, false
	old := oldObjects(plan)
	for i, landing := range moves.NewSet(statements).Apply(pairing.State, pairing.New, target) {
		c, pair := *old[i], pairs[pairing.State[i]]
		if len(landing.Via) == 0 && pair.To == c.Addr {
			landing.At = c.Addr // by a block that only the engine has seen, if any
		}
		switch planned := plan.At(landing.At); {
		case landing.At == c.Addr:
			if isEdit(&c) && !pair.Edited && !differsAlready(&c) {
				waiting = append(waiting, &c)
			}
		case planned == nil || !planned.Declared():
			c.Addr, c.Action, c.Arguments, moved = landing.At, evidence.Delete, nil, true
		default:
			c.Addr, c.Action, c.Reason, moved = landing.At, evidence.NoOp, "", true
			if c.Arguments = evidence.Differing(c.Old.Attributes, planned.After, planned.Unknown); pair.Edited || pair.To != c.Addr {
				c.Action = evidence.MayAlter
			}
			if c.Action != evidence.NoOp && len(c.Arguments) > 0 {
				c.Action = evidence.Alter
			}
		}
		changes, filled[c.Addr] = append(changes, &c), true
	}
	if !moved {
		return nil
	}
	for _, c := range plan.Changes {
		if created := *c; c.Declared() && !filled[c.Addr] {
			if c.InState() {
				created.Was, created.Action, created.Arguments = c.Addr, evidence.Create, nil
			}
			changes = append(changes, &created)
		}
	}
	settleWaiting(changes, waiting)
	return changes
}

func oldObjects(plan *evidence.Plan) []*evidence.Change {
	return slices.DeleteFunc(slices.Clone(plan.Changes), func(c *evidence.Change) bool { return !c.InState() || c.Old == nil })
}

func isEdit(c *evidence.Change) bool {
	return c.Action == evidence.Update || c.Action == evidence.Replace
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
	if slices.ContainsFunc(changes, func(c *evidence.Change) bool {
		return c.Declared() && c.Action != evidence.NoOp
	}) {
		for _, c := range waiting {
			c.Action = evidence.MayAlter
		}
	}
}
