// Package ops carries out the language's operations on terms.
//
// Where the operands are constants, cty computes the result, so its semantics
// stay the engine's. Otherwise an operation keeps as much shape as is certain
// and leaves the rest waiting. It never guesses: a rule that could give another
// value, type or mark than the engine's is not applied.
//
// Besides its value, an operation records on the [Machine] what it needs in order
// to succeed, or its certain failure. A value is only right where its operation
// succeeds. The call_ files hold the rules for functions, each of which returns
// nil where it does not apply.
package ops

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/provider"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Machine carries out operations and records whether they may fail.
// It belongs to one goroutine.
type Machine struct {
	// Stop, once closed, ends an evaluation as a limit does.
	Stop <-chan struct{}

	providers *provider.Table
	needs     []*term.Term
	failure   *Failure
	partial   []Partial
	steps     int
	constants map[*cty.Value]*term.Term
	calls     map[term.Digest]*term.Term          // results on large constants
	positions map[term.Digest]map[term.Digest]int // of the members of large constants
	unified   map[[2]*term.Term]Outcome           // large results of conditionals
	counts    map[*term.Term]*term.Term           // above each count.index
}

// NewMachine returns a machine that takes the types of attributes from providers.
func NewMachine(providers *provider.Table) *Machine {
	return &Machine{
		providers: providers, constants: map[*cty.Value]*term.Term{}, calls: map[term.Digest]*term.Term{},
		positions: map[term.Digest]map[term.Digest]int{}, unified: map[[2]*term.Term]Outcome{},
		counts: map[*term.Term]*term.Term{},
	}
}

// Constant returns the one term for a value that many expressions share.
func (m *Machine) Constant(value *cty.Value) *term.Term {
	constant := m.constants[value]
	if constant == nil {
		constant = term.FromValue(*value)
		m.constants[value] = constant
	}
	return constant
}

// Below records that an index runs from 0 up to count. The indexes of all blocks
// have one digest, so this holds for that very term alone.
func (m *Machine) Below(index, count *term.Term) { m.counts[index] = count }

// remember returns the constant that compute gave for key, if it has given one.
func (m *Machine) remember(key term.Digest, compute func() *term.Term) *term.Term {
	result := m.calls[key]
	if result == nil {
		result = compute()
		if result.Known() {
			m.calls[key] = result
		}
	}
	return result
}

func mapTerms(terms []*term.Term, f func(*term.Term) *term.Term) []*term.Term {
	mapped := make([]*term.Term, len(terms))
	for i, t := range terms {
		mapped[i] = f(t)
	}
	return mapped
}

func all(terms []*term.Term, holds func(*term.Term) bool) bool {
	return !slices.ContainsFunc(terms, func(t *term.Term) bool { return !holds(t) })
}

func anySensitive(terms []*term.Term) bool {
	return slices.ContainsFunc(terms, func(t *term.Term) bool { return t.Has(term.Sensitive) })
}

// call leaves a call of a function or operator waiting, as it stands.
func call(name string, result term.Result, args ...*term.Term) *term.Term {
	return term.Waiting(term.OpCall, name, result, args...)
}

// What is known of the results of some waiting operations.
var (
	anyValue = term.Result{}
	nonNull  = term.Result{NonNull: true}
	aNumber  = term.Result{Type: cty.Number, NonNull: true}
	aString  = term.Result{Type: cty.String, NonNull: true}
)
