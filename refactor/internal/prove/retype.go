package prove

import (
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/transfer"
)

// carriedOver returns an old object's arguments as its new type holds them, and
// false if a move between the two types is not known to work.
func (o *Outcome) carriedOver(before, after *graph.Instance) (*term.Term, bool) {
	from, to := before.Addr.Resource.Type, after.Addr.Resource.Type
	if from == to {
		return before.Args, true
	}
	args := transfer.Retyped(o.env.Providers, from, before.Args)[to]
	return args, args != nil && transfer.MovesTo(o.New.Root.Target, to)
}
