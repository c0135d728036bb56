package ops

import (
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// isSensitive applies the function issensitive. A provider or a caller may have
// marked a symbol, but not a constant or a collection that an expression built.
func isSensitive(value *term.Term) *term.Term {
	switch bare, marked := value.Unmarked(); {
	case marked, bare.Known(), bare.IsSequence(), bare.IsMapping():
		return term.Bool(marked)
	case isSmallChoice(value):
		return mapCases(value, isSensitive)
	}
	return call("issensitive", term.Condition, value)
}

// nonsensitive applies the function of that name.
func nonsensitive(value *term.Term) *term.Term {
	bare, marked := value.Unmarked()
	built := bare.Members() != nil || bare.Op() == term.OpFor || bare.Op() == term.OpSparse
	switch {
	case marked && bare.Has(term.Sensitive):
		return nonsensitive(bare)
	case marked, bare.Known(), built:
		return bare
	case isSmallChoice(value):
		return mapCases(value, nonsensitive)
	}
	return call("nonsensitive", term.ResultOf(value), value)
}

// markedWhere returns the condition that a value bears a mark on its top level.
func markedWhere(value *term.Term) *term.Term {
	switch {
	case value.Op() == term.OpSensitive:
		return term.True
	case !value.Has(term.Sensitive), value.Members() != nil, isTuple(value), isObject(value):
		return term.False
	case isSmallChoice(value):
		return mapCases(value, markedWhere)
	}
	return call("issensitive", term.Condition, value)
}
