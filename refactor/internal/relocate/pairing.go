package relocate

import (
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/compact"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/match"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/internal/provider"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Pairing says which new instance each old object of one scenario is.
type Pairing struct {
	// State is the old objects and data sources, and Landings is where Statements take each.
	State      []addr.Instance
	Statements []moves.Statement
	Landings   []moves.Landing
	Old, New   *moves.Layout

	// Pairs includes the objects that stay. Unpaired are the other managed ones.
	Pairs    []Pair
	Unpaired []addr.Instance
	Doubts   []Doubt
	// Match can name the closest candidates of what is unpaired.
	Match match.Result
}

// Pair is an old object and the new instance that it is.
type Pair struct {
	compact.Pair
	Evidence match.Evidence
	Edited   bool
}

// Doubt is an old object that has candidates but no pair.
type Doubt struct {
	Old        addr.Instance
	Candidates []addr.Instance
	Reason     match.Reason
}

func (p *planner) pair(before, after *graph.Graph, statements []moves.Statement) *Pairing {
	if before == nil {
		before = graph.Empty(after.Root)
	}
	pairing := &Pairing{State: before.State(), Statements: statements, Old: before.Layout, New: after.Layout}
	pairing.Landings = moves.NewSet(statements).Apply(pairing.State, after.Layout, after.Root.Target)
	old, current := SideOf(p.set.Env.Providers, before, p.Ignore), SideOf(p.set.Env.Providers, after, p.Ignore)
	for i := range old.Objects {
		landing := pairing.Landings[i]
		old.Objects[i].At, old.Objects[i].Directed = landing.At, len(landing.Via) > 0
	}
	pairing.Record(old, current, matchAcrossTypes(p.set.Env.Providers, after, old, current))
	return pairing
}

// Record replaces the pairs and doubts with those of a match between two sides.
func (p *Pairing) Record(before, after match.Side, result match.Result) {
	p.Pairs, p.Unpaired, p.Doubts = make([]Pair, len(result.Pairs)), nil, nil
	p.Match = result
	paired := make([]bool, len(before.Objects))
	for i, pair := range result.Pairs {
		paired[pair.Old] = true
		p.Pairs[i] = Pair{compact.Pair{From: before.Objects[pair.Old].Addr, To: after.Objects[pair.New].Addr}, pair.Evidence, pair.Edited}
	}
	for i, object := range before.Objects {
		if !paired[i] {
			p.Unpaired = append(p.Unpaired, object.Addr)
		}
	}
	for _, doubt := range result.Doubts {
		candidates := make([]addr.Instance, len(doubt.Candidates))
		for i, candidate := range doubt.Candidates {
			candidates[i] = after.Objects[candidate].Addr
		}
		p.Doubts = append(p.Doubts, Doubt{before.Objects[doubt.Old].Addr, candidates, doubt.Reason})
	}
}

func (p *Pairing) scenario(pairs []Pair, existing []moves.Statement, target engine.Target) compact.Scenario {
	plain := make([]compact.Pair, len(pairs))
	for i, pair := range pairs {
		plain[i] = pair.Pair
	}
	return compact.Scenario{State: p.State, Old: p.Old, New: p.New, Existing: existing, Pairs: plain, Target: target}
}

// SideOf returns a graph's instances, in order, as the matcher takes them. Each
// stays at its own address. ignore, unless nil, names arguments to leave out.
func SideOf(providers *provider.Table, g *graph.Graph, ignore func(resourceType, argument string) bool) match.Side {
	side := match.Side{Objects: make([]match.Object, len(g.Instances)), Outputs: g.Outputs}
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
			for _, traversal := range instance.Resource.IgnoreChanges {
				if step, ok := traversal[0].(hcl.TraverseAttr); ok && len(traversal) == 1 {
					object.Ignored = append(object.Ignored, step.Name)
				}
			}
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
		return scoped(instance.Provider.Source[strings.LastIndex(instance.Provider.Source, "/")+1:], settings, entry != nil && entry.Global)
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

// withEvidence gives each block the evidence of the pairs that it serves.
func withEvidence(blocks []compact.Block, pairings ...*Pairing) []block {
	wanted := make(map[addr.Instance]*Pair, 2*len(blocks))
	for _, b := range blocks {
		wanted[b.From], wanted[b.To] = nil, nil
	}
	note := func(end addr.Instance, pair *Pair) {
		if best, isEnd := wanted[end]; isEnd && (best == nil || pair.Edited && !best.Edited) {
			wanted[end] = pair
		}
	}
	for _, pairing := range pairings {
		for i, pair := range pairing.Pairs {
			for _, end := range []addr.Instance{pair.To, pair.From} {
				if len(blocks) == 0 || pair.From == pair.To {
					break
				}
				note(end, &pairing.Pairs[i])
				note(end.Block(), &pairing.Pairs[i])
				for module := end.Module; !module.IsRoot(); module = module.Parent() {
					note(addr.Instance{Module: module}, &pairing.Pairs[i])
					note(addr.Instance{Module: module}.Block(), &pairing.Pairs[i])
				}
			}
		}
	}
	described := make([]block, len(blocks))
	for i, b := range blocks {
		pair := wanted[b.To]
		if pair == nil {
			pair = wanted[b.From]
		}
		switch described[i].Block = b; {
		case pair == nil:
			described[i].evidence = "a step on the way"
		case pair.Edited:
			described[i].evidence = string(pair.Evidence) + ", with an edit"
		default:
			described[i].evidence = string(pair.Evidence)
		}
	}
	return described
}
