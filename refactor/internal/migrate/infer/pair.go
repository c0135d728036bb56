package infer

import (
	"slices"
	"sync/atomic"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/migrate/sink"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// The two modules.
const (
	before = sink.Before
	after  = sink.After
)

var versions = []sink.Version{before, after}

// pair is the two versions of a module, and what is known of how they line up.
type pair struct {
	env   *graph.Environment
	sides [2]*side
	// open holds the variables that may have changed. The rest keep their values.
	open map[string]bool
	// settled stands for any values of those.
	settled map[string]*term.Term
	// aligned says which blocks and instances are the same, for any inputs.
	aligned sink.Alignment
	// hints holds, by the id of a new part, the old terms that stand where it does.
	hints  map[int][]*term.Term
	tracer sink.Tracer
	// inverses holds, by new part, how to undo what the new module now does for its callers.
	inverses map[*part]*inverse
	// private says that the old module reads a file whose content must not be copied.
	private bool
	// oldGraph is one evaluation of the old module, for the text of those that it calls.
	oldGraph *graph.Graph
	// work counts the steps of all evaluations so far.
	work atomic.Int64
}

func newPair(env *graph.Environment, modules [2]Module, known [2]shapes) *pair {
	p := &pair{
		env: env, open: map[string]bool{},
		hints: map[int][]*term.Term{}, tracer: sink.Tracer{}, inverses: map[*part]*inverse{},
	}
	ids := map[string]int{}
	for _, v := range versions {
		p.sides[v] = &side{Module: modules[v], version: v, shapes: known[v]}
		p.sides[v].takeApart(ids)
	}
	return p
}

// maxWork bounds the steps that one inference takes, which come to a second or two.
const maxWork = 3_000_000

// canAfford reports whether the work so far, done so many times over, is within the bound.
func (p *pair) canAfford(times int64) bool { return p.work.Load()*times <= maxWork }

// build evaluates one module. It returns nil if that cannot be loaded.
func (p *pair) build(v sink.Version, inputs map[string]*term.Term) *graph.Graph {
	root := p.sides[v].Root
	root.Inputs, root.Open, root.Observed = inputs, nil, nil
	g, _ := graph.Build(p.env, root)
	if g != nil {
		p.work.Add(int64(g.Machine.Steps()))
	}
	return g
}

// inputs returns a value for each variable: for an open one in the view, and for any other opaque.
func (p *pair) inputs(v sink.Version, of view) map[string]*term.Term {
	inputs := map[string]*term.Term{}
	for name, variable := range p.sides[v].variables {
		if p.open[name] {
			inputs[name] = variable.traced(of)
		} else {
			inputs[name] = variable.traced(opaque)
		}
	}
	return inputs
}

// survey finds the open variables and what each of their parts reaches. It
// reports whether both modules can be evaluated.
func (p *pair) survey(declared Declared) bool {
	var views [][2]*graph.Graph
	for _, of := range []view{opaque, symbolic, spelled} {
		graphs := [2]*graph.Graph{p.build(before, p.inputs(before, of)), p.build(after, p.inputs(after, of))}
		if graphs[before] == nil || graphs[after] == nil {
			return false
		}
		if of == opaque {
			p.aligned = sink.Pair(graphs).Align(graphs[before], graphs[after])
			p.private, p.oldGraph = graphs[before].Private, graphs[before]
		}
		p.trace(graphs)
		views = append(views, graphs)
		if of == opaque {
			p.findOpen(graphs, declared)
			p.noteOpaque(graphs)
		}
		if !p.anyOpen((*part).isCollection) || !p.canAfford(3) {
			break
		}
	}
	for _, graphs := range views {
		p.gatherHints(graphs)
	}
	p.hintRepetitions(views[0][before])
	p.formSamples()
	p.aligned.GathersFactors = p.anyOpen((*part).isScaled)
	return true
}

// trace records which sinks each part reaches.
func (p *pair) trace(graphs [2]*graph.Graph) {
	for _, s := range p.sides {
		p.aligned.Trace(s.version, graphs[s.version], p.tracer, func(id int, at *sink.Sink) bool {
			arrived := s.byID[id]
			if arrived != nil {
				arrived.sinks = append(arrived.sinks, at)
			}
			return arrived != nil
		})
	}
}

// noteOpaque keeps what each module does with its collections while it cannot see into them.
func (p *pair) noteOpaque(graphs [2]*graph.Graph) {
	for _, s := range p.sides {
		s.computed = term.Object(p.aligned.Computed(s.version, graphs[s.version]))
		for _, instance := range graphs[s.version].Instances {
			if families := instance.Families.Args(); instance.Resource != nil && instance.Resource.ForEach != nil && instance.Addr.Key == addr.AnyKey {
				s.iterated = append(s.iterated, families[len(families)-1])
			}
		}
		p.findCompanions(s)
	}
}

// anyOpen reports whether something holds for any part of an open variable.
func (p *pair) anyOpen(holds func(*part) bool) bool {
	for _, s := range p.sides {
		for _, part := range s.byID {
			if p.open[part.variable.Name] && holds(part) {
				return true
			}
		}
	}
	return false
}

// fewParts is how many parts can reach a sink for a difference there to say something of each.
const fewParts = 6

// findOpen opens the variables that are declared otherwise, and those that are used otherwise.
func (p *pair) findOpen(graphs [2]*graph.Graph, declared Declared) {
	for _, s := range p.sides {
		for name := range s.variables {
			p.open[name] = p.redeclared(name) || s.shapes.has(name) || p.open[name]
		}
	}
	for name, formula := range declared.Formulas {
		for _, involved := range append([]string{name}, formula.Reads...) {
			p.open[involved] = true
		}
	}
	old, current := p.aligned.Read(before, graphs[before]), p.aligned.Read(after, graphs[after])
	for at := range sink.Differences(old, current) {
		for _, v := range versions {
			for _, id := range at.Reach[v] {
				if at.IsShared() && (len(at.Reach[v]) <= fewParts || !slices.Contains(at.Reach[1-v], id)) {
					p.open[p.sides[v].byID[id].variable.Name] = true
				}
			}
		}
	}
	p.settle()
}

// settle stands a symbol in for each variable that is not open.
func (p *pair) settle() {
	p.settled = map[string]*term.Term{}
	for name, variable := range p.sides[before].variables {
		if !p.open[name] {
			p.settled[name] = variable.symbol(0)
		}
	}
}

// redeclared reports whether a variable is in one module only, is declared with other words, or has another shape.
func (p *pair) redeclared(name string) bool {
	old, current := p.sides[before], p.sides[after]
	return Redeclared(old.Config, current.Config, name) || !sameConstraint(old.variables[name].Constraint, current.variables[name].Constraint)
}
