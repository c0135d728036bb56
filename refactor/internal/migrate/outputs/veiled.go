package outputs

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/eval"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// isVeiled reports whether a value does not show its members: it is all instances of a block, or may be null.
func isVeiled(t *term.Term) bool {
	if t == nil {
		return false
	}
	op := t.Bare().Op()
	return op == term.OpFamily || op == term.OpIf || op == term.OpNull || t.Bare().IsCall("one")
}

// behindVeil looks for an old value in an attribute of a veiled one, by evaluating what a reader would write.
// Its result has no new path if there is none.
func (e Evidence) behindVeil(path Path, old []*term.Term, candidates []Path, current exposed) Move {
	if !slices.ContainsFunc(old, func(t *term.Term) bool { return t != nil && t.Has(term.Symbolic) }) {
		return Move{} // a constant, null above all, can be had from anywhere
	}
	wanted := digestsOf(old, e.Old.Hasher)
	for _, veiled := range candidates {
		values := current[veiled]
		if _, _, loops := veiled.Around(); loops || veiled.HasIndex() || !slices.ContainsFunc(values, isVeiled) {
			continue
		}
		for _, name := range namesIn(old, values) {
			step := Path("").Step(cty.StringVal(name))
			gives := func(reader Path) bool {
				return e.agree(wanted, digestsOf(e.read(string(reader), values), e.New.Hasher))
			}
			switch {
			case gives("try(value" + step + ", null)"):
				return Move{Old: path, New: veiled + step, Through: Try}
			case gives("{ for key, member in value : key => member" + step + " }"):
				return Move{Old: path, New: veiled + EachMember + step, Keyed: true}
			case gives("value" + EachMember + step):
				return Move{Old: path, New: veiled + EachMember + step}
			}
		}
	}
	return Move{}
}

// namesIn returns the attributes that old values take from an object, and those that the branches of new ones have.
func namesIn(old, current []*term.Term) []string {
	names := map[string]bool{}
	term.Walk(together(old), term.Refers|term.Reads, func(t *term.Term) bool {
		if t.Op() == term.OpIndex {
			_, key := t.Indexed()
			names[key.Text()] = names[key.Text()] || key.Op() == term.OpString
		}
		return true
	})
	for _, value := range together(current).Args() {
		branches := []*term.Term{value}
		if value.Bare().Op() == term.OpIf {
			_, then, otherwise := value.Bare().Choice()
			branches = []*term.Term{then, otherwise}
		}
		for _, branch := range branches {
			for _, key := range branch.Bare().Keys() {
				names[key] = true
			}
		}
	}
	maps.DeleteFunc(names, func(name string, isName bool) bool { return !isName || !hclsyntax.ValidIdentifier(name) })
	return slices.Sorted(maps.Keys(names))
}

// read evaluates an expression for each of some values, which any reference in it stands for. It has nil where that fails.
func (e Evidence) read(text string, values []*term.Term) []*term.Term {
	expr, _ := config.ParseExpression([]byte(text), "reader") // its names are valid
	return mapTerms(values, func(value *term.Term) *term.Term {
		if value == nil {
			return nil
		}
		if outcome := (&eval.Evaluator{Machine: ops.NewMachine(e.Providers), Scope: only{value}}).Evaluate(expr); outcome.Failure == nil {
			return outcome.Value
		}
		return nil
	})
}

// only is a scope with one value.
type only struct{ value *term.Term }

func (o only) Resolve(hcl.Traversal) (*term.Term, int) { return o.value, 1 }
