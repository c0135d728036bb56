package ops

import (
	"strconv"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Entry is a member of a collection that is present where Guard holds.
// Key is nil in a sequence that is being built.
type Entry struct{ Guard, Key, Value *term.Term }

// Form is the kind of collection that a loop builds.
type Form string

// The forms, which are also the Text of a term.OpFor or term.OpSparse.
const (
	Sequence Form = "[]"
	Keyed    Form = keyed
	Grouped  Form = grouped
)

const (
	keyed   = "{}"
	grouped = "{...}"
)

// Loop describes a for expression.
type Loop struct {
	Form Form
	// Depth counts the loops over unknown collections that enclose this one.
	Depth int
	// UsesKey is false if Body ignores its first parameter.
	UsesKey bool
	// Body returns the entry for one member. It is called at Depth+1 if unknown is true.
	Body func(key, value *term.Term, unknown bool) Entry
}

// For runs a loop over a collection.
func (m *Machine) For(collection *term.Term, loop Loop) *term.Term {
	return m.split1(collection, func(collection *term.Term) *term.Term {
		if IsNull(collection) == term.True || collection.Type().IsPrimitiveType() {
			return m.Fail("a for expression needs a collection")
		}
		sources, listed := Entries(collection)
		if !listed || loop.UsesKey && collection.Op() == term.OpSparse && collection.Text() != keyed {
			return m.forUnknown(collection, loop)
		}
		entries := make([]Entry, 0, len(sources))
		for _, source := range sources {
			var entry Entry
			m.Commit(source.Guard, m.Attempt(func() *term.Term {
				entry = loop.Body(source.Key, source.Value, false)
				return nil
			}))
			if source.Guard != term.True && entry.Guard.Op() != term.OpFailure {
				guard, marked := entry.Guard.Unmarked()
				entry.Guard = term.Mark(term.And(source.Guard, guard), marked)
			}
			entries = append(entries, entry)
		}
		return m.Collect(loop.Form, entries)
	})
}

// Entries lists the members of a collection, if they are known apart from
// whether each is present.
func Entries(collection *term.Term) ([]Entry, bool) {
	if form := Form(collection.Text()); collection.Op() == term.OpSparse && (form == Sequence || form == Keyed) {
		entries := sparseEntries(collection)
		for _, entry := range entries {
			if collection.Text() == keyed && !entry.Key.Known() {
				return nil, false
			}
		}
		return entries, collection.Text() != keyed || sortDistinct(entries)
	}
	members := collection.Members()
	if members == nil {
		return nil, false
	}
	entries := make([]Entry, len(members.Args()))
	for i, value := range members.Args() {
		entries[i] = Entry{Guard: term.True, Key: value, Value: value}
		if members.IsMapping() {
			entries[i].Key = term.String(members.Keys()[i])
		} else if members.Op() != term.OpSet {
			entries[i].Key = term.Int(i)
		}
	}
	return entries, true
}

func (m *Machine) forUnknown(collection *term.Term, loop Loop) *term.Term {
	m.needNonNull(collection)
	key := term.Symbol("key#"+strconv.Itoa(loop.Depth), keyResult(collection))
	var entry Entry
	body := m.Attempt(func() *term.Term {
		entry = loop.Body(key, m.ElementAt(collection, key), true)
		return nil
	})
	domain := Domain(collection)
	if success := body.Success(); success != term.True || collection.Type() == cty.DynamicPseudoType {
		m.risk(term.Waiting(term.OpFor, string(Sequence), term.Result{}, key, domain, term.True, term.Null, success))
	}
	guard, marked := entry.Guard.Unmarked()
	if entry.Key == nil {
		entry.Key = term.Null
	}
	if entry.Value == nil {
		entry.Value = term.Null
	}
	result := term.Waiting(term.OpFor, string(loop.Form), term.Result{NonNull: true}, key, domain, guard, entry.Key, entry.Value)
	if loop.Form != Sequence && !term.Same(entry.Key, key) {
		m.risk(result)
	}
	return term.Mark(result, marked)
}

func keyResult(collection *term.Term) term.Result {
	switch ty := collection.Type(); {
	case collection.Op() == term.OpFamily:
		return term.ResultOf(collection.Args()[0])
	case ty.IsSetType():
		return term.Result{Type: ty.ElementType()}
	case ty.IsMapType(), ty.IsObjectType():
		return term.Result{Type: cty.String, NonNull: true}
	case ty.IsListType(), ty.IsTupleType():
		return term.Result{Type: cty.Number, NonNull: true}
	}
	return term.Result{}
}

// Domain returns a simpler collection with the same keys, so that a loop or
// family stays the same where only values that it does not read have changed.
func Domain(collection *term.Term) *term.Term {
	args, ty := collection.Args(), collection.Type()
	switch collection.Op() {
	case term.OpFamily:
		if args[0].Type() == cty.Number {
			return term.Waiting(term.OpCall, "range", term.Result{NonNull: true}, args[1])
		}
		return args[1]
	case term.OpConvert:
		if from := args[0].Type(); ty.IsMapType() && from.IsMapType() || ty.IsListType() && from.IsListType() {
			return Domain(args[0])
		}
	case term.OpFor:
		if collection.Text() == keyed && args[2] == term.True && term.Same(args[3], args[0]) && args[0].Type() == cty.String {
			return args[1]
		}
	}
	return collection
}

// ElementAt returns the member of a collection that a loop meets with key.
func (m *Machine) ElementAt(collection, key *term.Term) *term.Term {
	ty := collection.Type()
	switch {
	case ty.IsSetType():
		return key
	case ty == cty.DynamicPseudoType && mayBeSet(collection) && !key.Known():
		return term.Waiting(term.OpCall, elementAt, term.Result{}, collection, key)
	}
	return m.Attempt(func() *term.Term { return m.Index(collection, key) }).Value
}

const elementAt = "each"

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
			return like(m.For(members, loop), term.Symbol("splat", term.Result{}, source, each(term.Symbol("element", term.Result{}), true)))
		case isList:
			return m.splatList(source, loop)
		case members != nil && members.IsSequence(), isSequence(source):
			return m.For(source, loop)
		case members != nil, source.Op() == term.OpRef, source.Op() == term.OpData, source.Op() == term.OpFamily, ty != cty.DynamicPseudoType:
			absent := IsNull(source)
			present := m.Commit(term.Not(absent), m.Attempt(func() *term.Term { return each(source, false) }))
			return term.If(absent, term.EmptyTuple, term.Tuple(present))
		}
		elements := m.risk(term.Waiting(term.OpCall, "splat", term.Result{NonNull: true}, source))
		return term.Waiting(term.OpCall, "splat", term.Result{NonNull: true}, source, m.For(elements, loop))
	})
}

// isSequence reports whether a waiting operation certainly gives a tuple.
func isSequence(t *term.Term) bool {
	switch t.Op() {
	case term.OpFor, term.OpSparse:
		return t.Text() == string(Sequence)
	case term.OpFamily:
		return t.Args()[0].Type() == cty.Number
	}
	return t.Type().IsTupleType()
}

// splatList is a splat over a list or set, which gives a list.
func (m *Machine) splatList(source *term.Term, loop Loop) *term.Term {
	results := m.For(source, loop)
	probe := term.Symbol("element", term.Result{Type: source.Type().ElementType()})
	sample := m.Attempt(func() *term.Term { return loop.Body(nil, probe, true).Value }).Value
	switch {
	case results.Has(term.Failed):
		return term.Failure(cty.DynamicPseudoType)
	case results.Members() != nil && len(results.Args()) == 0 && sample.Exact() && !source.Type().HasDynamicTypes():
		return term.List(sample.Type(), nil)
	case results.Members() == nil && sample.Exact():
		return term.Converted(results, term.Constraint{Type: cty.List(sample.Type())})
	}
	return m.Convert(results, term.Constraint{Type: cty.List(cty.DynamicPseudoType)})
}
