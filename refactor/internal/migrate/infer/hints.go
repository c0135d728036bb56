package infer

import (
	"cmp"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// gatherHints notes what each module does with its parts, and what the old one has where the new one has a part.
func (p *pair) gatherHints(graphs [2]*graph.Graph) {
	var blocks [2]map[string]*term.Term
	for _, v := range versions {
		g, s := graphs[v], p.sides[v]
		blocks[v] = map[string]*term.Term{}
		for _, instance := range g.Instances {
			if name := p.nameIn(v, blockOf(instance.Addr)); blocks[v][name] == nil {
				blocks[v][name] = term.Tuple(instance.Args, instance.Exists, instance.Families, instance.Provider.Settings)
			}
		}
		for name, value := range g.Outputs {
			blocks[v][p.nameIn(v, outputPrefix+name)] = value
		}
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

// partOf returns the part that a term stands for, be it in another case, or nil.
func (s *side) partOf(t *term.Term) *part {
	if t = t.Bare(); t.IsCall("lower") || t.IsCall("upper") {
		t = t.Args()[0].Bare()
	}
	return s.byID[idOf(t)]
}

// noteUses records what the parts within a term are compared with and multiplied by.
func (s *side) noteUses(whole *term.Term, validates bool) {
	defaults := map[*term.Term]*term.Term{} // what stands in for a member that is absent
	term.Walk(whole, term.Symbolic, func(t *term.Term) bool {
		args := t.Args()
		if t.Op() == term.OpIf {
			defaults[args[1].Bare()] = args[2]
		}
		for i, arg := range args {
			p := s.partOf(arg)
			switch {
			case p == nil:
			case term.Same(t, ops.IsNull(arg)):
				p.testedNull = p.testedNull || !validates
			case i == 0 && (t.Op() == term.OpIndex || t.IsCall("lookup")) && args[1].Op() == term.OpString && (p.key != nil || p.Type == cty.DynamicPseudoType):
				if p.lookups == nil {
					p.lookups = map[string]*term.Term{}
				}
				if key := args[1].Text(); p.lookups[key] == nil {
					p.lookups[key] = cmp.Or(defaults[t], append(slices.Clip(args), term.Null)[2]).Bare()
				}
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
		operand, factor := scaled(t)
		if p := s.byID[idOf(operand)]; p != nil && !slices.ContainsFunc(p.factors, func(f *big.Rat) bool { return f.Cmp(factor) == 0 }) {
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
		if !constant.IsPrimitive() || wordsIn(constant.Text()) != nil || validates && (constant.Op() != term.OpString || constant.Text() == "") {
			continue
		}
		if !slices.ContainsFunc(p.choices, constant.Value().RawEquals) {
			p.choices = append(p.choices, constant.Value())
		}
		p.closed = p.closed || validates && len(p.choices) > 1
	}
}

// unifier lines up an old and a new term.
type unifier struct {
	*pair
	done map[[2]*term.Term]bool
}

func (u *unifier) unify(old, current *term.Term) {
	if old == nil || u.done[[2]*term.Term{old, current}] || u.tracer.ids(current) == nil {
		return
	}
	u.done[[2]*term.Term{old, current}] = true
	old, current = old.Bare(), current.Bare()
	args := current.Args()
	if collection := u.collectionOf(current); collection != nil && old.Known() && old.Members() != nil {
		u.hints[collection.id] = append(u.hints[collection.id], old)
	}
	switch id := idOf(current); {
	case id != 0:
		u.hints[id] = append(u.hints[id], old)
	case current.Op() == term.OpAnd: // its operands are in no order
	case current.Op() == term.OpNot && old.Type() == cty.Bool:
		u.unify(term.Not(old), args[0])
	case current.IsCall("upper") && old.Op() == term.OpString && wordsIn(old.Text()) == nil:
		u.unify(term.String(strings.ToLower(old.Text())), args[0])
	case current.IsCall("lower") && old.Op() == term.OpString:
		u.unify(old, args[0])
	case current.IsMapping() && old.IsMapping():
		for i, key := range current.Keys() {
			u.unify(old.Get(key), args[i])
		}
	case current.Op() == term.OpIf:
		u.choice(old, args[0], args[1], args[2])
	case current.Op() == term.OpTemplate && old.Op() == term.OpString:
		u.pieces([]*term.Term{old}, args)
	case current.Op() == term.OpTemplate && old.Op() == term.OpTemplate && len(old.Args()) != len(args):
		u.pieces(old.Args(), args)
	case current.IsSequence() && old.IsSequence(), current.Op() == old.Op() && current.Text() == old.Text() && len(args) == len(old.Args()):
		for i, arg := range old.Args()[:min(len(args), len(old.Args()))] {
			u.unify(arg, args[i])
		}
	case old.Op() == term.OpIf:
		u.unify(old.Args()[1], current)
		u.unify(old.Args()[2], current)
	}
}

// collectionOf returns the new collection that a term has just the traced element of, or nil.
func (u *unifier) collectionOf(t *term.Term) *part {
	if t.Members() == nil || len(t.Args()) != 1 {
		return nil
	}
	if element := u.sides[after].partOf(t.Args()[0]); element != nil && element.parent != nil && element.parent.element == element {
		return element.parent
	}
	return nil
}

func (u *unifier) choice(old, condition, then, otherwise *term.Term) {
	if old.Op() != term.OpIf {
		u.unify(old, then)
		u.unify(old, otherwise)
		return
	}
	test, a, b := old.Args()[0], old.Args()[1], old.Args()[2]
	if term.Same(a, otherwise) || term.Same(b, then) {
		test, a, b = term.Not(test), b, a
	}
	u.unify(test, condition)
	u.unify(a, then)
	u.unify(b, otherwise)
}

// pieces lines up two templates from the left, where an unknown in the new one may stand for some of the old one's text.
func (u *unifier) pieces(old, current []*term.Term) {
	if len(old) == 0 || len(current) == 0 {
		return
	}
	text, piece := old[0].Text(), current[0]
	end := len(text)
	switch {
	case old[0].Op() != term.OpString:
		u.unify(old[0], piece)
		u.pieces(old[1:], current[1:])
		return
	case piece.Known():
		if end = len(piece.Text()); !strings.HasPrefix(text, piece.Text()) {
			return
		}
	case len(current) == 2 && current[1].Known():
		end = strings.LastIndex(text, current[1].Text())
	case len(current) > 2 && current[1].Known():
		end = strings.Index(text, current[1].Text())
	}
	if end < 0 {
		return
	}
	u.unify(term.String(text[:end]), piece)
	if old = old[1:]; end < len(text) {
		old = append([]*term.Term{term.String(text[end:])}, old...)
	}
	u.pieces(old, current[1:])
}
