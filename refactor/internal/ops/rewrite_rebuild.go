package ops

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// rebuild applies the operation of t to other operands.
func (m *Machine) rebuild(t *term.Term, args []*term.Term) *term.Term {
	switch t.Op() {
	case term.OpTuple, term.OpObject:
		return t.Plain(args)
	case term.OpList, term.OpMap:
		return m.ConvertTo(t.Plain(args), t.Type())
	case term.OpCall:
		return m.recall(t, args)
	case term.OpIndex:
		return m.Index(args[0], args[1])
	case term.OpTemplate:
		return m.Template(args)
	case term.OpEqual:
		return m.Equal(args[0], args[1])
	case term.OpNot:
		return m.Not(args[0])
	case term.OpAnd:
		return m.Split(args, func(args []*term.Term) *term.Term { return term.And(args...) })
	case term.OpIf:
		return m.splitOne(args[0], func(condition *term.Term) *term.Term { return term.If(condition, args[1], args[2]) })
	case term.OpSensitive:
		return term.Mark(args[0], true)
	case term.OpConvert:
		return m.Convert(args[0], t.Constraint())
	case term.OpSparse:
		return m.Collect(formOf(t), sparseEntries(args))
	case term.OpFor:
		return m.rerun(t.WithArgs(args))
	case term.OpAt:
		return at(args[0], args[1], args[2])
	}
	return m.settleConversion(t, args)
}

// settleConversion carries out a pending conversion whose cause is now known.
func (m *Machine) settleConversion(t *term.Term, args []*term.Term) *term.Term {
	switch op := t.Op(); {
	case op == term.OpUnify && args[0].Type() == cty.String:
		return args[0]
	case op == term.OpUnify && args[0].Exact() && args[1].Exact():
		return m.splitOne(args[0], func(value *term.Term) *term.Term { return m.unify(value, args[1]) })
	case op == term.OpLike && args[1].Known():
		return args[1]
	case op == term.OpSymbol && t.Text() == unlessFails && args[1] == term.True:
		return args[0]
	}
	return t.WithArgs(args)
}

// recall makes a waiting call again.
func (m *Machine) recall(waiting *term.Term, args []*term.Term) *term.Term {
	name := waiting.Text()
	if _, ok := arithmetic[name]; ok {
		return m.Arithmetic(name, args...)
	}
	switch {
	case name == ElementCall:
		return m.splitOne(args[0], func(collection *term.Term) *term.Term { return m.ElementAt(collection, args[1]) })
	case name == unification && args[0].Exact() && args[1].Exact():
		return m.splitOne(args[0], func(value *term.Term) *term.Term { return m.unify(value, args[1]) })
	case name == splat && len(args) == 1 && args[0].Members() != nil && args[0].Members().IsSequence():
		return term.Tuple(args[0].Members().Args()...)
	case name == splat && len(args) == 2 && args[1].Members() != nil:
		return like(args[1].Members(), waiting.WithArgs(args))
	case name == splat, name == unification, name == "range" && !args[0].Known():
		return m.risk(waiting.WithArgs(args))
	}
	return m.Call(name, args)
}

// rerun runs a waiting loop whose collection may now be known.
func (m *Machine) rerun(waiting *term.Term) *term.Term {
	loop := waiting.Loop()
	if bare, _ := loop.Over.Unmarked(); bare.Members() == nil && !bare.Known() {
		return m.risk(waiting)
	}
	return m.For(loop.Over, Loop{Form: formOf(waiting), UsesKey: true, Body: func(key, _ *term.Term, _ bool) Entry {
		r := m.substituting(loop.Bound, key)
		return Entry{r.Rewrite(loop.Guard), r.Rewrite(loop.Key), r.Rewrite(loop.Value)}
	}})
}
