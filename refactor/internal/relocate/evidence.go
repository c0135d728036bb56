package relocate

import (
	"cmp"
	"iter"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/compact"
)

// withEvidence gives each block the evidence of the pairs that it serves. An edited one goes before any other.
func withEvidence(blocks []compact.Block, pairings ...*Pairing) []block {
	if len(blocks) == 0 {
		return nil
	}
	served := make(map[addr.Instance]*Pair, 2*len(blocks))
	for _, b := range blocks {
		served[b.From], served[b.To] = nil, nil
	}
	for _, pairing := range pairings {
		for i := range pairing.Pairs {
			pair := &pairing.Pairs[i]
			if pair.From == pair.To {
				continue
			}
			for end := range endsAround(pair.To, pair.From) {
				if best, isEnd := served[end]; isEnd && (best == nil || pair.Edited && !best.Edited) {
					served[end] = pair
				}
			}
		}
	}
	described := make([]block, len(blocks))
	for i, b := range blocks {
		described[i] = block{b, describe(cmp.Or(served[b.To], served[b.From]))}
	}
	return described
}

// endsAround yields each end of a block that could name some addresses, or a module around them.
func endsAround(addresses ...addr.Instance) iter.Seq[addr.Instance] {
	return func(yield func(addr.Instance) bool) {
		for _, at := range addresses {
			for ; at != (addr.Instance{}); at = (addr.Instance{Module: at.Container()}) {
				if !yield(at) || !yield(at.Block()) {
					return
				}
			}
		}
	}
}

func describe(pair *Pair) string {
	switch {
	case pair == nil:
		return "a step on the way"
	case pair.Edited:
		return string(pair.Evidence) + ", with an edit"
	}
	return string(pair.Evidence)
}
