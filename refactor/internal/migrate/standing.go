package migrate

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/migrate/infer"
	"github.com/tfshift/tfshift/refactor/internal/migrate/restate"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/provider"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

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
		fitsOld, fitsNew := allFit(m.Old.Variables[name], current), allFit(m.New.Variables[name], current)
		isUnchanged := was != nil && sameText(now, was)
		switch {
		case fitsNew && slices.ContainsFunc(current, func(value *term.Term) bool { return m.IsAwaited(name, value) }):
			return theirs
		case fitsOld && !fitsNew:
			return stale
		case !fitsOld && isUnchanged && len(now.Expr.Variables()) == 0: // what the old type dropped may count now
			return stale
		case fitsNew && !fitsOld, !isUnchanged, c.hasMoved(was, current):
			result = theirs
		case result == unset:
			result = stale
		}
	}
	return result
}

// isEdited reports whether a layer sets anything that it did not, or with other words.
func (l *layer) isEdited() bool {
	return slices.ContainsFunc(l.now.Entries(), func(now *restate.Entry) bool {
		was := l.was.Entry(now.Name)
		return now.Name != "source" && now.Name != "version" && (was == nil || !sameText(now, was))
	})
}

func sameText(a, b *restate.Entry) bool {
	words := func(e *restate.Entry) string {
		tokens, _ := hclsyntax.LexExpression([]byte(e.Text()+"\n"), "", hcl.InitialPos) // it has been parsed already
		var text strings.Builder
		for _, token := range tokens {
			if token.Type != hclsyntax.TokenComment && token.Type != hclsyntax.TokenNewline && token.Type != hclsyntax.TokenComma {
				text.Write(token.Bytes)
				text.WriteByte(' ')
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
	hasher := term.NewTypeHasher()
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
