package infer

import "slices"

// trial is a guess and what came of it.
type trial struct {
	guess *guess
	costs costs
}

// improve tries the candidates of each slot, and then a choice among them. It reports whether any did better.
func (s *search) improve(batch []*slot) (improved bool) {
	first, best := map[*slot]trial{}, map[*slot]trial{}
	queues, trials := map[*slot][]*guess{}, map[*slot][]trial{}
	for _, sl := range batch {
		first[sl] = trial{sl.guess, s.evaluate().costsOf(sl)}
		best[sl], queues[sl] = first[sl], sl.candidates
		if sl.guess != nil && !sl.isKept() && !sl.part.isKey() {
			queues[sl] = append([]*guess{nil}, sl.candidates...)
		}
	}
	tabled := map[*slot]bool{}
	for active := slices.Clone(batch); len(active) > 0 && s.canAfford(1); {
		for _, sl := range active {
			s.set(sl, queues[sl][0])
		}
		o := s.evaluate()
		active = slices.DeleteFunc(active, func(sl *slot) bool {
			t := trial{sl.guess, o.costsOf(sl)}
			queues[sl], trials[sl] = queues[sl][1:], append(trials[sl], t)
			if s.isBetter(sl, t, best[sl]) && (!sl.isAnchored() || !s.differsSomewhere(o, sl)) {
				best[sl] = t
			}
			if len(queues[sl]) == 0 && !tabled[sl] && !sl.isAnchored() && !sl.part.isKey() && s.redeclared(sl.part.variable.Name) {
				queues[sl], tabled[sl] = s.tables(sl, trials[sl]), true
			}
			s.set(sl, best[sl].guess)
			return len(queues[sl]) == 0 || best[sl].costs.total() == 0
		})
	}
	for _, sl := range batch {
		improved = improved || sl.heldBack || best[sl].costs.total() < first[sl].costs.total()
		sl.tried, sl.cost, sl.heldBack = !sl.heldBack, best[sl].costs.total(), false
	}
	return improved
}

// isBetter reports whether a trial should replace the best so far. Leaving a part
// out wins a tie, and a constant cannot stand for what an old variable decided.
func (s *search) isBetter(sl *slot, t, best trial) bool {
	switch cost := t.costs.total(); {
	case t.guess == nil && cost > 0 && sl.part.name == "": // without its element, nothing else of a collection can be found
		return false
	case t.guess == nil && cost > 0 && s.cautious && cost == best.costs.total():
		sl.heldBack = true
		return false
	case t.guess == nil:
		return cost <= best.costs.total() && t.costs.exact() >= best.costs.exact()
	case cost > 0 && s.cautious && best.guess != nil && len(best.guess.reads) > 0:
		sl.heldBack = sl.heldBack || cost < best.costs.total()
		return false
	case cost > 0 && best.costs.exact() > 0 && t.costs.exact() <= best.costs.exact():
		return false // less wrong, but right no more often
	case cost > 0 && sl.isConstant(t.guess) && slices.ContainsFunc(sl.sources, s.isGone):
		return false
	default:
		return cost < best.costs.total()
	}
}
