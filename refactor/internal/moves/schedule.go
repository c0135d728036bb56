package moves

import "slices"

// schedule is the order in which the engine runs statements, each once.
type schedule struct {
	rules  []*rule
	ends   *node[ends]
	order  []*rule
	cycles [][]*rule // if there is one, the engine runs nothing
	// shares holds the rules that may have an end in common with another.
	shares map[*rule]bool
	// unordered links each change of module keys with the deeper rules that may
	// run before or after it, and those with it.
	unordered map[*rule][]*rule
}

// ends lists, by position, the rules that start or end at one path.
type ends struct{ from, to []int }

func (e ends) side(isFrom bool) []int {
	if isFrom {
		return e.from
	}
	return e.to
}

func newSchedule(rules []*rule) schedule {
	s := schedule{rules: make([]*rule, 0, len(rules)), ends: &node[ends]{}, shares: map[*rule]bool{}, unordered: map[*rule][]*rule{}}
	seen := map[identity]bool{} // of the rules that share a source, as any repeat does
	for _, r := range rules {
		from := &s.ends.ensure(r.from).value
		if len(from.from) > 0 && !r.implicit {
			seen[s.rules[from.from[0]].identity()] = true
			if seen[r.identity()] {
				continue
			}
			seen[r.identity()] = true
		}
		to := &s.ends.ensure(r.to).value
		from.from, to.to = append(from.from, len(s.rules)), append(to.to, len(s.rules))
		s.rules = append(s.rules, r)
	}
	rules, s.order = s.rules, make([]*rule, 0, len(s.rules))
	components(s.prerequisites(), func(members []int) {
		if len(members) == 1 {
			s.order = append(s.order, rules[members[0]])
			return
		}
		var cycle []*rule
		for _, i := range slices.Sorted(slices.Values(members)) {
			cycle = append(cycle, rules[i])
		}
		s.cycles = append(s.cycles, cycle)
	})
	return s
}

// prerequisites lists, for each rule, those that run before it: a rule waits
// for whatever fills its source, for a container to arrive before it acts
// inside, and for all that happens inside its own source.
func (s *schedule) prerequisites() [][]int {
	before := make([][]int, len(s.rules))
	// A change of module keys has the child's statements inside both of its
	// ends. It waits for no deeper statement, or the two would always wait for
	// each other. That leaves it no order with one that names a key itself.
	nest := func(later, earlier int) {
		switch l, e := s.rules[later], s.rules[earlier]; {
		case l.depth >= e.depth || !l.rekeys():
			before[later] = append(before[later], earlier)
		case len(l.from) > e.depth:
			s.unordered[l], s.unordered[e] = append(s.unordered[l], e), append(s.unordered[e], l)
		}
	}
	for i, r := range s.rules {
		for side, end := range []path{r.from, r.to} {
			isFrom := side == 0
			s.ends.along(end, func(n *node[ends], depth int) {
				// A call and its instances chain with each other.
				chains := depth == len(end) || r.From.IsModule() && !r.Whole() && depth == len(end)-1
				for _, j := range n.value.to {
					if chains && isFrom {
						before[i] = append(before[i], j)
					} else if depth < len(end) {
						nest(i, j)
					}
				}
				if depth < len(end) {
					for _, j := range n.value.from {
						nest(j, i)
					}
				} else if slices.ContainsFunc(n.value.side(isFrom), func(j int) bool { return j != i }) {
					s.shares[r] = true
				}
			})
		}
	}
	return before
}

// races reports whether, in one instance of its scope, a rule has the same
// source (or destination) as a different move. Nothing orders the two, and the
// engine objects only if that module instance is still declared.
func (s *schedule) races(r *rule, scope path, isFrom bool) bool {
	end, other := scope.join(r.from[r.depth:]), scope.join(r.to[r.depth:])
	if !isFrom {
		end, other = other, end
	}
	found := false
	s.ends.along(end, func(n *node[ends], depth int) {
		found = found || depth == len(end) && slices.ContainsFunc(n.value.side(isFrom), func(i int) bool {
			rival := s.rules[i]
			theirs := rival.from
			if isFrom {
				theirs = rival.to
			}
			return !slices.Equal(other, end[:rival.depth].join(theirs[rival.depth:]))
		})
	})
	return found
}
