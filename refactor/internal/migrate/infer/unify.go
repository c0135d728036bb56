package infer

import (
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/migrate/sink"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// unifier lines up an old and a new term.
type unifier struct {
	*pair
	done map[[2]*term.Term]bool
}

func (u *unifier) unify(old, current *term.Term) {
	if old == nil || u.done[[2]*term.Term{old, current}] || u.tracer.IDs(current) == nil {
		return
	}
	u.done[[2]*term.Term{old, current}] = true
	old, current = old.Bare(), current.Bare()
	args := current.Args()
	if collection := u.collectionOf(current); collection != nil && old.Known() && old.Members() != nil {
		u.hints[collection.id] = append(u.hints[collection.id], old)
	}
	if was := u.sides[before].marked(old); was != nil && was.isLeaf() {
		u.noteInverse(was, current)
	}
	switch id := sink.IDOf(current); {
	case id != 0 && old == term.Null && u.sides[after].byID[id].isKey():
	case id != 0:
		u.hints[id] = append(u.hints[id], old)
	case current.Op() == term.OpAnd: // its operands are in no order
	case current.Op() == term.OpNot && old.Type() == cty.Bool:
		u.unify(term.Not(old), current.Operand())
	case current.IsCall("upper") && old.Op() == term.OpString && !sink.HoldsWord(old.Text()):
		u.unify(term.String(strings.ToLower(old.Text())), current.Operand())
	case current.IsCall("lower") && old.Op() == term.OpString:
		u.unify(old, current.Operand())
	case current.IsMapping() && old.IsMapping():
		for i, key := range current.Keys() {
			u.unify(old.Get(key), args[i])
		}
	case current.Op() == term.OpIf:
		u.choice(old, current)
	case current.Op() == term.OpTemplate && old.Op() == term.OpString:
		u.pieces([]*term.Term{old}, args)
	case current.Op() == term.OpTemplate && old.Op() == term.OpTemplate && len(old.Args()) != len(args):
		u.pieces(old.Args(), args)
	case current.IsSequence() && old.IsSequence(), current.Op() == old.Op() && current.Text() == old.Text() && len(args) == len(old.Args()):
		for i, arg := range old.Args()[:min(len(args), len(old.Args()))] {
			u.unify(arg, args[i])
		}
	case old.Op() == term.OpIf:
		_, then, otherwise := old.Choice()
		u.unify(then, current)
		u.unify(otherwise, current)
	}
}

// collectionOf returns the new collection that a term has just the traced element of, or nil.
func (u *unifier) collectionOf(t *term.Term) *part {
	if t.Members() == nil || len(t.Args()) != 1 {
		return nil
	}
	if element := u.sides[after].partOf(t.Args()[0]); element != nil && element.parent != nil && element.parent.element == element {
		return element.parent
	}
	return nil
}

// choice lines an old term up with a new conditional.
func (u *unifier) choice(old, current *term.Term) {
	condition, then, otherwise := current.Choice()
	if old.Op() != term.OpIf {
		u.unify(old, then)
		u.unify(old, otherwise)
		return
	}
	test, a, b := old.Choice()
	if term.Same(a, otherwise) || term.Same(b, then) {
		test, a, b = term.Not(test), b, a
	}
	u.unify(test, condition)
	u.unify(a, then)
	u.unify(b, otherwise)
}

// pieces lines up two templates from the left, where an unknown in the new one may stand for some of the old one's text.
func (u *unifier) pieces(old, current []*term.Term) {
	if len(old) == 0 || len(current) == 0 {
		return
	}
	text, piece := old[0].Text(), current[0]
	end := len(text)
	switch {
	case old[0].Op() != term.OpString:
		u.unify(old[0], piece)
		u.pieces(old[1:], current[1:])
		return
	case piece.Known():
		end = len(piece.Text())
		if !strings.HasPrefix(text, piece.Text()) {
			return
		}
	case len(current) == 2 && current[1].Known():
		end = strings.LastIndex(text, current[1].Text())
	case len(current) > 2 && current[1].Known():
		end = strings.Index(text, current[1].Text())
	}
	if end < 0 {
		return
	}
	u.unify(term.String(text[:end]), piece)
	old = old[1:]
	if end < len(text) {
		old = append([]*term.Term{term.String(text[end:])}, old...)
	}
	u.pieces(old, current[1:])
}
