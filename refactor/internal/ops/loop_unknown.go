package ops

import (
	"cmp"
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// loopKey starts the name of the key that a loop over an unknown collection binds.
const loopKey = "key#"

// forUnknown runs the body once, for a symbol that stands for any key.
func (m *Machine) forUnknown(collection *term.Term, loop Loop) *term.Term {
	m.needNonNull(collection)
	key := term.Symbol(loopKey+strconv.Itoa(loop.Depth), keyResult(collection))
	var entry Entry
	body := m.Attempt(func() *term.Term {
		entry = loop.Body(key, m.ElementAt(collection, key), true)
		return nil
	})
	domain := Domain(collection)
	loopOver := func(guard *term.Term) *term.Term {
		return term.Loop{Bound: key, Over: domain, Guard: guard, Key: term.Null, Value: term.Null}.Term(string(Sequence))
	}
	if collection.Type() == cty.DynamicPseudoType && !isTuple(collection) && !isObject(collection) {
		m.risk(loopOver(term.True))
	}
	if success := body.Success(); success != term.True {
		failures := call("length", aNumber, loopOver(term.Not(success)))
		m.Need(equal(failures, term.Int(0)))
	}
	guard, marked := entry.Guard.Unmarked()
	entry.Key, entry.Value = cmp.Or(entry.Key, term.Null), cmp.Or(entry.Value, term.Null)
	result := term.Loop{Bound: key, Over: domain, Guard: guard, Key: entry.Key, Value: entry.Value}.Term(string(loop.Form))
	if loop.Form != Sequence && (!term.Same(entry.Key, key) || !key.NonNull()) {
		m.risk(result)
	}
	return term.Mark(result, marked)
}

// keyResult returns what is known of the keys that a loop meets in a collection.
func keyResult(collection *term.Term) term.Result {
	switch ty := collection.Type(); {
	case ty.IsSetType():
		return term.Result{Type: ty.ElementType()}
	case ty.IsMapType(), isObject(collection):
		return aString
	case ty.IsListType(), isTuple(collection):
		return aNumber
	}
	return anyValue
}

// ElementAt returns the member of a collection that a loop meets with key.
func (m *Machine) ElementAt(collection, key *term.Term) *term.Term {
	ty := collection.Type()
	switch {
	case ty.IsSetType():
		return key
	case ty == cty.DynamicPseudoType && mayBeSet(collection):
		return call(ElementCall, anyValue, collection, key)
	}
	return m.Attempt(func() *term.Term { return m.Index(collection, key) }).Value
}

// ElementCall names the waiting call that [Machine.ElementAt] gives where the collection may be a set.
const ElementCall = "each"

// Domain returns a simpler collection with the same keys, so that a loop or
// family stays the same where only values that it does not read have changed.
func Domain(collection *term.Term) *term.Term {
	switch op := collection.Op(); {
	case op == term.OpFamily:
		_, over, _ := collection.Family()
		if isCounted(collection) {
			return indexesBelow(over)
		}
		return over
	case op == term.OpConvert && keepsKind(collection.Operand(), collection.Type()):
		return Domain(collection.Operand())
	case op == term.OpFor && keepsKeys(collection):
		return collection.Loop().Over
	}
	return collection
}

func indexesBelow(count *term.Term) *term.Term {
	return call("range", term.Result{Type: cty.List(cty.Number), NonNull: true}, count)
}

// keepsKeys reports whether a waiting loop has the keys of the collection that it runs over.
func keepsKeys(t *term.Term) bool {
	switch loop := t.Loop(); {
	case loop.Guard != term.True:
		return false
	case formOf(t) == Sequence:
		return loop.Bound.Type() == cty.Number && !loop.Over.Type().IsSetType()
	default:
		return formOf(t) == Keyed && loop.Bound.Type() == cty.String && term.Same(loop.Key, loop.Bound)
	}
}

// copied returns the list or map that a waiting loop merely copies, or nil.
func copied(t *term.Term) *term.Term {
	if loop := t.Loop(); keepsKeys(t) && yieldsMember(loop) {
		return loop.Over
	}
	return nil
}

// yieldsMember reports whether the value of a loop is the member that it meets.
func yieldsMember(loop term.Loop) bool {
	if loop.Value.Op() != term.OpIndex {
		return false
	}
	collection, key := loop.Value.Indexed()
	return term.Same(collection, loop.Over) && term.Same(key, loop.Bound)
}
