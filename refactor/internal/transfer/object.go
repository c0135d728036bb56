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
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/provider"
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
	if how == nil || how.ID == nil || o.Args == nil || o.successor != nil && o.successor.StateID != nil ||
		slices.ContainsFunc(argumentsRead(how.ID), o.Ignores) {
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

// WithoutNulls returns the members of an object that are set, or nil if there are none.
func WithoutNulls(object *term.Term) *term.Term {
	fields := object.Fields()
	if maps.DeleteFunc(fields, func(_ string, value *term.Term) bool { return value.Op() == term.OpNull }); len(fields) == 0 {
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
		if values[i] = member(o.Args, dotted); values[i] == nil {
			if !slices.Contains(entry.OptionalIdentity, dotted) {
				return nil
			}
			values[i] = term.Null
		}
	}
	return term.Tuple(values...)
}

func member(value *term.Term, dotted string) *term.Term {
	name, rest, deeper := strings.Cut(dotted, ".")
	if value = value.Bare(); value.IsSequence() && len(value.Args()) == 1 {
		value = value.Args()[0].Bare()
	}
	if value = value.Get(name); value == nil || !deeper {
		return value
	}
	return member(value, rest)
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
		step, named := ignored[0].(hcl.TraverseAttr)
		return named && len(ignored) == 1 && step.Name == argument
	}))
}

// Loss is an argument that an import leaves with another value than the configuration's.
type Loss struct {
	provider.Lost
	// Certain is false if the configured value is not known.
	Certain bool
}

// Losses returns what the plan would change straight after importing the object.
func (o Object) Losses() []Loss {
	how := o.Entry().Import
	if how == nil {
		return nil
	}
	var losses []Loss
	for _, lost := range how.Lost {
		value := o.Args.Get(lost.Argument)
		if value == nil {
			value = term.FromValue(lost.Default)
		}
		if !o.Ignores(lost.Argument) && !term.Same(ops.AsArgument(value), ops.AsArgument(term.FromValue(lost.Imported))) {
			losses = append(losses, Loss{lost, value.Known() || lost.Imported.IsNull() && value.NonNull()})
		}
	}
	return losses
}

// Untried returns the arguments that are not known to survive an import. A
// nested block is among them, since a run tried only some of what it can hold.
func (o Object) Untried() []string {
	how := o.Entry().Import
	return slices.DeleteFunc(slices.Clone(o.Args.Keys()), func(name string) bool {
		value := o.Args.Get(name).Bare()
		nested := slices.ContainsFunc(value.Args(), (*term.Term).IsMapping) && value.IsSequence()
		return o.Ignores(name) || slices.Contains(how.Kept, name) && !nested ||
			slices.ContainsFunc(how.Lost, func(lost provider.Lost) bool { return lost.Argument == name })
	})
}

// argumentsRead returns the arguments of self that the expressions refer to.
func argumentsRead(exprs ...hclsyntax.Expression) []string {
	var names []string
	for _, expr := range exprs {
		if expr == nil {
			continue
		}
		for _, reference := range expr.Variables() {
			if name := attributeOf(reference); name != "" && reference.RootName() == provider.Self {
				names = append(names, name)
			}
		}
	}
	return names
}
