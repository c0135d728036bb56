package migrate

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/migrate/infer"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// prove reads the patched layers again, and evaluates the module with what each, over those below it, gives.
func (u *upgrade) prove(a attempt) *infer.Loss {
	set := map[string]hclsyntax.Expression{}
	for i, l := range u.layers {
		patched, err := l.now.Reread(a[i].Edits)
		if err != nil {
			return &infer.Loss{Reason: err.Error()}
		}
		maps.Copy(set, patched)
		if u.kind == varFiles && slices.ContainsFunc(slices.Collect(maps.Values(patched)), callsFunction) {
			return &infer.Loss{Reason: "it would take a function, which a var file cannot call"}
		}
		if len(a[i].Changes) == 0 && i < len(u.layers)-1 {
			continue
		}
		groups := slices.DeleteFunc(slices.Clone(u.groups), func(group *infer.Group) bool { return !u.isComplete(group, i) || slices.Contains(u.renamed, group) })
		for _, evaluate := range u.scopes {
			given := u.valuesFor(groups, evaluate, i, set)
			if term.Object(given.New).Has(term.Failed) && !term.Object(given.Old).Has(term.Failed) {
				return &infer.Loss{Variables: slices.Sorted(maps.Keys(given.Old)), Reason: "the edit would fail on it"}
			}
			if loss := u.migration.Keeps(groups, given); loss != nil {
				return loss
			}
		}
	}
	return nil
}

// proveMovable returns a loss if the instances that the edits give other keys cannot be followed by moved blocks.
func (u *upgrade) proveMovable() *infer.Loss {
	for _, old := range u.deployed {
		if loss := u.migration.KeysAreKnown(u.edited(), old.Variable); loss != nil {
			return loss
		}
	}
	return nil
}

func callsFunction(expr hclsyntax.Expression) (found bool) {
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		_, isCall := node.(*hclsyntax.FunctionCallExpr)
		found = found || isCall
		return nil
	})
	return found
}

// isComplete reports whether the layers up to one say all that there is to say of a group, and nothing that is the author's.
func (u *upgrade) isComplete(group *infer.Group, top int) bool {
	standings := u.standings[group][:top+1]
	last := unset
	for _, each := range standings {
		if each != unset {
			last = each
		}
	}
	lacks := func(name string) bool {
		isSetAbove := len(group.Old) > 1 && u.oldEntry(group, name, len(u.layers)-1) != nil
		return u.oldEntry(group, name, top) == nil && (u.migration.Old.Variables[name].Required || isSetAbove)
	}
	isLast := top == len(u.layers)-1
	switch {
	case last == theirs, last == unset && (!isLast || !u.takesPins()):
		return false
	case u.kind == moduleCall && isLast:
		return true
	}
	return !slices.ContainsFunc(group.Old, lacks) || last == stale && isLast
}

func (u *upgrade) valuesFor(groups []*infer.Group, evaluate scope, top int, patched map[string]hclsyntax.Expression) infer.Values {
	v := infer.Values{Old: map[string]*term.Term{}, New: map[string]*term.Term{}, TakesDefaults: u.takesDefaults}
	for _, group := range groups {
		for _, name := range group.Old {
			if entry := u.oldEntry(group, name, top); entry != nil {
				v.Old[name] = evaluate(entry.Expr)
			}
		}
		for _, name := range slices.Concat(group.New, group.Retired) {
			if expr := patched[name]; expr != nil && u.migration.New.Variables[name] != nil {
				v.New[name] = evaluate(expr)
			}
		}
	}
	v.Others = func() map[string]*term.Term {
		others := map[string]*term.Term{}
		for name, expr := range patched {
			others[name] = evaluate(expr)
			if others[name].Has(term.Failed) {
				others[name] = term.Symbol("var."+name, term.Result{})
			}
		}
		return others
	}
	return v
}
