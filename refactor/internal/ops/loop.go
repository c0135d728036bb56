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
		entries := sparseEntries(collection.Args())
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

// loopKey starts the name of the key that a loop over an unknown collection binds.
const loopKey = "key#"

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
		return term.Waiting(term.OpFor, string(Sequence), term.Result{NonNull: true}, key, domain, guard, term.Null, term.Null)
	}
	if collection.Type() == cty.DynamicPseudoType && !isTuple(collection) && !isObject(collection) {
		m.risk(loopOver(term.True))
	}
	if success := body.Success(); success != term.True {
		failures := term.Waiting(term.OpCall, "length", term.Result{Type: cty.Number, NonNull: true}, loopOver(term.Not(success)))
		m.Need(equal(failures, term.Int(0)), "")
	}
	guard, marked := entry.Guard.Unmarked()
	if entry.Key == nil {
		entry.Key = term.Null
	}
	if entry.Value == nil {
		entry.Value = term.Null
	}
	result := term.Waiting(term.OpFor, string(loop.Form), term.Result{NonNull: true}, key, domain, guard, entry.Key, entry.Value)
	if loop.Form != Sequence && (!term.Same(entry.Key, key) || !key.NonNull()) {
		m.risk(result)
	}
	return term.Mark(result, marked)
}

func keyResult(collection *term.Term) term.Result {
	switch ty := collection.Type(); {
	case ty.IsSetType():
		return term.Result{Type: ty.ElementType()}
	case ty.IsMapType(), isObject(collection):
		return term.Result{Type: cty.String, NonNull: true}
	case ty.IsListType(), isTuple(collection):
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
			return term.Waiting(term.OpCall, "range", term.Result{Type: cty.List(cty.Number), NonNull: true}, args[1])
		}
		return args[1]
	case term.OpConvert:
		if from := args[0].Type(); ty.IsMapType() && (from.IsMapType() || isObject(args[0])) || ty.IsListType() && (from.IsListType() || isTuple(args[0])) {
			return Domain(args[0])
		}
	case term.OpFor:
		if keepsKeys(collection) {
			return args[1]
		}
	}
	return collection
}

// keepsKeys reports whether a waiting loop has the keys of the collection that it runs over.
func keepsKeys(loop *term.Term) bool {
	bound, domain, guard, key := loop.Args()[0], loop.Args()[1], loop.Args()[2], loop.Args()[3]
	switch Form(loop.Text()) {
	case Sequence:
		return guard == term.True && bound.Type() == cty.Number && !domain.Type().IsSetType()
	case Keyed:
		return guard == term.True && bound.Type() == cty.String && term.Same(key, bound)
	}
	return false
}

// copied returns the list or map that a waiting loop merely copies, or nil.
func copied(loop *term.Term) *term.Term {
	bound, domain, value := loop.Args()[0], loop.Args()[1], loop.Args()[4]
	if keepsKeys(loop) && value.Op() == term.OpIndex && term.Same(value.Args()[0], domain) && term.Same(value.Args()[1], bound) {
		return domain
	}
	return nil
}

// elementType returns the type that every member of a collection has exactly, or NilType.
func elementType(collection *term.Term) cty.Type {
	switch args := collection.Args(); {
	case collection.Exact() && collection.Type().IsCollectionType():
		return collection.Type().ElementType()
	case collection.Op() == term.OpFor && collection.Text() != grouped && args[4].Exact():
		return args[4].Type()
	}
	return cty.NilType
}

// ElementAt returns the member of a collection that a loop meets with key.
func (m *Machine) ElementAt(collection, key *term.Term) *term.Term {
	ty := collection.Type()
	switch {
	case ty.IsSetType():
		return key
	case ty == cty.DynamicPseudoType && mayBeSet(collection):
		return term.Waiting(term.OpCall, ElementCall, term.Result{}, collection, key)
	}
	return m.Attempt(func() *term.Term { return m.Index(collection, key) }).Value
}

// ElementCall names the waiting call that [Machine.ElementAt] gives where the collection may be a set.
const ElementCall = "each"
