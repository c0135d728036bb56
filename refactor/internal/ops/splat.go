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
	return m.splitOne(source, func(source *term.Term) *term.Term {
		ty := source.Type()
		isList := ty.IsListType() || ty.IsSetType()
		switch members := source.Members(); {
		case source.Op() == term.OpNull && (isList || ty.IsTupleType()):
			return m.Fail("a splat cannot be applied to a null list")
		case source.Op() == term.OpNull:
			return term.EmptyTuple
		case source.Op() == term.OpLike && members.IsSequence():
			sample := m.Attempt(func() *term.Term { return each(term.Symbol("element", anyValue), true) })
			origin := term.Symbol(splat, anyValue, source, sample.Value)
			if len(members.Args()) == 0 && sample.Success() != term.True {
				m.risk(origin) // an empty list has an element type, which must suit
			}
			return like(m.For(members, loop), origin)
		case isList:
			return m.splatList(source, loop)
		case members != nil && members.IsSequence(), isTuple(source):
			return m.For(source, loop)
		case members != nil, isInstance(source), source.Op() == term.OpFamily, ty != cty.DynamicPseudoType:
			absent := IsNull(source)
			present := m.Where(term.Not(absent), func() *term.Term { return each(source, false) })
			return term.If(absent, term.EmptyTuple, term.Tuple(present))
		}
		elements := m.risk(call(splat, nonNull, source))
		return m.waitingSplat(source, m.For(elements, loop))
	})
}

// waitingSplat returns the results of a splat in a container whose type is not known.
func (m *Machine) waitingSplat(source, results *term.Term) *term.Term {
	whole := call(splat, nonNull, source, results)
	m.risk(term.Symbol(splat, anyValue, whole)) // the type of an empty list must suit
	return whole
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
	return m.ConvertTo(results, cty.List(cty.DynamicPseudoType))
}
