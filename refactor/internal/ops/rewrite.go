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
	// keys holds the symbols that the replacements speak of. Within a loop or
	// family that binds one of them anew, they do not apply.
	keys map[term.Digest]bool
	// optional says that the rewriting only simplifies, and may pass over what is tangled.
	optional bool
}

// NewRewriter returns a rewriter that offers replace each term that has one of
// the facts, after rewriting its operands. replace returns nil to keep a term.
func (m *Machine) NewRewriter(facts term.Fact, replace func(*term.Term) *term.Term) *Rewriter {
	return &Rewriter{machine: m, facts: facts, replace: replace, memo: map[*term.Term]*term.Term{}}
}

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
			truth = term.Not(settle(condition.Args()[0]))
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
		return term.If(settle(t.Args()[0]), t.Args()[1], t.Args()[2])
	})
	r.keys, r.optional = freeSymbols(term.Tuple(facts...)), true
	return r
}

func binds(t *term.Term) bool {
	return t.Op() == term.OpFor || t.Op() == term.OpFamily || t.Op() == term.OpAt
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
	free, refused := freeSymbols(key), !plain && term.Same(value, bound)
	term.Walk(value, term.Symbolic, func(t *term.Term) bool {
		m.Step(1)
		shows := !plain && t.Op() != term.OpIndex && slices.ContainsFunc(t.Args(), func(arg *term.Term) bool { return term.Same(arg, bound) })
		refused = refused || shows || binds(t) && free[t.Args()[0].Digest()]
		return !refused
	})
	if refused {
		return nil
	}
	return m.substituting(bound, key).Rewrite(value)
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
	r.optional = true
	return r
}

// Rewrite returns t with the replacements made.
func (r *Rewriter) Rewrite(t *term.Term) *term.Term {
	if !t.Has(r.facts) || r.optional && t.Tangled() && !isWide(t) {
		return t
	}
	if done := r.memo[t]; done != nil {
		return done
	}
	r.memo[t] = t // configured values may refer to each other in a circle
	result := r.derive(t)
	if replaced := r.replace(result); replaced != nil {
		result = replaced
	}
	r.memo[t] = result
	return result
}

// isWide reports whether a term is large only for having many small operands, as a splat over many instances is.
func isWide(t *term.Term) bool {
	for t.Members() == nil && len(t.Args()) == 1 {
		t = t.Args()[0]
	}
	return t.Members() != nil || !slices.ContainsFunc(t.Args(), (*term.Term).Tangled)
}

func (r *Rewriter) derive(t *term.Term) *term.Term {
	if t.Op() == term.OpSymbol && t.Text() == can {
		return r.success(t)
	}
	args := r.operands(t)
	if args == nil {
		return t
	}
	outcome := r.machine.Attempt(func() *term.Term { return r.machine.rebuild(t, args) })
	switch {
	case outcome.Failure == nil:
		return outcome.Value
	case t.IsSequence(), t.IsMapping():
		return t.Plain(args)
	}
	// An operation that now fails lay on a path that is not taken, or fails as it did before.
	return t.WithArgs(args)
}

// operands rewrites the operands of t, and returns nil if none changes.
func (r *Rewriter) operands(t *term.Term) []*term.Term {
	r.machine.Step(1 + len(t.Args()))
	var args []*term.Term
	if binds(t) && r.keys[t.Args()[0].Digest()] {
		args = slices.Clone(t.Args())
		args[1] = r.Rewrite(args[1])
	} else {
		args = mapTerms(t.Args(), r.Rewrite)
	}
	if slices.Equal(args, t.Args()) {
		return nil
	}
	return args
}

// success rewrites the condition that an operation succeeds. Its new value does
// not tell, since a value is only right where the operation succeeds.
func (r *Rewriter) success(condition *term.Term) *term.Term {
	operation := condition.Args()[0]
	args := r.operands(operation)
	switch {
	case args == nil && r.replace(operation) != nil:
		return term.True
	case args == nil:
		return condition
	case operation.Op() == term.OpSymbol:
		return Succeeds(operation.WithArgs(args))
	}
	return r.machine.Attempt(func() *term.Term { return r.machine.rebuild(operation, args) }).Success()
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
	case term.OpSparse:
		return m.Collect(Form(t.Text()), sparseEntries(args))
	case term.OpFor:
		return m.rerun(t, args)
	case term.OpAt:
		return At(args[0], args[1], args[2])
	}
	return m.settleConversion(t, args)
}

// settleConversion carries out a pending conversion whose cause is now known.
func (m *Machine) settleConversion(t *term.Term, args []*term.Term) *term.Term {
	switch op := t.Op(); {
	case op == term.OpUnify && args[0].Type() == cty.String:
		return args[0]
	case op == term.OpUnify && args[0].Exact() && args[1].Exact():
		return m.split1(args[0], func(value *term.Term) *term.Term { return m.unify(value, args[1]) })
	case op == term.OpLike && args[1].Known():
		return args[1]
	case op == term.OpSymbol && t.Text() == unlessFails && args[1] == term.True:
		return args[0]
	}
	return t.WithArgs(args)
}

// recall makes a waiting call again.
func (m *Machine) recall(call *term.Term, args []*term.Term) *term.Term {
	name := call.Text()
	if _, ok := arithmetic[name]; ok {
		return m.Arithmetic(name, args...)
	}
	switch {
	case name == ElementCall:
		return m.split1(args[0], func(collection *term.Term) *term.Term { return m.ElementAt(collection, args[1]) })
	case name == unification && args[0].Exact() && args[1].Exact():
		return m.split1(args[0], func(value *term.Term) *term.Term { return m.unify(value, args[1]) })
	case name == splat && len(args) == 1 && args[0].Members() != nil && args[0].Members().IsSequence():
		return term.Tuple(args[0].Members().Args()...)
	case name == splat && len(args) == 2 && args[1].Members() != nil:
		return like(args[1].Members(), call.WithArgs(args))
	case name == splat, name == unification, name == "range" && !args[0].Known():
		return m.risk(call.WithArgs(args))
	}
	return m.Call(name, args)
}

// rerun runs a waiting loop whose collection may now be known.
func (m *Machine) rerun(loop *term.Term, args []*term.Term) *term.Term {
	if bare, _ := args[1].Unmarked(); bare.Members() == nil && !bare.Known() {
		return m.risk(loop.WithArgs(args))
	}
	return m.For(args[1], Loop{Form: Form(loop.Text()), UsesKey: true, Body: func(key, _ *term.Term, _ bool) Entry {
		at := m.substituting(args[0], key)
		return Entry{at.Rewrite(args[2]), at.Rewrite(args[3]), at.Rewrite(args[4])}
	}})
}
