package infer

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"github.com/samber/lo"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/migrate/naming"
	"github.com/tfshift/tfshift/refactor/internal/migrate/sink"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// slot is one thing to decide: the value of a new part, or whether an object or collection is there.
type slot struct {
	part     *part
	presence bool
	// guess is nil to leave a part out, or to build it from the parts within.
	guess *guess
	// sinks are where it shows whether the guess is right.
	sinks []*sink.Sink
	// sources are the old parts that reach those sinks, likeliest first.
	sources    []*part
	candidates []*guess
	// hinted is the candidate that the old module computes where the new one has the part, or nil.
	hinted *guess
	// sameAs is the old part with the same path, or nil.
	sameAs *part
	// tried says that its candidates have been tried, and cost is what the best left.
	// heldBack says that a cautious pass refused one that did better.
	tried, heldBack bool
	cost            int
}

// gates reports whether the slot has a say in which instances exist.
func (sl *slot) gates() bool {
	return slices.ContainsFunc(sl.sinks, (*sink.Sink).IsExistence)
}

// sharesSink reports whether another new part reaches one of its sinks.
func (sl *slot) sharesSink() bool {
	return slices.ContainsFunc(sl.sinks, func(at *sink.Sink) bool { return len(at.Reach[after]) > 1 })
}

// rank puts the slots in the order in which they are tried.
func (sl *slot) rank() int {
	switch {
	case sl.isAnchored():
		return 4
	case sl.presence:
		return 3
	case sl.gates(), sl.part.isKey():
		return 1
	}
	return 2
}

// isMendedWithin reports whether an object or collection that was there before
// is left to the slots within it. It is not if it now takes null for another value.
func (sl *slot) isMendedWithin() bool {
	old, isObject := sl.sameAs, sl.part.Type.IsObjectType()
	if old == nil || old.isLeaf() || old.Type.IsObjectType() != isObject || old.nullDefault() != sl.part.nullDefault() {
		return false
	}
	return sl.presence || isObject || !fits(old, sl.part)
}

// isConstant reports whether a guess, which may be nil, would be a constant for a value, rather than for a key or a presence.
func (sl *slot) isConstant(g *guess) bool {
	return g != nil && len(g.reads) == 0 && !sl.presence && !sl.part.isKey()
}

// isKept reports whether the slot takes the value of the old part with its path.
func (sl *slot) isKept() bool { return sl.sameAs != nil && sl.guess.copied() == sl.sameAs }

// isAnchored reports whether the old module had the slot's part, with the same type and choices.
func (sl *slot) isAnchored() bool {
	same, p := sl.sameAs, sl.part
	return same != nil && same.Type.Equals(p.Type) && same.nullDefault() == p.nullDefault() && slices.EqualFunc(same.choices, p.choices, cty.Value.RawEquals)
}

// maxSources bounds the old parts that one slot tries.
const maxSources = 6

func (s *search) newSlot(p *part, presence bool) *slot {
	sl := &slot{part: p, presence: presence, sameAs: s.sides[before].byID[p.id]}
	reach := p.reach()
	if presence && len(p.sinks) > 0 && p.element == nil {
		reach = slices.Clone(p.sinks)
	}
	sl.sinks = slices.DeleteFunc(reach, func(at *sink.Sink) bool { return !at.IsShared() })
	broad := func(at *sink.Sink) bool { return len(at.Reach[after]) > 2*fewParts && !at.IsExistence() }
	if slices.ContainsFunc(sl.sinks, func(at *sink.Sink) bool { return !broad(at) && !at.IsSoft() }) {
		sl.sinks = slices.DeleteFunc(sl.sinks, broad)
	}
	sl.sources = s.sourcesOf(sl)
	switch {
	case presence:
		sl.candidates = []*guess{constant(cty.True), constant(cty.False)}
	case s.redeclared(p.variable.Name):
		sl.candidates = slices.DeleteFunc(s.candidatesFor(sl), func(g *guess) bool {
			isRecomputed := g.copied() == nil && !slices.ContainsFunc(g.reads, s.isGone)
			return len(g.reads) == 0 && sl.isAnchored() || isRecomputed && s.meansTheSame(p)
		})
	case isUncrossed(p, sl.sameAs):
		sl.candidates = []*guess{copyOf(sl.sameAs)}
	case !slices.ContainsFunc(sl.sinks, s.aligned.IsEdited): // a variable that is declared as it was can only have traded places
		for _, source := range sl.sources {
			if sameConstraint(source.Constraint, p.Constraint) && !s.mayBeReordered(source, sl.sameAs) {
				sl.candidates = append(sl.candidates, copyOf(source))
			}
		}
	}
	return sl
}

// mayBeReordered reports whether two old parts reach the same sinks in both modules. Where
// such trade places, as in coalesce(a, b), the author has more likely changed which one wins.
func (s *search) mayBeReordered(a, b *part) bool {
	now := s.sides[after].byID[a.id]
	return a != b && reachAlike(a, b) && (now == nil || reachAlike(a, now))
}

func reachAlike(a, b *part) bool {
	first, second := a.reach(), b.reach()
	return len(first) == len(second) && !slices.ContainsFunc(first, func(at *sink.Sink) bool { return !slices.Contains(second, at) })
}

// sourcesOf ranks the open old parts by the sinks that they share with a slot.
func (s *search) sourcesOf(sl *slot) []*part {
	shared := map[*part]float64{}
	var sources []*part
	for _, at := range sl.sinks {
		for _, id := range at.Sources() {
			for source := s.sides[before].byID[id]; source != nil && s.open[source.variable.Name]; source = source.parent {
				if shared[source] == 0 {
					sources = append(sources, source)
				}
				shared[source] += 0.01
				if source.id == id && slices.Contains(at.Reach[before], id) {
					shared[source]++
				}
			}
		}
	}
	score := map[*part]float64{}
	for _, source := range sources {
		score[source] = shared[source]/float64(len(sl.sinks)+len(source.sinks)) + naming.Shared(source.path, sl.part.path)/1000
		if slices.ContainsFunc(s.hints[sl.part.id], func(t *term.Term) bool { return sink.IDOf(t) == source.id }) {
			score[source]++
		}
	}
	slices.SortStableFunc(sources, func(a, b *part) int { return cmp.Compare(score[b], score[a]) })
	return sources
}

// fits reports whether an old part can be copied to a new one without losing anything.
func fits(from, to *part) bool {
	switch {
	case from.Type == cty.DynamicPseudoType: // a shape would have shown any attributes
		return !from.shaped || !slices.ContainsFunc(slices.Collect(to.all()), func(inner *part) bool { return inner.Type.IsObjectType() })
	case to.Type == cty.DynamicPseudoType:
		return !from.Type.IsObjectType() || len(from.sinks) > 0
	case from.element != nil && to.element != nil:
		return (from.key == nil) == (to.key == nil) && fits(from.element, to.element)
	case from.Type.IsPrimitiveType() && to.Type.IsPrimitiveType():
		return (from.Type == cty.Bool) == (to.Type == cty.Bool) || from.id == to.id
	}
	return sameConstraint(from.Constraint, to.Constraint)
}

// candidatesFor lists the values to try for a part, simplest first.
func (s *search) candidatesFor(sl *slot) []*guess {
	p := sl.part
	var copies, changed, constants []*guess
	for _, source := range sl.sources {
		if fits(source, p) && len(copies) < maxSources {
			copies = append(copies, copyOf(source))
			changed = append(changed, transforms(source, p)...)
		}
	}
	for _, source := range sl.sources {
		if p.Type == cty.Bool && source.Type == cty.Number && sl.gates() && s.isGone(source) { // a count becomes a flag
			source.choose(false, term.Int(0), term.Int(1))
			changed = append(changed, compose("%s > 0", copyOf(source)))
		}
	}
	for _, hint := range s.hints[p.id] {
		switch g := s.sides[before].spell(hint); {
		case g == nil, !g.isValid(), g.copied() != nil:
		case p.Type.IsObjectType() && len(g.reads) > 0: // an object is built from its attributes
		case !p.isSensitive() && slices.ContainsFunc(g.reads, (*part).isSensitive):
		case len(g.reads) == 0:
			constants = append(constants, g)
		default:
			changed, sl.hinted = append(changed, g, g.orNull()), cmp.Or(sl.hinted, g)
		}
	}
	if undone := s.inverses[p]; undone != nil {
		changed = append(changed, undone.guess)
	}
	changed = append(changed, s.wordsForFlags(sl)...)
	all := slices.Concat(copies, changed, constants, s.constantsFor(sl))
	if p.isKey() && len(s.knownKeys(p.parent)) > 0 && !slices.ContainsFunc(copies, s.readsElement) {
		all = s.constantsFor(sl) // one entry, under a key that the module knows
	}
	if p.Type != cty.Bool && !p.closed && (p.isSensitive() || s.private) { // a constant would end up in the callers
		all = slices.Concat(copies, changed)
	}
	if !p.nonNull && len(copies)+len(changed) > 0 && p.name != "" {
		all = append(all, constant(cty.NullVal(cty.DynamicPseudoType)))
	}
	return lo.UniqBy(all, func(g *guess) string { return g.text })
}

// readsElement reports whether a guess copies a part of an old collection's elements that is gone.
func (s *search) readsElement(g *guess) bool {
	source := g.copied()
	return source.collections() != nil && (s.isGone(source) || source.isKey())
}

// transforms lists the changes of sense and of unit that may lead from one part to another.
func transforms(from, to *part) []*guess {
	if from.Type == cty.Bool {
		return []*guess{compose("!%s", copyOf(from)).orNull()}
	}
	var guesses []*guess
	one := []*big.Rat{big.NewRat(1, 1)}
	for _, was := range slices.Concat(from.factors, one) {
		for _, is := range slices.Concat(to.factors, one) {
			ratio, g := new(big.Rat).Quo(was, is), copyOf(from)
			if ratio.Cmp(one[0]) == 0 {
				continue
			}
			if numerator := ratio.Num().String(); numerator != "1" {
				g = compose("%s * "+numerator, g)
			}
			if !ratio.IsInt() {
				g = compose("%s / "+ratio.Denom().String(), g)
				if denominator := ratio.Denom(); denominator.BitLen() < 32 && denominator.Int64() > from.unit {
					from.unit = denominator.Int64() // so that no sample is rounded
				}
			}
			guesses = append(guesses, g.orNull())
		}
	}
	return guesses
}

// constantsFor lists the values that the new module tells apart, and those that the old one had in the same places.
func (s *search) constantsFor(sl *slot) []*guess {
	p := sl.part
	values := slices.Clone(p.choices)
	switch {
	case p.Type == cty.Bool:
		values = []cty.Value{cty.True, cty.False}
	case p.isKey():
		values = append(values, s.knownKeys(p.parent)...)
	case p.closed, !p.isLeaf():
	default:
		if p.hasDefault() && !p.isSensitive() {
			values = append(values, p.fallback)
		}
		if p.Type == cty.Number && sl.gates() {
			values = append(values, cty.NumberIntVal(1), cty.Zero)
		}
		for _, at := range sl.sinks {
			for _, old := range at.Constants {
				values = append(values, spellings(old, p)...)
			}
		}
	}
	guesses := make([]*guess, len(values))
	for i, value := range values {
		guesses[i] = constant(value)
	}
	return guesses
}

// spellings lists the values of a part that the module may turn into an old constant.
func spellings(old *term.Term, p *part) []cty.Value {
	switch {
	case old.Op() == term.OpString && p.Type != cty.Number:
		return []cty.Value{cty.StringVal(strings.ToLower(old.Text())), old.Value()}
	case old.Op() != term.OpNumber:
		return nil
	}
	values := []cty.Value{old.Value()}
	for _, factor := range p.factors {
		if number, ok := new(big.Rat).SetString(old.Text()); ok && number.Quo(number, factor).IsInt() {
			values = append(values, cty.MustParseNumberVal(number.RatString()))
		}
	}
	return values
}

// knownKeys lists the keys that the new module itself has for a map: in its
// default, and as the defaults of what looks its entries up.
func (s *search) knownKeys(collection *part) []cty.Value {
	var keys []cty.Value
	if collection.hasDefault() {
		for key := range collection.fallback.Elements() {
			keys = append(keys, key)
		}
	}
	for _, at := range collection.reach() {
		for _, id := range at.Reach[after] {
			if other := s.sides[after].byID[id]; other.Type == cty.String && other.hasDefault() && !other.isSensitive() && s.sides[before].byID[id] == nil {
				keys = append(keys, other.fallback)
			}
		}
	}
	return keys
}
