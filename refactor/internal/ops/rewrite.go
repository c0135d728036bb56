package ops

import (
	"slices"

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

// binds reports whether the first operand of t is a key of which those from the third on speak.
func binds(t *term.Term) bool {
	return t.Op() == term.OpFor || t.Op() == term.OpFamily || t.Op() == term.OpAt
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
	operation := condition.Operand()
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
