package infer

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
)

// maxDeciders bounds the old parts whose cases are looked at for one slot.
const maxDeciders = 4

// tables returns choices among guesses that each work for some samples: for each
// case of one or two old parts, the guess that does best. This is how a flag
// becomes an enum, an enum a flag or another enum, and a flag the presence of an object.
func (s *search) tables(sl *slot, trials []trial) []*guess {
	trials = slices.DeleteFunc(slices.Clone(trials), func(t trial) bool { return t.guess == nil })
	var deciders []*part
	for _, source := range sl.sources {
		if len(deciders) < maxDeciders && slices.ContainsFunc(s.samples, func(sample *sample) bool {
			return sample.cases[source] != nil && !sample.cases[source].ordinary()
		}) {
			deciders = append(deciders, source)
		}
	}
	var singles, doubles []*guess
	for i, decider := range deciders {
		singles = append(singles, s.table(sl, trials, decider))
		for _, second := range deciders[:i] {
			doubles = append(doubles, s.table(sl, trials, second, decider))
		}
	}
	return slices.DeleteFunc(append(singles, doubles...), func(g *guess) bool { return g == nil })
}

// row is the samples in which the deciders are in the same cases.
type row struct {
	// test holds for the row, and first for all those in the same case of the first decider.
	test, first *guess
	costs       []int // of each trial
}

func (s *search) rows(trials []trial, deciders []*part) []*row {
	var rows []*row
	for _, sample := range s.samples {
		var tests []*guess
		for _, decider := range deciders {
			if in := sample.cases[decider]; in != nil {
				tests = append(tests, in.test)
			}
		}
		if len(tests) < len(deciders) {
			continue
		}
		test := join(" && ", tests)
		i := slices.IndexFunc(rows, func(r *row) bool { return r.test.text == test.text })
		if i < 0 {
			i, rows = len(rows), append(rows, &row{test, tests[0], make([]int, len(trials))})
		}
		for j, t := range trials {
			rows[i].costs[j] += t.costs[sample.index]
		}
	}
	return rows
}

// table returns nil where one guess does as well as any choice.
func (s *search) table(sl *slot, trials []trial, deciders ...*part) *guess {
	trials = slices.DeleteFunc(slices.Clone(trials), func(t trial) bool { // given its case, a flag is a constant
		return slices.ContainsFunc(t.guess.reads, func(read *part) bool { return read.Type == cty.Bool && slices.Contains(deciders, read) })
	})
	if len(trials) < 2 {
		return nil
	}
	var winners []int
	won := map[int][]*row{}
	for _, r := range s.rows(trials, deciders) {
		lowest := slices.Min(r.costs)
		if lowest == slices.Max(r.costs) {
			continue
		}
		winner := slices.Index(r.costs, lowest)
		if i := slices.IndexFunc(winners, func(w int) bool { return r.costs[w] == lowest }); i >= 0 {
			winner = winners[i]
		} else {
			winners = append(winners, winner)
		}
		won[winner] = append(won[winner], r)
	}
	if len(winners) < 2 {
		return nil
	}
	indexOf := func(text string) int {
		return slices.IndexFunc(winners, func(w int) bool { return trials[w].guess.text == text })
	}
	yes, no, isFlag := indexOf("true"), indexOf("false"), sl.presence || sl.part.Type == cty.Bool
	if isFlag && len(winners) == 2 && yes >= 0 && no >= 0 {
		return conditionOf(winners[yes], won)
	}
	result := trials[winners[len(winners)-1]].guess
	for _, winner := range slices.Backward(winners[:len(winners)-1]) {
		then := trials[winner].guess
		if strings.Contains(then.text, " ? ") {
			then = compose("(%s)", then)
		}
		result = compose("%s ? %s : %s", conditionOf(winner, won), then, result)
	}
	return result
}

// conditionOf returns the test for a winner's rows. It leaves the second decider out where that makes no difference.
func conditionOf(winner int, won map[int][]*row) *guess {
	var tests []*guess
	for _, own := range won[winner] {
		test := own.first
		for other, rows := range won {
			if other != winner && slices.ContainsFunc(rows, func(r *row) bool { return r.first.text == own.first.text }) {
				test = own.test
			}
		}
		if !slices.ContainsFunc(tests, func(g *guess) bool { return g.text == test.text }) {
			tests = append(tests, test)
		}
	}
	return join(" || ", tests)
}
