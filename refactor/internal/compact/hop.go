package compact

import "github.com/tfshift/tfshift/refactor/addr"

// hop is a move of a whole block or of one instance, before it is spelled.
type hop struct {
	from, to addr.Instance
	whole    bool
}

func wholeHop(from, to addr.Instance) hop { return hop{from.Block(), to.Block(), true} }

func (b Block) hop() hop { return hop{b.From, b.To, b.statement().Whole()} }

func (h hop) reverse() hop { return hop{h.to, h.from, h.whole} }

// carry returns where the hop takes address, if it covers it.
func (h hop) carry(address addr.Instance) (addr.Instance, bool) {
	for at := address; at != (addr.Instance{}); at = enclosing(at) {
		to := h.to
		switch {
		case h.whole && at.Block() == h.from:
			to = to.WithKey(at.LastKey())
		case at != h.from:
			continue
		}
		if !at.IsModule() {
			return to, true
		}
		rel, _ := address.Within(at.Module)
		return rel.In(to.Module), true
	}
	return address, false
}

// spell returns the blocks that make the hop. One block between two keyless
// instances would mean the whole resource or call, which the engine rejects if
// the old name is in use again. So that hop stops over at a key of its
// destination, which cannot be declared.
func (h hop) spell() []Block {
	first := h.first()
	if first.To == h.to {
		return []Block{first}
	}
	return []Block{first, {first.To, h.to}}
}

// first returns the first block of [hop.spell].
func (h hop) first() Block {
	if h.whole || h.from.LastKey() != addr.NoKey || h.to.LastKey() != addr.NoKey {
		return Block{h.from, h.to}
	}
	return Block{h.from, h.to.WithKey(stopover)}
}

var stopover = addr.StringKey("moved")
