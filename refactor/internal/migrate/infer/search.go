package infer

import (
	"context"
	"maps"
	"slices"

	"github.com/samber/lo"

	"github.com/tfshift/tfshift/refactor/internal/migrate/sink"
)

// search improves the guesses slot by slot. Slots that reach no sink in common
// are tried in the same evaluation, so many changes cost little more than one.
type search struct {
	*pair
	declared map[string]*Formula
	samples  []*sample
	slots    []*slot
	// shapes are those of the open variables, and contested the arguments that those reach.
	shapes    [2]shapes
	contested []*sink.Sink
	// values and presences hold the slots by their parts.
	values, presences map[*part]*slot
	// retired holds the variables that the new module declares only so that old callers still load.
	retired map[string]bool
	parsed  map[string]*Formula
	// last is the outcome of the guesses as they stand, or nil.
	last        *outcome
	evaluations int
	// cautious says that a guess gives way only to an exact one, since what is wrong may be another's.
	cautious bool
}

func newSearch(p *pair, declared Declared) *search {
	s := &search{
		pair: p, declared: declared.Formulas, values: map[*part]*slot{}, presences: map[*part]*slot{},
		retired: map[string]bool{}, parsed: map[string]*Formula{},
	}
	old, current := mentions(p.sides[before].Config), mentions(p.sides[after].Config)
	for _, name := range sortedKeys(p.sides[after].variables) {
		variable, was := p.sides[after].variables[name], p.sides[before].Config.Variables[name]
		if was != nil && variable.optional {
			isDeprecated, isUnused := variable.variable.Deprecated != "" && was.Deprecated == "", old[name] != "" && current[name] == ""
			s.retired[name] = isDeprecated || isUnused
		}
		if !p.open[name] || s.declared[name] != nil || s.retired[name] {
			continue
		}
		for part := range variable.all() {
			s.values[part] = s.newSlot(part, false)
			s.slots = append(s.slots, s.values[part])
			if !part.isLeaf() && part.name != "" && p.redeclared(name) {
				s.presences[part] = s.newSlot(part, true)
				s.slots = append(s.slots, s.presences[part])
			}
		}
	}
	s.firstGuesses()
	s.guessUnobserved(old, current)
	return s
}

// hasChoices reports whether any variable is declared otherwise, or could have traded places with another.
func (s *search) hasChoices() bool {
	for name, open := range s.open {
		if open && s.redeclared(name) {
			return true
		}
	}
	return len(s.declared) > 0 || slices.ContainsFunc(s.slots, func(sl *slot) bool {
		return slices.ContainsFunc(sl.candidates, func(g *guess) bool { return g.copied() != sl.sameAs })
	})
}

func (s *search) set(sl *slot, g *guess) {
	if sl.guess != g {
		sl.guess, s.last = g, nil
	}
}

// run goes over the slots until none improves, first those that decide which instances exist.
func (s *search) run(ctx context.Context) {
	const maxPasses = 3
	budget := 150 + len(s.slots)/2 // of evaluations, so that a module that was rewritten costs little
	order := slices.Clone(s.slots)
	slices.SortStableFunc(order, func(a, b *slot) int { return a.rank() - b.rank() })
	for pass, improved := 0, true; pass < maxPasses && improved; pass++ {
		improved, s.cautious = false, pass == 0
		for waiting := order; s.evaluations < budget && s.canAfford(1) && ctx.Err() == nil; {
			var batch []*slot
			batch, waiting = s.nextBatch(waiting)
			if batch == nil {
				break
			}
			improved = s.improve(batch) || improved
		}
	}
	s.dropWrongConstants()
	s.dropOneSidedTrades()
}

// nextBatch takes from the slots that may improve as many as do not disturb each other.
func (s *search) nextBatch(waiting []*slot) (batch, rest []*slot) {
	sinks, gated, touched, variables := map[*sink.Sink]bool{}, map[*sink.Sink]bool{}, map[*sink.Sink]bool{}, map[string]bool{}
	for _, sl := range waiting {
		if len(sl.candidates) == 0 || len(sl.sinks) == 0 || s.isInert(sl) || s.isSettled(sl) {
			continue
		}
		if variables[sl.part.variable.Name] || slices.ContainsFunc(sl.sinks, func(at *sink.Sink) bool {
			return sinks[at] || gated[at.Block()] || at.IsExistence() && touched[at.Block()]
		}) {
			rest = append(rest, sl)
			continue
		}
		batch, variables[sl.part.variable.Name] = append(batch, sl), true
		for _, at := range sl.sinks {
			sinks[at], touched[at.Block()] = true, true
			gated[at.Block()] = gated[at.Block()] || at.IsExistence()
		}
	}
	return batch, rest
}

// isSettled reports whether there is nothing to gain from other guesses: the
// slot's is right, or what is wrong is for another slot to mend.
func (s *search) isSettled(sl *slot) bool {
	o := s.evaluate()
	switch cost := o.costsOf(sl).total(); {
	case sl.tried && cost == sl.cost:
		return true
	case cost == 0:
		return !s.isNeedless(sl)
	case sl.isAnchored() && !s.differsSomewhere(o, sl):
		return true
	}
	if !sl.part.isLeaf() {
		return (sl.guess == nil || sl.isKept()) && sl.isMendedWithin()
	}
	showsItIsRight := func(at *sink.Sink) bool {
		return !at.IsSoft() && !at.IsExistence() && len(at.Reach[after]) <= fewParts && at.Agreed && !s.differsAt(o, at)
	}
	return sl.isKept() && sl.part.Type.Equals(sl.sameAs.Type) && slices.ContainsFunc(sl.sinks, showsItIsRight)
}

// isInert reports whether a value that holds the slot's part is given whole.
func (s *search) isInert(sl *slot) bool {
	up := sl.part
	if !sl.presence {
		up = up.parent
	}
	for ; up != nil; up = up.parent {
		if s.values[up].guess != nil {
			return true
		}
	}
	return false
}

// isNeedless reports whether a guess that works may do no more than leaving the part out would.
func (s *search) isNeedless(sl *slot) bool {
	if sl.guess == nil || !sl.part.optional || sl.presence || sl.isKept() {
		return false
	}
	return !slices.ContainsFunc(sl.guess.reads, func(read *part) bool {
		return s.sides[after].byID[read.id] == nil || s.retired[read.variable.Name]
	})
}

// hardest returns the sinks at which a resource would change or, if there are none, all of them.
func hardest(sinks []*sink.Sink) []*sink.Sink {
	if hard := slices.DeleteFunc(slices.Clone(sinks), (*sink.Sink).IsSoft); len(hard) > 0 {
		return hard
	}
	return sinks
}

// differsSomewhere reports whether a resource differs at a slot's sinks for any inputs that are known.
func (s *search) differsSomewhere(o *outcome, sl *slot) bool {
	return slices.ContainsFunc(hardest(sl.sinks), func(at *sink.Sink) bool { return s.differsAt(o, at) })
}

func (s *search) isGone(old *part) bool { return s.sides[after].byID[old.id] == nil }

// dropWrongConstants takes back each constant that agrees with the old module for no input.
func (s *search) dropWrongConstants() {
	o := s.evaluate()
	for _, sl := range s.slots {
		hasAgreed := slices.ContainsFunc(sl.sinks, func(at *sink.Sink) bool { return at.Agreed })
		if sl.isConstant(sl.guess) && !hasAgreed && s.differsSomewhere(o, sl) {
			s.set(sl, nil)
		}
	}
}

// dropOneSidedTrades takes back each guess by which one variable would overwrite another, though both
// are declared as they were. The module then reads another variable on purpose.
func (s *search) dropOneSidedTrades() {
	for _, sl := range s.slots {
		source := sl.guess.copied()
		if source == nil || sl.sameAs == nil || s.redeclared(sl.part.variable.Name) || s.redeclared(source.variable.Name) {
			continue
		}
		isPassedOn := slices.ContainsFunc(s.slots, func(other *slot) bool { return other.guess != nil && slices.Contains(other.guess.reads, sl.sameAs) })
		if !isPassedOn {
			s.set(sl, copyOf(sl.sameAs))
		}
	}
}

// differsAt reports whether the modules differ at a sink for any inputs that are known.
func (s *search) differsAt(o *outcome, at *sink.Sink) bool {
	return slices.ContainsFunc(s.samples, func(sample *sample) bool { return sample.known() && o.differences[sample.index][at] > 0 })
}

// contested returns the arguments of both modules that open variables reach.
func (p *pair) contested() []*sink.Sink {
	var sinks []*sink.Sink
	for _, s := range p.sides {
		for name, variable := range s.variables {
			if p.open[name] {
				sinks = append(sinks, variable.reach()...)
			}
		}
	}
	return slices.DeleteFunc(lo.Uniq(sinks), func(at *sink.Sink) bool { return at.IsSoft() || !at.IsShared() || at.IsRepetition() })
}

// unexplained counts the contested arguments at which the modules differ, or are never seen to agree.
func (s *search) unexplained() int {
	o := s.evaluate()
	return len(slices.DeleteFunc(slices.Clone(s.contested), func(at *sink.Sink) bool { return at.Agreed && !s.differsAt(o, at) }))
}

// formulas assembles the guesses into a formula for each open variable that has one.
func (s *search) formulas() map[string]*Formula {
	formulas := map[string]*Formula{}
	add := func(name, text string) {
		if s.parsed[text] == nil {
			s.parsed[text] = ParseFormula(text)
		}
		if s.parsed[text] != nil {
			formulas[name] = s.parsed[text]
		}
	}
	for name, variable := range s.sides[after].variables {
		if s.values[variable] == nil {
			continue
		}
		if text := s.assemble(variable, scope{}); text != "" {
			add(name, text)
		}
		if undone := s.inverses[variable]; undone != nil && formulas[name] != nil && s.values[variable].guess == undone.guess {
			formulas[name].Undoes = true
		}
	}
	maps.Copy(formulas, s.declared)
	return formulas
}
