package infer

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/migrate/naming"
	"github.com/tfshift/tfshift/refactor/internal/migrate/sink"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// inverse undoes work that has moved from the callers into the module, as where they
// passed "30s" or jsonencode(x), and now pass 30 or x.
type inverse struct {
	old *part
	// guess gives the new part, and redo makes of its value what callers used to pass.
	guess *guess
	redo  func(*ops.Machine, *term.Term) *term.Term
	// partial says that only a value of that form can be undone.
	partial bool
}

// decoders holds the function that undoes each encoding.
var decoders = map[string]string{"jsonencode": "jsondecode", "yamlencode": "yamldecode", "base64encode": "base64decode"}

// EncoderFor returns the function that a decoder undoes, or "".
func EncoderFor(decoder string) string {
	for encoder, each := range decoders {
		if each == decoder {
			return encoder
		}
	}
	return ""
}

// noteInverse records how to get a new part back, if the new module makes of it what an old part was.
func (u *unifier) noteInverse(old *part, current *term.Term) {
	for i, arg := range current.Args() {
		heir := u.sides[after].marked(arg.Bare())
		if heir == nil || u.inverses[heir] != nil || !u.redeclared(heir.variable.Name) || isSameKind(old, heir) || u.meansTheSame(heir) {
			continue
		}
		if g := undo(current, i, copyOf(old), heir); g != nil {
			isPartial := current.Op() == term.OpTemplate || decoders[current.Text()] != ""
			u.inverses[heir] = &inverse{old, g.orNull(), substitution(current, heir), isPartial}
		}
	}
}

// substitution returns a function that works a term out with a value in place of a part.
func substitution(whole *term.Term, of *part) func(*ops.Machine, *term.Term) *term.Term {
	return func(machine *ops.Machine, value *term.Term) *term.Term {
		return machine.NewRewriter(term.Symbolic, func(t *term.Term) *term.Term {
			if sink.IDOf(t) == of.id {
				return value
			}
			return nil
		}).Rewrite(whole)
	}
}

// undoesPartially reports whether a variable's formula holds only for old values of some form.
func (s *search) undoesPartially(variable string) bool {
	for heir, each := range s.inverses {
		if heir.variable.Name == variable && each.partial {
			return true
		}
	}
	return false
}

// isSameKind reports whether two parts have one type, and names that end alike. What
// the module adds to the one is then more likely a change that is meant.
func isSameKind(a, b *part) bool {
	return a.Type.Equals(b.Type) && naming.Last(a.name) == naming.Last(b.name)
}

// undo returns the operand i of a term whose others are constants, given its result; or nil.
func undo(t *term.Term, i int, result *guess, operand *part) *guess {
	others := make([]*guess, len(t.Args()))
	for j, arg := range t.Args() {
		switch {
		case j == i:
		case !arg.IsPrimitive():
			return nil
		default:
			others[j] = constant(arg.Value())
		}
	}
	switch {
	case t.Op() == term.OpCall && decoders[t.Text()] != "":
		return compose(decoders[t.Text()]+"(%s)", result)
	case t.IsCall("join") && i == 1 && strings.HasSuffix(result.copied().name, "s"): // one that is named for a single thing is wrapped
		return compose("split(%s, %s)", others[0], result)
	case t.IsCall("+"):
		return compose("%s - %s", result, others[1-i])
	case t.IsCall("-") && i == 0:
		return compose("%s + %s", result, others[1])
	case t.Op() != term.OpTemplate || len(others) == 1:
		return nil
	}
	if i > 0 {
		result = compose("trimprefix(%s, %s)", result, others[0])
	}
	if i < len(others)-1 {
		result = compose("trimsuffix(%s, %s)", result, others[i+1])
	}
	if operand.Type == cty.Number {
		return compose("tonumber(%s)", result)
	}
	return result
}

// formSamples has each old string take the form that its callers must have given it.
func (p *pair) formSamples() {
	for _, heir := range slices.SortedFunc(maps.Keys(p.inverses), func(a, b *part) int { return a.id - b.id }) {
		if each := p.inverses[heir]; each.old.Type == cty.String {
			each.old.formed = func(n int) *term.Term {
				machine, value := ops.NewMachine(p.env.Providers), heir.example(n)
				if heir.Type == cty.DynamicPseudoType {
					value = term.Tuple(heir.word(n))
				}
				return machine.Attempt(func() *term.Term { return each.redo(machine, value) }).Value
			}
		}
	}
}
