package match

// nearest holds, for each node of either side, the least distance at which it has been offered a candidate.
type nearest map[*node]offer

type offer struct {
	only     *node // nil if there are several at that distance
	distance int
}

// offer makes two nodes candidates of each other.
func (b nearest) offer(old, current *node, distance int) {
	b.note(old, offer{current, distance})
	b.note(current, offer{old, distance})
}

func (b nearest) note(n *node, next offer) {
	switch known, offered := b[n]; {
	case !offered || next.distance < known.distance:
		b[n] = next
	case next.distance == known.distance && next.only != known.only:
		b[n] = offer{nil, next.distance}
	}
}

// pairNearest pairs the nodes that are each other's one nearest candidate.
func (m *matcher) pairNearest(before []*node, best nearest, evidence Evidence) (found bool) {
	for _, old := range before {
		if current := best[old].only; current != nil && best[current].only == old {
			m.pair(old, current, evidence)
			found = true
		}
	}
	return found
}
