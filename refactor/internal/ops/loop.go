package ops

import (
	"github.com/tfshift/tfshift/refactor/internal/term"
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
	return m.splitOne(collection, func(collection *term.Term) *term.Term {
		if IsNull(collection) == term.True || collection.Type().IsPrimitiveType() {
			return m.Fail("a for expression needs a collection")
		}
		if collection.IsCall("values") && !loop.UsesKey && isMapping(collection.Operand()) && !collection.Has(term.Sensitive) {
			collection = collection.Operand() // which has the same members in the same order
		}
		sources, listed := Entries(collection)
		if !listed || loop.UsesKey && collection.Op() == term.OpSparse && formOf(collection) != Keyed {
			return m.forUnknown(collection, loop)
		}
		entries := make([]Entry, 0, len(sources))
		for _, source := range sources {
			var entry Entry
			m.Where(source.Guard, func() *term.Term {
				entry = loop.Body(source.Key, source.Value, false)
				return nil
			})
			if source.Guard != term.True && entry.Guard.Op() != term.OpFailure {
				guard, marked := entry.Guard.Unmarked()
				entry.Guard = term.Mark(term.And(source.Guard, guard), marked)
			}
			entries = append(entries, entry)
		}
		return m.Collect(loop.Form, entries)
	})
}
