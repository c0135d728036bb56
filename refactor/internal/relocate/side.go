package relocate

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/match"
	"github.com/tfshift/tfshift/refactor/internal/provider"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// sideOf returns a graph's instances, in order, as the matcher takes them. Each
// stays at its own address. ignore, unless nil, names arguments to leave out.
func sideOf(providers *provider.Table, g *graph.Graph, ignore func(resourceType, argument string) bool) match.Side {
	side := match.Side{Objects: make([]match.Object, len(g.Instances)), Outputs: g.Outputs, Inputs: g.Inputs}
	if g.Machine != nil {
		side.Fold = g.Machine.Folding().Rewrite
	}
	for i, instance := range g.Instances {
		object := match.Object{
			Addr: instance.Addr, At: instance.Addr, Type: instance.Addr.Resource.Type, Args: instance.Args,
			Place: placeOf(providers, instance), Alias: instance.Provider.Ref.Alias,
			Exists: instance.Exists, Families: instance.Families, Element: instance.Element, After: instance.Predecessors(),
		}
		if instance.Resource == nil {
			object.Type, object.Args = opaque(instance.Args)
		} else {
			object.Ignored = whollyIgnored(instance.Resource)
		}
		if provisioners := instance.Provisioners(); provisioners != nil {
			fields := object.Args.Fields()
			fields[match.Provisioners] = provisioners
			object.Args = term.Object(fields)
		}
		if ignore != nil {
			object.Args = keeping(object.Args, func(argument string) bool { return !ignore(object.Type, argument) })
		}
		side.Objects[i] = object
	}
	return side
}

// whollyIgnored returns the arguments that ignore_changes names, leaving out parts of one.
func whollyIgnored(resource *config.Resource) (arguments []string) {
	for _, traversal := range resource.IgnoreChanges {
		if step, ok := traversal[0].(hcl.TraverseAttr); ok && len(traversal) == 1 {
			arguments = append(arguments, step.Name)
		}
	}
	return arguments
}

// opaque makes a type of a module's source, and leaves its version out: a call
// that is renamed and upgraded at once is still the same call.
func opaque(args *term.Term) (kind string, inputs *term.Term) {
	if source := args.Get("source"); source != nil {
		kind, _, _ = strings.Cut(source.Text(), "?")
	}
	return "module " + kind, keeping(args, func(name string) bool { return name != "source" && name != "version" && name != "(files)" })
}

func keeping(object *term.Term, keep func(name string) bool) *term.Term {
	if !slices.ContainsFunc(object.Keys(), func(name string) bool { return !keep(name) }) {
		return object
	}
	fields := object.Fields()
	maps.DeleteFunc(fields, func(name string, _ *term.Term) bool { return !keep(name) })
	return term.Object(fields)
}

// placeOf returns the provider settings that say where an instance lives.
func placeOf(providers *provider.Table, instance *graph.Instance) *term.Term {
	scoped := func(name string, settings *term.Term, global bool) *term.Term {
		scope := providers.Scope(name)
		if scope == nil || !settings.IsMapping() {
			return settings
		}
		return keeping(settings, func(argument string) bool {
			return slices.Contains(scope, argument) && (!global || argument != "region")
		})
	}
	settings := instance.Provider.Settings
	if instance.Resource != nil {
		entry := providers.Type(instance.Addr.Resource.Type)
		settings = overridden(settings, instance.Args)
		return scoped(path.Base(instance.Provider.Source), settings, entry != nil && entry.Global)
	}
	places := make([]*term.Term, len(settings.Args()))
	for i, name := range settings.Keys() {
		name, _, _ = strings.Cut(name, ".")
		places[i] = scoped(name, settings.Args()[i], false)
	}
	return settings.Plain(places)
}

// overridden returns a provider's settings with the region and project that a resource sets for itself.
func overridden(settings, args *term.Term) *term.Term {
	for _, name := range []string{"region", "project"} {
		if own := args.Get(name); own != nil && settings.IsMapping() && settings.Get(name) != nil {
			fields := settings.Fields()
			fields[name] = own
			settings = term.Object(fields)
		}
	}
	return settings
}
