package planmatch

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/internal/relocate"
)

// pairing returns the result as the proposer of moved blocks takes it.
func (m *matching) pairing(static *relocate.Pairing) *relocate.Pairing {
	result := &relocate.Pairing{New: m.layout()}
	start, all := func(c *evidence.Change) addr.Instance { return c.Addr }, m.doubts
	if static != nil {
		start = func(c *evidence.Change) addr.Instance { return c.Was }
		result.Statements, all = static.Statements, slices.Concat(m.doubts, static.Doubts)
	}
	doubts := m.openDoubts(all)
	for _, c := range m.old {
		result.State = append(result.State, start(c))
		if current := m.newOf[c]; current != nil {
			pair := m.pairs[c]
			pair.From, pair.To = start(c), current.Addr
			result.Pairs = append(result.Pairs, pair)
			continue
		}
		result.Unpaired = append(result.Unpaired, start(c))
		if doubt, has := doubts[c.Was]; has {
			doubt.Old = start(c)
			result.Doubts = append(result.Doubts, doubt)
		}
	}
	result.Old = layoutOf(result.State)
	result.Landings = moves.NewSet(result.Statements).Apply(result.State, result.New, m.target())
	return result
}

// openDoubts returns, by old object, the last of the doubts that still has a free candidate.
func (m *matching) openDoubts(all []relocate.Doubt) map[addr.Instance]relocate.Doubt {
	doubts := map[addr.Instance]relocate.Doubt{}
	for _, doubt := range all {
		doubt.Candidates = slices.DeleteFunc(slices.Clone(doubt.Candidates), func(address addr.Instance) bool {
			c := m.Plan.At(address)
			return c == nil || c.Action != evidence.Create || m.oldOf[c] != nil
		})
		if len(doubt.Candidates) > 0 {
			doubts[doubt.Old] = doubt
		}
	}
	return doubts
}
