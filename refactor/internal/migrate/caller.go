package migrate

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/eval"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/migrate/infer"
	"github.com/tfshift/tfshift/refactor/internal/migrate/restate"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/provider"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

type callerKind uint8

const (
	moduleCall callerKind = iota
	varFiles
	unit
	testRun
)

// caller is all that gives one use of a module its values.
type caller struct {
	modules
	kind callerKind
	// address names it in findings, and at is where it is.
	address string
	at      hcl.Range
	// layers are where it sets values, lowest precedence first.
	layers []*layer
	// isNew says that the old tree does not have it.
	isNew bool
	// hidden names the old variables that it sets in a way that cannot be edited.
	hidden []string
	// scopes evaluate its expressions, one for each instance; oldScopes do so in the old tree.
	scopes, oldScopes []scope
	// deployed are the old module's instances that have a state to keep.
	deployed []*graph.Module
	// keepsObjects tests, for each deployment that it is in, whether it has the objects that it had.
	keepsObjects []func() bool
	// private says that its values must not be printed.
	private bool
}

// layer is one place that sets values.
type layer struct {
	// now and was are the place in the new and the old tree; was may be nil.
	now, was *restate.Site
	// shared says that it may serve other modules too, which still need what it has.
	shared bool
}

type scope func(hclsyntax.Expression) *term.Term

func valueOf(outcome ops.Outcome) *term.Term {
	if outcome.Failure != nil {
		return term.Failure(outcome.Value.Type())
	}
	return outcome.Value
}

// looseScope evaluates expressions with an unknown for each reference, except to the given locals.
type looseScope struct {
	evaluator *eval.Evaluator
	locals    hclsyntax.Attributes
	visiting  []string
}

func newLooseScope(providers *provider.Table, locals hclsyntax.Attributes) scope {
	s := &looseScope{locals: locals}
	s.evaluator = &eval.Evaluator{Machine: ops.NewMachine(providers), Scope: s, Functions: map[string]eval.Function{}}
	return func(expr hclsyntax.Expression) *term.Term {
		if value := valueOf(s.evaluator.Evaluate(expr)); !value.Has(term.Failed) {
			return value
		}
		s.forgetFunctions(expr)
		return valueOf(s.evaluator.Evaluate(expr))
	}
}

// forgetFunctions makes an unknown of each call that fails by itself, as one that reads a file does here.
func (s *looseScope) forgetFunctions(expr hclsyntax.Expression) {
	var calls []*hclsyntax.FunctionCallExpr
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok {
			calls = append(calls, call)
		}
		return nil
	})
	for _, call := range slices.Backward(calls) {
		if valueOf(s.evaluator.Evaluate(call)).Has(term.Failed) {
			s.evaluator.Functions[call.Name] = func(args []*term.Term) *term.Term { return term.Symbol(call.Name+"()", term.Result{}, args...) }
		}
	}
}

func (s *looseScope) Resolve(reference hcl.Traversal) (*term.Term, int) {
	name, steps := refs.Parse(reference)
	if local := s.locals[name.Name]; name.Kind == refs.Local && local != nil && !slices.Contains(s.visiting, name.Name) {
		s.visiting = append(s.visiting, name.Name)
		value := valueOf(s.evaluator.Evaluate(local.Expr))
		if s.visiting = s.visiting[:len(s.visiting)-1]; !value.Has(term.Failed) {
			return value, steps
		}
	}
	return term.Symbol(name.String(), term.Result{}), steps
}

// values returns what an expression is in each of some scopes.
func values(scopes []scope, expr hclsyntax.Expression) []*term.Term {
	terms := make([]*term.Term, len(scopes))
	for i, evaluate := range scopes {
		terms[i] = evaluate(expr)
	}
	return terms
}

// standing says whose the values that a layer has for a group are.
type standing uint8

const (
	unset  standing = iota // it has none, and had none
	stale                  // they are written for the old module
	theirs                 // the author, or an earlier run, has changed them
)

func (c *caller) standing(m *infer.Migration, group *infer.Group, l *layer) standing {
	sets := func(name string) bool { return l.now.Entry(name) != nil }
	switch {
	case slices.ContainsFunc(group.Added, sets):
		return theirs
	case slices.ContainsFunc(group.Retired, sets):
		return stale
	}
	result := unset
	for _, name := range group.Old {
		now, was := l.now.Entry(name), l.was.Entry(name)
		switch {
		case now == nil && was == nil:
			continue
		case now == nil:
			result = theirs
			continue
		}
		// The name has stayed, so only the value can tell.
		current := values(c.scopes, now.Expr)
		switch fitsOld, fitsNew := allFit(m.Old.Variables[name], current), allFit(m.New.Variables[name], current); {
		case fitsOld && !fitsNew:
			return stale
		case fitsNew && !fitsOld, was == nil, !sameText(now, was), c.hasMoved(was, current):
			result = theirs
		case result == unset:
			result = stale
		}
	}
	return result
}

func sameText(a, b *restate.Entry) bool {
	words := func(e *restate.Entry) string {
		tokens, _ := hclsyntax.LexExpression([]byte(e.Text()+"\n"), "", hcl.InitialPos) // it has been parsed already
		var text strings.Builder
		for _, token := range tokens {
			if token.Type != hclsyntax.TokenComment && token.Type != hclsyntax.TokenNewline && token.Type != hclsyntax.TokenComma {
				text.Write(token.Bytes)
			}
		}
		return text.String()
	}
	return a.Text() == b.Text() || words(a) == words(b)
}

// hasMoved reports whether an expression that reads as it did has none of the
// values that it had, as when the author has migrated a local behind it.
func (c *caller) hasMoved(was *restate.Entry, current []*term.Term) bool {
	if len(c.oldScopes) == 0 || len(was.Expr.Variables()) == 0 {
		return false
	}
	hasher := term.NewLooseHasher(func(ref *term.Term) term.Digest { return term.DigestOf(ref.Target().Addr.Resource.Type) })
	had, known := map[term.Digest]bool{}, false
	for _, value := range values(c.oldScopes, was.Expr) {
		had[hasher.Digest(value)] = true
	}
	for _, value := range current {
		if value.Known() && had[hasher.Digest(value)] {
			return false
		}
		known = known || value.Known()
	}
	return known
}

func allFit(variable *config.Variable, terms []*term.Term) bool {
	return converts(variable, terms) && newlyDropped(nil, variable, terms) == nil
}

func converts(variable *config.Variable, terms []*term.Term) bool {
	machine := ops.NewMachine(provider.Builtin())
	return !slices.ContainsFunc(terms, func(t *term.Term) bool {
		return machine.Attempt(func() *term.Term {
			return machine.Convert(t, term.Constraint{Type: variable.Type, Defaults: variable.Defaults})
		}).Failure != nil
	})
}

// setsAny reports whether the caller sets an old variable for which something holds.
func (c *caller) setsAny(holds func(name string) bool) bool {
	return slices.ContainsFunc(c.layers, func(l *layer) bool {
		return slices.ContainsFunc(l.now.Entries(), func(e *restate.Entry) bool { return c.old.Config.Variables[e.Name] != nil && holds(e.Name) })
	})
}
