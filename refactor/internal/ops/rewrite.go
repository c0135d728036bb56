package ops

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Rewriter replaces parts of terms and works out what follows from that.
type Rewriter struct {
	machine *Machine
	facts   term.Fact
	replace func(*term.Term) *term.Term
	memo    map[*term.Term]*term.Term
}

// NewRewriter returns a rewriter that offers replace each term that has one of
// the facts, after rewriting its operands. replace returns nil to keep a term.
func (m *Machine) NewRewriter(facts term.Fact, replace func(*term.Term) *term.Term) *Rewriter {
	return &Rewriter{m, facts, replace, map[*term.Term]*term.Term{}}
}

// Assuming returns a rewriter that settles every choice that guard decides.
func (m *Machine) Assuming(guard *term.Term) *Rewriter {
	truths := map[term.Digest]*term.Term{}
	for _, fact := range term.Conjuncts(guard) {
		truths[fact.Digest()], truths[term.Not(fact).Digest()] = term.True, term.False
	}
	var settle func(*term.Term) *term.Term
	settle = func(condition *term.Term) *term.Term {
		if truth := truths[condition.Digest()]; truth != nil {
			return truth
		}
		switch condition.Op() {
		case term.OpNot:
			return term.Not(settle(condition.Args()[0]))
		case term.OpAnd:
			return term.And(mapTerms(condition.Args(), settle)...)
		}
		return condition
	}
	return m.NewRewriter(term.Branches, func(t *term.Term) *term.Term {
		if t.Op() != term.OpIf {
			return nil
		}
		return term.If(settle(t.Args()[0]), t.Args()[1], t.Args()[2])
	})
}

// Folding returns a rewriter that puts what an attribute is expected to be in
// place of the attribute. Its results serve for keys and for matching only.
func (m *Machine) Folding() *Rewriter {
	var r *Rewriter
	r = m.NewRewriter(term.Refers|term.Reads, func(t *term.Term) *term.Term {
		if t.Op() != term.OpIndex {
			return nil
		}
		object, name := t.Args()[0], t.Args()[1]
		if object.Op() != term.OpRef && object.Op() != term.OpData || name.Op() != term.OpString || !object.Target().Addr.Known() {
			return nil
		}
		if value := object.Target().Configured(name.Text()); value != nil {
			return r.Rewrite(value)
		}
		return nil
	})
	return r
}

// Rewrite returns t with the replacements made.
func (r *Rewriter) Rewrite(t *term.Term) *term.Term {
	if !t.Has(r.facts) {
		return t
	}
	if done := r.memo[t]; done != nil {
		return done
	}
	r.memo[t] = t // configured values may refer to each other in a circle
	r.machine.Step(1)
	result := t
	if args := mapTerms(t.Args(), r.Rewrite); !slices.Equal(args, t.Args()) {
		// An operation that now fails lay on a path that is not taken, or fails as it did before.
		if outcome := r.machine.Attempt(func() *term.Term { return r.machine.rebuild(t, args) }); outcome.Failure == nil {
			result = outcome.Value
		}
	}
	if replaced := r.replace(result); replaced != nil {
		result = replaced
	}
	r.memo[t] = result
	return result
}

// rebuild applies the operation of t to other operands.
func (m *Machine) rebuild(t *term.Term, args []*term.Term) *term.Term {
	switch t.Op() {
	case term.OpTuple, term.OpObject:
		return t.Plain(args)
	case term.OpList, term.OpMap:
		return m.Convert(t.Plain(args), term.Constraint{Type: t.Type()})
	case term.OpCall:
		return m.recall(t, args)
	case term.OpIndex:
		return m.Index(args[0], args[1])
	case term.OpTemplate:
		return m.Template(args)
	case term.OpEqual:
		return m.Equal(args[0], args[1])
	case term.OpNot:
		return m.Not(args[0])
	case term.OpAnd:
		return m.Split(args, func(args []*term.Term) *term.Term { return term.And(args...) })
	case term.OpIf:
		return m.split1(args[0], func(condition *term.Term) *term.Term { return term.If(condition, args[1], args[2]) })
	case term.OpSensitive:
		return term.Mark(args[0], true)
	case term.OpConvert:
		return m.Convert(args[0], t.Constraint())
	case term.OpUnify:
		if bare, _ := args[0].Unmarked(); bare.Type() == cty.String {
			return args[0]
		}
	case term.OpSparse:
		return m.Collect(Form(t.Text()), sparseEntries(t.WithArgs(args)))
	case term.OpFor:
		return m.rerun(t, args)
	case term.OpAt:
		return At(args[0], args[1], args[2])
	case term.OpSymbol:
		if t.Text() == can && args[0].Known() {
			return term.True
		}
	}
	return t.WithArgs(args)
}

// recall makes a waiting call again.
func (m *Machine) recall(call *term.Term, args []*term.Term) *term.Term {
	name := call.Text()
	if _, ok := arithmetic[name]; ok {
		return m.Arithmetic(name, args...)
	}
	switch members := args[0].Members(); {
	case name == elementAt:
		return m.ElementAt(args[0], args[1])
	case name == "splat" && members != nil && members.IsSequence():
		if len(args) == 1 {
			return term.Tuple(members.Args()...)
		}
		if results := args[1].Members(); results != nil {
			return like(results, call.WithArgs(args))
		}
		return call.WithArgs(args)
	case name == "splat", name == "range" && !args[0].Known():
		return call.WithArgs(args)
	}
	return m.Call(name, args)
}

// rerun runs a waiting loop whose collection may now be known.
func (m *Machine) rerun(loop *term.Term, args []*term.Term) *term.Term {
	bound, sources := args[0], args[1].Members()
	if sources == nil {
		return loop.WithArgs(args)
	}
	return m.For(args[1], Loop{Form: Form(loop.Text()), UsesKey: true, Body: func(key, _ *term.Term, _ bool) Entry {
		at := m.NewRewriter(term.Symbolic, func(t *term.Term) *term.Term {
			if term.Same(t, bound) {
				return key
			}
			return nil
		})
		// An inner loop with the same bound key came from a closed term, and must keep its own.
		term.Walk(term.Tuple(args[2:]...), term.Symbolic, func(t *term.Term) bool {
			if t.Op() == term.OpFor && term.Same(t.Args()[0], bound) {
				at.memo[t] = t
				return false
			}
			return true
		})
		return Entry{at.Rewrite(args[2]), at.Rewrite(args[3]), at.Rewrite(args[4])}
	}})
}
