package ops

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// splat names two waiting calls on a value of unknown type: with one operand,
// its elements, and with two, the results in a container of the value's kind.
const splat = "splat"

// Splat applies each to the elements of a value, as value[*] does.
func (m *Machine) Splat(source *term.Term, depth int, each func(element *term.Term, unknown bool) *term.Term) *term.Term {
	loop := Loop{Form: Sequence, Depth: depth, Body: func(_, value *term.Term, unknown bool) Entry {
		return Entry{Guard: term.True, Value: each(value, unknown)}
	}}
	return m.split1(source, func(source *term.Term) *term.Term {
		ty := source.Type()
		isList := ty.IsListType() || ty.IsSetType()
		switch members := source.Members(); {
		case source.Op() == term.OpNull && (isList || ty.IsTupleType()):
			return m.Fail("a splat cannot be applied to a null list")
		case source.Op() == term.OpNull:
			return term.EmptyTuple
		case source.Op() == term.OpLike && members.IsSequence():
			sample := m.Attempt(func() *term.Term { return each(term.Symbol("element", term.Result{}), true) })
			origin := term.Symbol(splat, term.Result{}, source, sample.Value)
			if len(members.Args()) == 0 && sample.Success() != term.True {
				m.risk(origin) // an empty list has an element type, which must suit
			}
			return like(m.For(members, loop), origin)
		case isList:
			return m.splatList(source, loop)
		case members != nil && members.IsSequence(), isTuple(source):
			return m.For(source, loop)
		case members != nil, source.Op() == term.OpRef, source.Op() == term.OpData, source.Op() == term.OpFamily, ty != cty.DynamicPseudoType:
			absent := IsNull(source)
			present := m.Commit(term.Not(absent), m.Attempt(func() *term.Term { return each(source, false) }))
			return term.If(absent, term.EmptyTuple, term.Tuple(present))
		}
		elements := m.risk(term.Waiting(term.OpCall, splat, term.Result{NonNull: true}, source))
		return m.waitingSplat(source, m.For(elements, loop))
	})
}

// waitingSplat returns the results of a splat in a container whose type is not known.
func (m *Machine) waitingSplat(source, results *term.Term) *term.Term {
	whole := term.Waiting(term.OpCall, splat, term.Result{NonNull: true}, source, results)
	m.risk(term.Symbol(splat, term.Result{}, whole)) // the type of an empty list must suit
	return whole
}

// isTuple reports whether a value is certainly a tuple, known or not.
func isTuple(t *term.Term) bool {
	switch t.Op() {
	case term.OpFor, term.OpSparse:
		return t.Text() == string(Sequence)
	case term.OpFamily:
		return t.Args()[0].Type() == cty.Number
	}
	return t.Op() == term.OpTuple || t.Members() == nil && t.Type().IsTupleType()
}

// isObject reports whether a value is certainly an object, known or not.
func isObject(t *term.Term) bool {
	switch t.Op() {
	case term.OpFor, term.OpSparse, term.OpFamily:
		return !isTuple(t)
	case term.OpObject, term.OpRef, term.OpData:
		return true
	}
	return t.Members() == nil && t.Type().IsObjectType()
}

// splatList is a splat over a list or set, which gives a list.
func (m *Machine) splatList(source *term.Term, loop Loop) *term.Term {
	results := m.For(source, loop)
	probe := term.Symbol("element", term.Result{Type: source.Type().ElementType()})
	probed := m.Attempt(func() *term.Term { return loop.Body(nil, probe, true).Value })
	sample := probed.Value
	switch {
	case probed.Failure != nil:
		m.Commit(term.True, Outcome{Failure: probed.Failure}) // hcl checks the type even of an empty list
		return term.Failure(cty.NilType)
	case results.Members() != nil && len(results.Args()) == 0 && (sample.Exact() || source.Known()):
		return term.List(sample.Type(), nil)
	case results.Op() == term.OpFor && sample.Exact():
		return m.convertLoop(results, term.Constraint{Type: cty.List(sample.Type())})
	case results.Members() == nil:
		return m.waitingSplat(source, results)
	}
	return m.Convert(results, term.Constraint{Type: cty.List(cty.DynamicPseudoType)})
}
