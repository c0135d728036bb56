package migrate

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/migrate/restate"
)

type callerKind uint8

const (
	moduleCall callerKind = iota
	varFiles
	unit
	testRun
)

// caller is all that gives one use of a module its values.
type caller struct {
	modules
	kind callerKind
	// address names it in findings, and at is where it is.
	address string
	at      hcl.Range
	// holder is the module that a call stands in, or nil.
	holder *config.Module
	// written, unless nil, returns a scope that knows only the holder's text.
	written func() scope
	// layers are where it sets values, lowest precedence first.
	layers []*layer
	// isNew says that the old tree does not have it.
	isNew bool
	// hidden names the old variables that it sets in a way that cannot be edited.
	hidden []string
	// scopes evaluate its expressions, one for each instance; oldScopes do so in the old tree.
	scopes, oldScopes []scope
	// deployed are the old module's instances that have a state to keep.
	deployed []*graph.Module
	// keepsObjects tests, for each deployment that it is in, whether it has the objects that it had.
	keepsObjects []func() bool
	// private says that its values must not be printed.
	private bool
}

// layer is one place that sets values.
type layer struct {
	// now and was are the place in the new and the old tree; was may be nil.
	now, was *restate.Site
	// shared says that it may serve other modules too, which still need what it has.
	shared bool
}

// setsAny reports whether the caller sets an old variable for which something holds.
func (c *caller) setsAny(holds func(name string) bool) bool {
	return slices.ContainsFunc(c.layers, func(l *layer) bool {
		return slices.ContainsFunc(l.now.Entries(), func(e *restate.Entry) bool { return c.old.Config.Variables[e.Name] != nil && holds(e.Name) })
	})
}
