package ops

import (
	"slices"
	"strings"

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
	Keyed    Form = "{}"
	Grouped  Form = "{...}"
	// Literal is the form of an object constructor, in which a later key replaces an earlier one.
	Literal Form = "{=}"
)

// Collect builds a tuple or object from entries, which it may overwrite.
func (m *Machine) Collect(form Form, entries []Entry) *term.Term {
	m.Step(len(entries))
	kept := entries[:0]
	marked, settled := false, true
	for _, entry := range entries {
		guard, guardMarked := entry.Guard.Unmarked()
		marked = marked || guardMarked
		if guard == term.False {
			continue
		}
		key := term.Null
		switch {
		case form == Sequence || guard.Op() == term.OpFailure:
		case entry.Key.Op() == term.OpString:
			key = entry.Key
		default:
			var keyMarked bool
			key, keyMarked = m.Where(guard, func() *term.Term { return m.Template([]*term.Term{entry.Key}) }).Unmarked()
			marked = marked || keyMarked
		}
		if guard.Op() == term.OpFailure || key.Op() == term.OpFailure && guard == term.True {
			return term.Failure(cty.NilType)
		}
		settled = settled && guard == term.True && key.Known()
		kept = append(kept, Entry{guard, key, entry.Value})
	}
	if !settled {
		return term.Mark(m.sparse(form, kept), marked)
	}
	return term.Mark(m.dense(form, kept), marked)
}

// dense builds a collection from entries that are all present and whose keys are known.
func (m *Machine) dense(form Form, entries []Entry) *term.Term {
	if form == Sequence {
		return valuesOf(entries)
	}
	if distinct := sortDistinct(entries); !distinct && form == Keyed {
		m.Fail("two items of the for expression have the same key")
		return term.Failure(cty.NilType)
	}
	keys, values := make([]string, 0, len(entries)), make([]*term.Term, 0, len(entries))
	first := 0
	for i, entry := range entries {
		if i+1 < len(entries) && entries[i+1].Key.Text() == entry.Key.Text() {
			continue
		}
		if form == Grouped {
			entry.Value = valuesOf(entries[first : i+1])
		}
		keys, values, first = append(keys, entry.Key.Text()), append(values, entry.Value), i+1
	}
	return term.SortedObject(keys, values)
}

func valuesOf(entries []Entry) *term.Term {
	values := make([]*term.Term, len(entries))
	for i, entry := range entries {
		values[i] = entry.Value
	}
	return term.Tuple(values...)
}

// sparse builds a collection from entries of which some may be absent, or have unknown keys.
func (m *Machine) sparse(form Form, entries []Entry) *term.Term {
	guard := entries[0].Guard
	allOrNone := !slices.ContainsFunc(entries, func(e Entry) bool { return !term.Same(e.Guard, guard) })
	if allOrNone && guard != term.True {
		for i := range entries {
			entries[i].Guard = term.True
		}
		present := m.Where(guard, func() *term.Term { return m.Collect(form, entries) })
		return term.If(guard, present, m.dense(form, nil))
	}
	distinct := form == Keyed && keysKnown(entries) && sortDistinct(entries)
	result := sparseTerm(form, entries)
	if form == Keyed && !distinct {
		m.risk(result)
	}
	return result
}

func keysKnown(entries []Entry) bool {
	return !slices.ContainsFunc(entries, func(e Entry) bool { return !e.Key.Known() })
}

// sortDistinct sorts entries by their known keys, and reports whether no key repeats.
func sortDistinct(entries []Entry) bool {
	slices.SortStableFunc(entries, func(a, b Entry) int { return strings.Compare(a.Key.Text(), b.Key.Text()) })
	for i := 1; i < len(entries); i++ {
		if entries[i].Key.Text() == entries[i-1].Key.Text() {
			return false
		}
	}
	return true
}

func sparseTerm(form Form, entries []Entry) *term.Term {
	args := make([]*term.Term, 0, 3*len(entries))
	for _, entry := range entries {
		args = append(args, entry.Guard, entry.Key, entry.Value)
	}
	return term.Waiting(term.OpSparse, string(form), nonNull, args...)
}

// sparseEntries undoes [sparseTerm].
func sparseEntries(args []*term.Term) []Entry {
	entries := make([]Entry, 0, len(args)/3)
	for triple := range slices.Chunk(args, 3) {
		entries = append(entries, Entry{triple[0], triple[1], triple[2]})
	}
	return entries
}

// sparseMember returns the member of a sparse object with a known key, or nil.
func (m *Machine) sparseMember(object, key *term.Term) *term.Term {
	positions := m.positionsIn(object, func() (keys []*term.Term) {
		if entries, listed := Entries(object); listed {
			for _, entry := range entries {
				keys = append(keys, entry.Key)
			}
		}
		return keys
	})
	i, found := positions[key.Digest()]
	switch {
	case len(positions) == 0:
		return nil
	case !found:
		return m.Fail("the value has no such attribute or key")
	}
	entry := sparseEntries(object.Args()[3*i : 3*i+3])[0]
	m.Need(entry.Guard)
	return entry.Value
}

// Entries lists the members of a collection, if they are known apart from
// whether each is present.
func Entries(collection *term.Term) ([]Entry, bool) {
	if collection.Op() == term.OpSparse {
		entries, form := sparseEntries(collection.Args()), formOf(collection)
		if form == Sequence || form == Keyed && keysKnown(entries) && sortDistinct(entries) {
			return entries, true
		}
		return nil, false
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
