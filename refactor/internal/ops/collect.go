package ops

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Literal is the form of an object constructor, in which a later key replaces
// an earlier one.
const Literal Form = "{=}"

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
			key, keyMarked = m.Commit(guard, m.Attempt(func() *term.Term { return m.Template([]*term.Term{entry.Key}) })).Unmarked()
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

func (m *Machine) sparse(form Form, entries []Entry) *term.Term {
	if guard := entries[0].Guard; guard != term.True && !slices.ContainsFunc(entries, func(e Entry) bool { return !term.Same(e.Guard, guard) }) {
		for i := range entries {
			entries[i].Guard = term.True
		}
		present := m.Commit(guard, m.Attempt(func() *term.Term { return m.Collect(form, entries) }))
		return term.If(guard, present, m.dense(form, nil))
	}
	known := !slices.ContainsFunc(entries, func(e Entry) bool { return !e.Key.Known() })
	distinct := form == Keyed && known && sortDistinct(entries)
	args := make([]*term.Term, 0, 3*len(entries))
	for _, entry := range entries {
		args = append(args, entry.Guard, entry.Key, entry.Value)
	}
	result := term.Waiting(term.OpSparse, string(form), term.Result{NonNull: true}, args...)
	if form == Keyed && !distinct {
		m.risk(result)
	}
	return result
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
	m.Need(object.Args()[3*i], "")
	return object.Args()[3*i+2]
}
