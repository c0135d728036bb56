package infer

import (
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/migrate/sink"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/parallel"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// outcome is what the new module makes of each sample.
type outcome struct {
	outputs     []map[string]*term.Term
	differences []map[*sink.Sink]int
}

func eachSample(samples []*sample, visit func(*sample)) {
	parallel.Map(samples, func(s *sample) bool {
		defer ops.CatchLimit(func(*ops.LimitError) {}) // such a sample has no reading
		visit(s)
		return true
	})
}

// evaluate runs the new module on each sample, as the guesses translate it.
func (s *search) evaluate() *outcome {
	if s.last != nil {
		return s.last
	}
	formulas := s.formulas()
	o := &outcome{make([]map[string]*term.Term, len(s.samples)), make([]map[*sink.Sink]int, len(s.samples))}
	eachSample(s.samples, func(sample *sample) {
		translated := make(map[string]*term.Term, len(formulas))
		for name, formula := range formulas {
			if sample.applied[formula] == nil {
				sample.applied[formula] = s.apply(formula, sample.old)
			}
			translated[name] = sample.applied[formula]
			if current := s.sides[after]; current.shapes.has(name) {
				translated[name] = current.variables[name].asWritten(translated[name])
			}
		}
		r := s.respond(sample, translated)
		o.outputs[sample.index], o.differences[sample.index] = r.outputs, r.differences
	})
	s.evaluations++
	for i, sample := range s.samples {
		for at := range sample.reading.Sinks() {
			at.Agreed = at.Agreed || o.differences[i][at] == 0 && !sample.reading.Failed[at]
		}
	}
	s.last = o
	return o
}

// response is what the new module makes of one sample.
type response struct {
	outputs     map[string]*term.Term
	differences map[*sink.Sink]int
}

// respond evaluates the new module, unless other guesses have given it the same values before.
func (s *search) respond(sample *sample, translated map[string]*term.Term) *response {
	key := term.Object(translated).Digest()
	if sample.responses[key] == nil {
		inputs := maps.Clone(s.settled)
		maps.Copy(inputs, translated)
		g := s.build(after, inputs)
		r := &response{differences: sink.Differences(sample.reading, s.aligned.Read(after, g))}
		maps.DeleteFunc(r.differences, func(at *sink.Sink, _ int) bool { return sample.reading.Failed[at] })
		sample.responses[key] = r
		if g != nil {
			r.outputs = g.Outputs
			s.countFailures(g, sample.graph, r.differences)
		}
	}
	return sample.responses[key]
}

// countFailures counts a count or for_each that only the new module fails on as a difference, even where the old had no instances.
func (s *search) countFailures(current, old *graph.Graph, differences map[*sink.Sink]int) {
	if old == nil || slices.ContainsFunc(old.Failing, func(f graph.Failing) bool { return f.Unexpanded }) {
		return
	}
	for _, failing := range current.Failing {
		if exists := s.aligned.ExistenceOf(after, failing.Addr); failing.Unexpanded && exists != nil {
			differences[exists]++
		}
	}
}

// costs holds, for each sample, how far the modules are apart at a slot's sinks.
type costs []int

func (c costs) total() (sum int) {
	for _, cost := range c {
		sum += cost
	}
	return sum
}

// exact counts the samples in which the modules agree.
func (c costs) exact() int {
	return len(c) - len(slices.DeleteFunc(slices.Clone(c), func(cost int) bool { return cost == 0 }))
}

func (o *outcome) costsOf(sl *slot) costs {
	const hardWeight = 8
	c := make(costs, len(o.differences))
	for i, differing := range o.differences {
		for _, at := range sl.sinks {
			switch {
			case at.IsExistence():
				c[i] += hardWeight * hardWeight * differing[at]
			case differing[at.Existence()] > 0 && at.Existence().Agreed: // or leaving a value out would pass for progress
			case at.IsSoft():
				c[i] += differing[at]
			default:
				c[i] += hardWeight * differing[at]
			}
		}
	}
	return c
}
