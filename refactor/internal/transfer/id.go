package transfer

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// StateID returns the import ID that the record gives, or nil.
func (o Object) StateID() *term.Term {
	how := o.Entry().Import
	if how == nil || o.Record.Attributes == nil {
		return nil
	}
	expr := how.StateID
	if o.successor != nil && o.successor.StateID != nil {
		expr = o.successor.StateID
	}
	return o.asID(o.evaluate(expr, o.Record.Attributes, nil))
}

// ConfigID returns the import ID that the arguments give, or nil. It may be
// partly unknown. An ignored argument gives none, since the object may differ from it.
func (o Object) ConfigID() *term.Term {
	how := o.Entry().Import
	switch {
	case how == nil || how.ID == nil || o.Args == nil:
		return nil
	case o.successor != nil && o.successor.StateID != nil, slices.ContainsFunc(argumentsRead(how.ID), o.Ignores):
		return nil
	}
	return o.asID(o.evaluate(how.ID, o.Args, nil))
}

func (o Object) asID(id *term.Term) *term.Term {
	if id == nil || id.Op() == term.OpString && id.Text() == "" {
		return nil
	}
	parts := []*term.Term{id}
	if suffix := o.Entry().Import.Suffix; suffix != nil && o.Args != nil {
		if text := o.evaluate(suffix, o.Args, nil); text != nil {
			parts = append(parts, text)
		}
	}
	m := ops.NewMachine(o.providers)
	if joined := m.Attempt(func() *term.Term { return m.Template(parts) }); joined.Failure == nil {
		return joined.Value
	}
	return nil
}

// ResourceIdentity returns the parts of the recorded identity that are set, or
// nil. An identity belongs to one type, so a successor has none.
func (o Object) ResourceIdentity() *term.Term {
	if o.Record.Identity == nil || o.successor != nil {
		return nil
	}
	return WithoutNulls(o.Record.Identity)
}
