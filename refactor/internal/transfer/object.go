// Package transfer reads the provider table, and the import and removed blocks
// of a graph, for one object at a time: its import ID, the types that can take
// it over, and what an import of it would lose.
//
// It decides nothing, so the prover and the proposer can share it. Where the
// table or the configuration has no answer it returns none, and never a guess.
package transfer

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/provider"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Record is what a state or plan shows of an object. Either part may be nil.
type Record struct {
	// Attributes is an object in which sensitive values are marked.
	Attributes *term.Term
	// Identity is the provider's resource identity.
	Identity *term.Term
}

// Records returns the record of an old object.
type Records func(old addr.Instance) Record

// Object is a real object, as one resource type sees it.
type Object struct {
	Type string
	// Args are its arguments, or nil if only its Record is known.
	Args   *term.Term
	Record Record

	providers *provider.Table
	provider  graph.Provider
	resource  *config.Resource
	// successor is how the object came by its type, or nil if it always had it.
	successor *provider.Successor
}

// Recorded returns an object that is known from a state or plan alone.
func Recorded(providers *provider.Table, resourceType string, record Record) Object {
	return Object{Type: resourceType, Record: record, providers: providers, provider: graph.Provider{Settings: term.EmptyObject}}
}

// Entry returns what the table knows of the object's type, which may be nothing.
func (o Object) Entry() *provider.Type {
	if entry := o.providers.Type(o.Type); entry != nil {
		return entry
	}
	return &provider.Type{}
}

// WithoutNulls returns the members of an object that are set, or nil if there are none.
func WithoutNulls(object *term.Term) *term.Term {
	fields := object.Fields()
	maps.DeleteFunc(fields, func(_ string, value *term.Term) bool { return value.Op() == term.OpNull })
	if len(fields) == 0 {
		return nil
	}
	return term.Object(fields)
}

// Identity returns a tuple of the arguments that say which object this is, or
// nil if they do not.
func (o Object) Identity() *term.Term {
	entry := o.Entry()
	if len(entry.Identity) == 0 || o.Args == nil {
		return nil
	}
	values := make([]*term.Term, len(entry.Identity))
	for i, dotted := range entry.Identity {
		values[i] = member(o.Args, dotted)
		switch {
		case values[i] != nil:
		case slices.Contains(entry.OptionalIdentity, dotted):
			values[i] = term.Null
		default:
			return nil
		}
	}
	return term.Tuple(values...)
}

// member follows a path such as "metadata.name" through single blocks. It returns nil where that ends.
func member(value *term.Term, dotted string) *term.Term {
	for name := range strings.SplitSeq(dotted, ".") {
		holder := value.Bare()
		if holder.IsSequence() && len(holder.Args()) == 1 {
			holder = holder.Args()[0].Bare()
		}
		value = holder.Get(name)
		if value == nil {
			return nil
		}
	}
	return value
}

// Place returns the settings that say where the object lives: its region,
// account or project. An argument of its own overrides the provider's.
func (o Object) Place() *term.Term {
	settings, scope := o.provider.Settings, o.scope()
	if scope == nil || !settings.IsMapping() {
		return settings
	}
	place := map[string]*term.Term{}
	for _, name := range scope {
		value := settings.Get(name)
		if o.Args != nil && o.Args.Get(name) != nil && slices.Contains(overridable, name) {
			value = o.Args.Get(name)
		}
		if value != nil && (!o.Entry().Global || name != "region" && name != "zone") {
			place[name] = value
		}
	}
	return term.Object(place)
}

// overridable are the provider settings that a resource may give for itself.
var overridable = []string{"region", "zone", "project"}

// Content returns the arguments without those that [Object.Place] has taken.
func (o Object) Content() *term.Term {
	fields := o.Args.Fields()
	for _, name := range overridable {
		if slices.Contains(o.scope(), name) && !o.Entry().Global && !slices.Contains(o.Entry().Identity, name) {
			delete(fields, name)
		}
	}
	return term.Object(fields)
}

func (o Object) scope() []string { return o.providers.Scope(path.Base(o.provider.Source)) }

// StateOnly reports whether the object exists nowhere but in a state.
func (o Object) StateOnly() bool { return o.scope() != nil && len(o.scope()) == 0 }

// Ignores reports whether the whole of an argument is under ignore_changes.
func (o Object) Ignores(argument string) bool {
	return o.resource != nil && (o.resource.IgnoreAll || slices.ContainsFunc(o.resource.IgnoreChanges, func(ignored hcl.Traversal) bool {
		return len(ignored) == 1 && refs.StepName(ignored, 0) == argument
	}))
}
