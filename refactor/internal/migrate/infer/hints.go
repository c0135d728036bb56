package infer

import (
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/migrate/sink"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// gatherHints notes what each module does with its parts, and what the old one has where the new one has a part.
func (p *pair) gatherHints(graphs [2]*graph.Graph) {
	var blocks [2]map[string]*term.Term
	for _, v := range versions {
		g, s := graphs[v], p.sides[v]
		blocks[v] = p.aligned.Computed(v, g)
		for _, name := range sortedKeys(s.variables) {
			for _, condition := range s.Config.Variables[name].Validations {
				if p.open[name] {
					s.noteUses(g.Top.Evaluate(condition).Value, true)
				}
			}
		}
		s.noteUses(term.Object(blocks[v]), false)
	}
	u := &unifier{p, map[[2]*term.Term]bool{}}
	for _, name := range sortedKeys(blocks[after]) {
		u.unify(blocks[before][name], blocks[after][name])
	}
}

// hintRepetitions offers a new part that decides a block's instances the constants that did so in the old module.
func (p *pair) hintRepetitions(old *graph.Graph) {
	fixed := map[*sink.Sink][]*graph.Instance{}
	for _, instance := range old.Instances {
		if exists := p.aligned.ExistenceOf(before, instance.Addr); instance.Addr.Known() {
			fixed[exists] = append(fixed[exists], instance)
		}
	}
	for id, decider := range p.sides[after].byID {
		for _, at := range decider.sinks {
			if hint := repetitionFor(decider, fixed[at]); hint != nil && p.sides[before].byID[id] == nil {
				p.hints[id] = append(p.hints[id], hint)
			}
		}
	}
}

// repetitionFor returns the value of a part that would give a block some instances, or nil.
func repetitionFor(decider *part, instances []*graph.Instance) *term.Term {
	elements, members := []*term.Term{}, map[string]*term.Term{}
	for _, instance := range instances {
		if instance.Element != nil && instance.Element.Known() {
			elements, members[sink.KeyOf(instance).Text()] = append(elements, instance.Element), instance.Element
		}
	}
	switch {
	case instances == nil:
		return nil
	case decider.Type == cty.Number:
		return term.Int(len(instances))
	case decider.element == nil, len(elements) < len(instances):
		return nil
	case decider.key != nil:
		return term.Object(members)
	}
	return term.Tuple(elements...)
}

// partOf returns the part that a term stands for, be it in another case, or nil.
func (s *side) partOf(t *term.Term) *part {
	t = t.Bare()
	if t.IsCall("lower") || t.IsCall("upper") {
		t = t.Operand().Bare()
	}
	return s.marked(t)
}

// noteUses records what the parts within a term are compared with and multiplied by.
func (s *side) noteUses(whole *term.Term, validates bool) {
	term.Walk(whole, term.Symbolic, func(t *term.Term) bool {
		args := t.Args()
		for i, arg := range args {
			p := s.partOf(arg)
			switch {
			case p == nil:
			case term.Same(t, ops.IsNull(arg)):
				p.testedNull = p.testedNull || !validates
			case t.Op() == term.OpEqual, t.IsCall("<") && args[1-i].Text() == "0":
				p.choose(validates, args[1-i])
			case i == 0 && t.IsCall("contains") && args[1].Op() == term.OpString && !slices.Contains(p.sought, args[1].Text()):
				p.sought = append(p.sought, args[1].Text())
			case i == 1 && t.IsCall("contains"):
				p.choose(validates, args[0].Bare().Args()...)
			case i == 1 && (t.Op() == term.OpIndex || t.IsCall("lookup")):
				p.choose(validates, stringTerms(args[0].Bare().Keys())...)
			case i == 1 && t.IsCall("regex"):
				p.choose(validates, stringTerms(alternatives(args[0].Text()))...)
			}
		}
		operand, factor := sink.Scaled(t)
		if p := s.marked(operand); p != nil && !slices.ContainsFunc(p.factors, func(f *big.Rat) bool { return f.Cmp(factor) == 0 }) {
			p.factors = append(p.factors, factor)
		}
		return true
	})
}

func stringTerms(texts []string) []*term.Term {
	terms := make([]*term.Term, len(texts))
	for i, text := range texts {
		terms[i] = term.String(text)
	}
	return terms
}

var alternation = regexp.MustCompile(`^\^\((?:\?:)?([\w|-]+)\)\$$`)

// alternatives returns the words that a pattern such as ^(a|b)$ allows.
func alternatives(pattern string) []string {
	if match := alternation.FindStringSubmatch(pattern); match != nil {
		return strings.Split(match[1], "|")
	}
	return nil
}

// choose adds to the constants that a part is told from.
func (p *part) choose(validates bool, constants ...*term.Term) {
	if p.closed && !validates || p.Type == cty.Bool {
		return
	}
	for _, constant := range constants {
		if !constant.IsPrimitive() || sink.HoldsWord(constant.Text()) || validates && (constant.Op() != term.OpString || constant.Text() == "") {
			continue
		}
		if !slices.ContainsFunc(p.choices, constant.Value().RawEquals) {
			p.choices = append(p.choices, constant.Value())
		}
		p.closed = p.closed || validates && len(p.choices) > 1
	}
}
