package migrate

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// possibleValues returns what an expression is in the caller's instances, and what its
// module's text lets it be for other inputs, as in a branch that no deployment takes today.
func (c *caller) possibleValues(expr hclsyntax.Expression) []*term.Term {
	given := values(c.scopes, expr)
	if c.written == nil || len(expr.Variables()) == 0 {
		return given
	}
	return append(given, alternatives(c.written()(expr))...)
}

// alternatives returns the collections that a choice, or a lookup in a table that is written out, may give.
func alternatives(t *term.Term) []*term.Term {
	var branches, found []*term.Term
	t = t.Bare()
	switch t.Op() {
	case term.OpIf:
		_, then, otherwise := t.Choice()
		branches = []*term.Term{then, otherwise}
	case term.OpIndex:
		if table, _ := t.Indexed(); table.Members() != nil {
			branches = table.Members().Args()
		}
	}
	for _, branch := range branches {
		found = append(found, alternatives(branch)...)
		if branch.Bare().Members() != nil {
			found = append(found, branch.Bare())
		}
	}
	return found
}

// isOpenEnded reports whether an expression takes a value from an untyped variable of the
// caller's. An edit must not rest on the attributes that such a value happens to have today.
func (c *caller) isOpenEnded(expr hclsyntax.Expression) bool {
	return c.refersTo(expr, map[string]bool{}, func(reference hcl.Traversal) bool {
		name, _ := refs.Parse(reference)
		variable := c.holder.Variables[name.Name]
		return name.Kind == refs.Variable && variable != nil && variable.Type.HasDynamicTypes() && (variable.Required || !variable.Default.Type().IsPrimitiveType())
	})
}

// refersTo reports whether a call's argument has a reference for which something holds, be it through locals.
func (c *caller) refersTo(expr hclsyntax.Expression, seen map[string]bool, holds func(hcl.Traversal) bool) bool {
	return c.holder != nil && slices.ContainsFunc(expr.Variables(), func(reference hcl.Traversal) bool {
		name, _ := refs.Parse(reference)
		if name.Kind != refs.Local || c.holder.Locals[name.Name] == nil || seen[name.Name] {
			return holds(reference)
		}
		seen[name.Name] = true
		return c.refersTo(c.holder.Locals[name.Name].Expr, seen, holds)
	})
}
