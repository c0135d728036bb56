package graph

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/eval"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// member is one instance of a block, or the family of all its instances.
type member struct {
	key addr.Key
	// own is the condition that the block sets; guard adds those of its callers.
	own, guard *term.Term
	families   []*term.Term
	bindings   []eval.Binding
	element    *term.Term
}

// expansion is the set of instances of a resource or module call.
type expansion struct {
	repeat  addr.KeyKind
	members []member
	// bound and over are the key and the count or for_each of a family.
	bound, over *term.Term
	failed      bool
}

func (x *expansion) layout() moves.Block {
	block := moves.Block{Repeat: x.repeat, Keys: make([]addr.Key, len(x.members))}
	for i, member := range x.members {
		block.Keys[i], block.Guarded = member.key, block.Guarded || member.guard != term.True
	}
	return block
}

// value returns what a reference to the whole block gives.
func (x *expansion) value(machine *ops.Machine, of func(i int) *term.Term) *term.Term {
	form, empty := ops.Keyed, term.EmptyObject
	if x.repeat == addr.Count {
		form, empty = ops.Sequence, term.EmptyTuple
	}
	switch {
	case x.failed:
		return term.Failure(cty.DynamicPseudoType)
	case x.repeat == addr.Single && len(x.members) == 0:
		return term.Null
	case x.repeat == addr.Single:
		return term.If(x.members[0].own, of(0), term.Null)
	case x.bound != nil:
		return term.If(x.members[0].own, term.Waiting(term.OpFamily, "", term.Result{NonNull: true}, x.bound, x.over, of(0)), empty)
	}
	entries := make([]ops.Entry, len(x.members))
	for i, member := range x.members {
		entries[i] = ops.Entry{Guard: member.own, Value: of(i)}
		if form == ops.Keyed {
			entries[i].Key = term.String(member.key.Name())
		}
	}
	return machine.Collect(form, entries)
}

func (m *Module) newMember(key addr.Key, own *term.Term) member {
	m.builder.admit(1)
	guard := m.self.guard
	if own != term.True {
		guard = term.And(guard, own)
	}
	return member{key: key, own: own, guard: guard, families: m.self.families}
}

// bind returns count, if value is nil, or each.
func bind(key, value *term.Term) []eval.Binding {
	if value == nil {
		return []eval.Binding{{Name: "count", Value: term.Object(map[string]*term.Term{"index": key})}}
	}
	return []eval.Binding{{Name: "each", Value: term.Object(map[string]*term.Term{"key": key, "value": value})}}
}

// plain is the member that stands for the module's own top level.
func (m *Module) plain() member { return member{guard: m.self.guard, families: m.self.families} }

func withSelf(bindings []eval.Binding) []eval.Binding {
	return append([]eval.Binding{{Name: "self", Value: term.Symbol("self", term.Result{})}}, bindings...)
}

func tupleOf(terms []*term.Term) *term.Term {
	if len(terms) == 0 {
		return term.EmptyTuple
	}
	return term.Tuple(terms...)
}
