package prove

import (
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// carriedOver returns an old object's arguments as its new type holds them, and
// false if a move between the two types is not known to work.
func (o *Outcome) carriedOver(before, after *graph.Instance) (*term.Term, bool) {
	return before.Args, before.Addr.Resource.Type == after.Addr.Resource.Type
}
