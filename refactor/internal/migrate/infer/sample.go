package infer

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/migrate/sink"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// The numbers of samples whose open values are constants, and of those that leave strings and numbers unknown.
const (
	knownSamples   = 14
	unknownSamples = 2
)

// unsortedSample has lists in an order that a set or map would not keep.
const unsortedSample = 7

// sample is one set of inputs, and what the old module makes of it.
type sample struct {
	index  int
	inputs map[string]*term.Term
	// cases holds the case that each open part is in.
	cases   map[*part]*situation
	graph   *graph.Graph
	reading sink.Reading
	// applied and responses remember what formulas, and then the new module, make of it.
	applied   map[*Formula]*term.Term
	responses map[term.Digest]*response
}

func (s *sample) known() bool { return s.index < knownSamples }

// situation is one of the cases that a module can tell apart in a value.
type situation struct {
	// value is the part's value, or cty.NilVal for an ordinary one.
	value cty.Value
	empty bool
	// test is the condition under which a value is in this case.
	test *guess
}

func (s *situation) ordinary() bool { return s.value == cty.NilVal && !s.empty }

// situations lists the cases of a part, starting with the one that is likeliest to turn things on.
func (p *part) situations() []*situation {
	self := copyOf(p)
	var cases []*situation
	var others []*guess
	add := func(s *situation, is, isNot *guess) {
		s.test, cases, others = is, append(cases, s), append(others, isNot)
	}
	switch {
	case p.Type == cty.Bool && !p.mayBeNull():
		return []*situation{{value: cty.True, test: self}, {value: cty.False, test: compose("!%s", self)}}
	case p.Type == cty.Bool:
		p.choices, p.closed = []cty.Value{cty.True, cty.False}, true
	}
	for _, choice := range p.choices {
		add(&situation{value: choice}, compose("%s == %s", self, constant(choice)), compose("%s != %s", self, constant(choice)))
	}
	size := compose("length(%s)", self)
	if p.mayBeNull() {
		add(&situation{value: cty.NullVal(cty.DynamicPseudoType)}, compose("%s == null", self), compose("%s != null", self))
		size = compose("try(%s, -1)", size)
	}
	if p.element != nil {
		add(&situation{empty: true}, compose("%s == 0", size), compose("%s > 0", size))
	}
	if p.closed {
		return cases
	}
	return append([]*situation{{test: join(" && ", others)}}, cases...)
}

// caseIn picks a part's case for a sample. The first two samples have all parts
// in their first and in their last case; the others mix them, the same way in every run.
func (p *part) caseIn(index int, cases []*situation) *situation {
	switch index {
	case 0, knownSamples:
		return cases[0]
	case 1, knownSamples + 1:
		if p.isLeaf() && (p.Type == cty.Bool || index == 1) {
			return cases[len(cases)-1]
		}
		return cases[0]
	}
	order := rand.New(rand.NewPCG(uint64(p.id), 0)).Perm(knownSamples - 2) //nolint:gosec // it must repeat
	turn := order[index-2]
	if !p.isLeaf() && turn >= 2*len(cases) {
		return cases[0] // what lies within needs its turns too
	}
	return cases[turn%len(cases)]
}

// value returns a part's value in the nth element of its collection.
func (s *sample) value(p *part, cases map[*part][]*situation, n int) *term.Term {
	if cases[p] == nil {
		cases[p] = p.situations()
	}
	in := p.caseIn(s.index, cases[p])
	s.cases[p] = in
	switch {
	case in.value != cty.NilVal:
		return term.FromValue(in.value)
	case p.Type.IsObjectType():
		fields := map[string]*term.Term{}
		for _, attribute := range p.attributes {
			fields[attribute.name] = s.value(attribute, cases, n)
		}
		return term.Object(fields)
	case p.formed != nil:
		return p.formed(n)
	case p.element != nil:
		return s.collection(p, cases, n)
	case !s.known():
		return term.Symbol(p.symbol(n).Text(), term.Result{Type: p.Type, NonNull: true})
	case p.Type == cty.Number:
		const spread = 13 // small, since a number may be a count
		return term.Int(int(p.unit) * (2 + (p.id*(1+s.index%(spread-1))+n)%spread))
	case p.Type == cty.String, p.Type == cty.DynamicPseudoType && s.takesAsString(p):
		return p.word(n)
	}
	return term.Symbol(p.symbol(n).Text(), term.Result{Type: p.Type.WithoutOptionalAttributesDeep(), NonNull: true})
}

// takesAsString reports whether an untyped part is a string here: always if the module's use shows it to be a key, and else every other time.
func (s *sample) takesAsString(p *part) bool {
	if !p.shaped {
		return s.index%2 == 1
	}
	return slices.ContainsFunc(p.sinks, (*sink.Sink).IsKey)
}

func (s *sample) collection(p *part, cases map[*part][]*situation, n int) *term.Term {
	size := 1
	switch {
	case s.cases[p].empty:
		size = 0
	case s.index%4 == 3 && n == 0 && s.known():
		size = 2
	}
	elements, fields := make([]*term.Term, size), map[string]*term.Term{}
	for i := range size {
		elements[i] = s.value(p.element, cases, n+i)
		if p.key != nil {
			fields[p.keyWord(n+i)] = elements[i]
		}
	}
	for i, key := range p.readKeys {
		if size > 0 {
			fields[key] = s.value(p.element, cases, n+size+i)
		}
	}
	if p.key != nil {
		return term.Object(fields)
	}
	if s.index == unsortedSample {
		slices.Reverse(elements)
	}
	return term.Tuple(elements...)
}

// sample evaluates the old module for a range of values of its open variables.
func (p *pair) sample(count int) []*sample {
	cases := map[*part][]*situation{}
	var samples []*sample
	for index := range count {
		s := &sample{index: index, inputs: maps.Clone(p.settled), cases: map[*part]*situation{}}
		s.applied, s.responses = map[*Formula]*term.Term{}, map[term.Digest]*response{}
		for name, variable := range p.sides[before].variables {
			if p.open[name] {
				s.inputs[name] = s.value(variable, cases, 0)
			}
			if p.sides[before].shapes.has(name) {
				s.inputs[name] = variable.asWritten(s.inputs[name])
			}
		}
		samples = append(samples, s)
	}
	eachSample(samples, func(s *sample) {
		s.graph = p.build(before, s.inputs)
		s.reading = p.aligned.Read(before, s.graph)
		s.discountInvalid(p.sides[before])
	})
	return samples
}

// discountInvalid sets aside what follows from a mix of cases that the old module refuses,
// such as both of two attributes that exclude each other. A validation of
// anything else, such as a pattern, would refuse every made-up value.
func (s *sample) discountInvalid(old *side) {
	if s.graph == nil {
		return
	}
	for _, variable := range old.variables {
		for _, condition := range variable.variable.Validations {
			if s.cases[variable] != nil && comparesOnly(condition) && s.graph.Top.Evaluate(condition).Value == term.False {
				for _, at := range variable.reach() {
					s.reading.Failed[at] = true
				}
			}
		}
	}
}

func comparesOnly(condition hclsyntax.Expression) bool {
	only := true
	_ = hclsyntax.VisitAll(condition, func(node hclsyntax.Node) hcl.Diagnostics {
		switch node := node.(type) {
		case *hclsyntax.FunctionCallExpr:
			only = false
		case *hclsyntax.LiteralValueExpr:
			only = only && node.Val.IsNull()
		}
		return nil
	})
	return only
}

// old returns the value that the old module saw for a variable.
func (s *sample) old(name string) *term.Term {
	if s.graph == nil {
		return term.Failure(cty.DynamicPseudoType)
	}
	return s.graph.Top.Variable(name)
}
