package ops

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Assuming returns a rewriter that settles every choice that guard decides.
func (m *Machine) Assuming(guard *term.Term) *Rewriter {
	truths := map[term.Digest]*term.Term{}
	facts := slices.DeleteFunc(slices.Clone(term.Conjuncts(guard)), (*term.Term).Tangled)
	for _, fact := range facts {
		truths[fact.Digest()], truths[term.Not(fact).Digest()] = term.True, term.False
	}
	var settle func(*term.Term) *term.Term
	settle = func(condition *term.Term) *term.Term {
		truth := truths[condition.Digest()]
		switch {
		case truth != nil:
			return truth
		case condition.Op() == term.OpNot:
			truth = term.Not(settle(condition.Operand()))
		case condition.Op() == term.OpAnd:
			truth = term.And(mapTerms(condition.Args(), settle)...)
		default:
			return condition
		}
		truths[condition.Digest()] = truth
		return truth
	}
	r := m.NewRewriter(term.Branches, func(t *term.Term) *term.Term {
		if t.Op() != term.OpIf {
			return nil
		}
		condition, then, otherwise := t.Choice()
		return term.If(settle(condition), then, otherwise)
	})
	r.keys, r.optional = freeSymbols(term.Tuple(facts...)), true
	return r
}

// Folding returns a rewriter that puts what an attribute is expected to be in
// place of the attribute. Its results serve for keys and for matching only.
func (m *Machine) Folding() *Rewriter {
	var r *Rewriter
	r = m.NewRewriter(term.Refers|term.Reads, func(t *term.Term) *term.Term {
		if t.Op() != term.OpIndex {
			return nil
		}
		object, name := t.Indexed()
		if !isInstance(object) || name.Op() != term.OpString || !object.Target().Addr.Known() {
			return nil
		}
		if value := object.Target().Configured(name.Text()); value != nil {
			return r.Rewrite(value)
		}
		return nil
	})
	r.optional = true
	return r
}

// instantiate returns value with key in place of bound. It returns nil if a loop
// within value would capture a part of key, or if value shows a key that may be -0.
func (m *Machine) instantiate(bound, key, value *term.Term) *term.Term {
	if term.Same(bound, key) {
		return value
	}
	if key.Tangled() || value.Tangled() {
		return nil
	}
	plain := key.Type() == cty.String || isCounter(key) || key.Known() && key.Text() != "-0"
	isBound, free := func(t *term.Term) bool { return term.Same(t, bound) }, freeSymbols(key)
	refuses := func(t *term.Term) bool {
		m.Step(1)
		shows := !plain && (t == value && isBound(t) || t.Op() != term.OpIndex && slices.ContainsFunc(t.Args(), isBound))
		captures := binds(t) && free[t.Args()[0].Digest()] && term.Contains(term.Tuple(t.Args()[2:]...), term.Symbolic, isBound)
		return shows || captures
	}
	if term.Contains(value, term.Symbolic, refuses) {
		return nil
	}
	return m.substituting(bound, key).Rewrite(value)
}

// substituting returns a rewriter that puts key in place of a bound key.
func (m *Machine) substituting(bound, key *term.Term) *Rewriter {
	r := m.NewRewriter(term.Symbolic, func(t *term.Term) *term.Term {
		if term.Same(t, bound) {
			return key
		}
		return nil
	})
	r.keys = map[term.Digest]bool{bound.Digest(): true}
	return r
}

// freeSymbols returns the symbols within t that could be the key of an enclosing loop or family.
func freeSymbols(t *term.Term) map[term.Digest]bool {
	symbols := map[term.Digest]bool{}
	term.Walk(t, term.Symbolic, func(t *term.Term) bool {
		if t.Op() == term.OpSymbol && len(t.Args()) == 0 {
			symbols[t.Digest()] = true
		}
		return true
	})
	return symbols
}
