package transfer

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/provider"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Successors returns the object as each other type that can take it over would see it.
func (o Object) Successors() []Object {
	var objects []Object
	for _, successor := range o.Entry().Successors {
		self := cmp.Or(o.Args, o.Record.Attributes)
		if self == nil || !o.holds(successor.When, self, nil) {
			continue
		}
		next := o
		next.Type, next.successor = successor.Type, &successor
		if o.Args != nil {
			fields := o.Args.Fields()
			for _, name := range argumentsRead(append(slices.Collect(maps.Values(successor.Arguments)), successor.When)...) {
				delete(fields, name)
			}
			next.Args = o.arguments(fields, successor.Arguments, o.Args, nil)
		}
		objects = append(objects, next)
	}
	return objects
}

// Movable reports whether a moved block can give a successor its type on an engine.
func (o Object) Movable(target engine.Target) bool {
	return o.successor.Moved && MovesTo(target, o.Type)
}

// MovesTo reports whether an engine can move an object to a type from another, given a provider that accepts it.
func MovesTo(target engine.Target, resourceType string) bool {
	if resourceType == "terraform_data" {
		return target.Supports(engine.NullToTerraformData)
	}
	return target.Supports(engine.MovedAcrossTypes)
}

// Retyped returns the arguments of an object after a moved block has changed
// its type, by the new type. It holds only the moves that the provider accepts.
func Retyped(providers *provider.Table, resourceType string, args *term.Term) map[string]*term.Term {
	object := Recorded(providers, resourceType, Record{})
	object.Args = args
	var retyped map[string]*term.Term
	for _, successor := range object.Successors() {
		if successor.successor.Moved {
			if retyped == nil {
				retyped = map[string]*term.Term{}
			}
			retyped[successor.Type] = successor.Args
		}
	}
	return retyped
}

// Part is an inline argument, or one element of it, as a resource of its own.
type Part struct {
	// Object has only the arguments that tell which resource it is.
	Object
	Argument string
	// Telling names those arguments, also the ones that must be unset.
	Telling []string
}

// Parts returns the inline arguments that the object had and kept no longer
// sets. self gives its computed attributes.
func (o Object) Parts(kept *term.Term, self func(attribute string) *term.Term) []Part {
	var parts []Part
	for _, inline := range o.Entry().Inline {
		value := o.Args.Get(inline.Argument)
		if value == nil || kept.Get(inline.Argument) != nil {
			continue
		}
		items := []*term.Term{nil}
		if inline.Each {
			if !value.Bare().IsSequence() {
				continue
			}
			items = value.Bare().Args()
		}
		whole := o.completed(self, slices.Collect(maps.Values(inline.Arguments))...)
		for _, item := range items {
			if o.holds(inline.When, o.Args, item) {
				part := Object{Type: inline.Type, providers: o.providers, provider: o.provider}
				part.Args = o.arguments(map[string]*term.Term{}, inline.Arguments, whole, item)
				parts = append(parts, Part{part, inline.Argument, slices.Sorted(maps.Keys(inline.Arguments))})
			}
		}
	}
	return parts
}
