// Package term represents values that are only partly known.
//
// A term is a constant, a collection of terms, a symbol, or an operation that
// waits for its operands. Terms never change, and each carries a Merkle digest.
// The guarantee on which every proof rests is that two terms with one digest
// have one value, type and sensitivity, whatever their symbols stand for,
// unless they are [Volatile] or [Failed]. The converse does not hold.
package term

import (
	"slices"
	"sync/atomic"

	"github.com/zclconf/go-cty/cty"
)

// Op is the kind of a term.
type Op uint8

// The kinds of term, each with the meaning of its Args.
const (
	OpNull Op = iota
	OpBool
	OpNumber
	OpString

	OpTuple // the elements
	OpList
	OpSet    // the elements, all constant, in the engine's order
	OpObject // the values, in the order of Keys
	OpMap

	OpRef     // a managed resource instance, or a module that cannot be opened
	OpData    // a data source, known by its content: provider, arguments, files
	OpInput   // a variable that nothing sets: its default, if it has one
	OpSymbol  // any other unknown, named by Text and its Args
	OpFailure // the result of an error

	OpCall      // the arguments of the function named by Text
	OpIndex     // collection, key
	OpTemplate  // strings to join
	OpEqual     // two operands, in any order
	OpNot       // a bool that is not null
	OpAnd       // bools that are not null, in any order
	OpIf        // condition, then, else; a choice that converts nothing
	OpSensitive // the value that bears the mark
	OpConvert   // a value, to be converted to Constraint
	OpUnify     // a value, and what decides the type that it is converted to
	OpLike      // a tuple or object with the same members, and what decides the type of the whole
	OpSparse    // a guard, key and value for each member that may be present
	OpFor       // bound key, collection, guard, key, value
	OpFamily    // bound key, count or for_each, the value of each instance
	OpAt        // bound key, its value here, a term that holds it
)

// Fact is something that holds for a term or for any term within it.
type Fact uint8

// The facts.
const (
	Symbolic  Fact = 1 << iota // not a constant
	Refers                     // holds an OpRef
	Reads                      // holds an OpData
	Sensitive                  // holds a mark
	Volatile                   // differs in every run, like timestamp()
	Failed                     // holds the result of an error
	Branches                   // holds an OpIf
)

// Term is a value that may be partly unknown.
type Term struct {
	op      Op
	facts   Fact
	exact   bool
	nonNull bool
	size    int32
	weight  int32 // symbols and waiting operations, with shared ones counted each time
	digest  Digest
	text    string
	ty      cty.Type // NilType for tuples and objects, whose type is derived
	keys    []string
	args    []*Term
	detail  *detail
	value   atomic.Pointer[cty.Value]
}

// Op returns the term's kind.
func (t *Term) Op() Op { return t.op }

// Args returns the operands or members, which the caller must not change.
func (t *Term) Args() []*Term { return t.args }

// Keys returns the sorted keys of an object or map.
func (t *Term) Keys() []string { return t.keys }

// Text returns a primitive as a string, or the name of a symbol or function.
func (t *Term) Text() string { return t.text }

// Has reports whether any of the facts holds.
func (t *Term) Has(facts Fact) bool { return t.facts&facts != 0 }

// Known reports whether the term is a constant.
func (t *Term) Known() bool { return !t.Has(Symbolic) }

// Exact reports whether [Term.Type] is the value's very type, with nothing left open.
func (t *Term) Exact() bool { return t.exact }

// NonNull reports whether the value is certainly not null.
func (t *Term) NonNull() bool { return t.nonNull }

// Size counts the members, at any depth, and the kilobytes of text that
// writing the value out would take. Shared parts count each time.
func (t *Term) Size() int { return int(t.size) }

// Tangled reports whether so much of the term is waiting that simplifying it
// is not worth the work. It depends on the term alone, so equal terms agree.
func (t *Term) Tangled() bool { return t.weight > maxWeight }

const maxWeight = 50_000

// Digest returns the term's identity, in which a reference counts by address.
func (t *Term) Digest() Digest { return t.digest }

// Same reports whether two terms have one digest.
func Same(a, b *Term) bool { return a.digest == b.digest }

// IsPrimitive reports whether the term is a known bool, number or string.
func (t *Term) IsPrimitive() bool { return t.op >= OpBool && t.op <= OpString }

// IsSequence reports whether the term is a tuple, list or set of terms.
func (t *Term) IsSequence() bool { return t.op >= OpTuple && t.op <= OpSet }

// IsMapping reports whether the term is an object or map of terms.
func (t *Term) IsMapping() bool { return t.op == OpObject || t.op == OpMap }

// IsCall reports whether the term is a waiting call of the named function.
func (t *Term) IsCall(name string) bool { return t.op == OpCall && t.text == name }

// Get returns a member of an object or map, or nil.
func (t *Term) Get(key string) *Term {
	if i, ok := slices.BinarySearch(t.keys, key); ok {
		return t.args[i]
	}
	return nil
}

// Members returns the collection that lists the term's members, or nil if
// they are not known.
func (t *Term) Members() *Term {
	switch {
	case t.op == OpLike:
		return t.args[0]
	case t.IsSequence(), t.IsMapping():
		return t
	}
	return nil
}

// Unmarked returns the term without the sensitive mark on its top level.
func (t *Term) Unmarked() (bare *Term, marked bool) {
	if t.op == OpSensitive {
		return t.args[0], true
	}
	return t, false
}

// Bare strips marks and conversions from the top of a term. The result is
// evidence of what was meant, not an equal value.
func (t *Term) Bare() *Term {
	for t.op == OpSensitive || t.op == OpConvert || t.op == OpUnify || t.op == OpLike ||
		t.op == OpTemplate && len(t.args) == 1 {
		t = t.args[0]
	}
	return t
}

// Type returns what is known of the value's type. Unless the term is
// [Term.Exact], cty.DynamicPseudoType stands for the parts that are not known.
func (t *Term) Type() cty.Type {
	switch {
	case t.ty != cty.NilType:
		return t.ty
	case t.op == OpSensitive:
		return t.args[0].Type()
	}
	return t.Value().Type()
}
