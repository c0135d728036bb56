package sink

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// arrival is one value at a sink.
type arrival struct {
	value *term.Term
	// place is the keys and positions that the sink's name leaves out.
	place      string
	conditions []*term.Term
}

// walker takes the instances of a graph apart into arrivals.
type walker struct {
	machine *ops.Machine
	// grow makes the sinks that do not exist yet. Without it a value stays at the last that does.
	grow bool
	// verbatim says that no provider reads the value: an empty collection is not the same as none, and order counts.
	verbatim bool
	visit    func(*Sink, arrival)
}

func (a Alignment) walk(v Version, g *graph.Graph, w *walker) {
	w.machine = g.Machine
	block := func(name string) *Sink {
		name = a.nameIn(v, name)
		if a.sinks[name] == nil && w.grow {
			a.sinks[name] = &Sink{Name: name}
		}
		return a.sinks[name]
	}
	for _, instance := range g.Instances {
		at := block(blockOf(instance.Addr))
		if at == nil {
			continue
		}
		w.verbatim = instance.Addr.Resource.Type == "terraform_data"
		w.whole(at, existence, instance.Exists)
		if w.grow {
			w.whole(at, existence, instance.Families)
		}
		if len(instance.Families.Args()) > 0 {
			w.whole(at, repetition, instance.Families)
		}
		if key := KeyOf(instance); key != term.Null {
			w.whole(at, instanceKey, key)
		}
		if settings := instance.Provider.Settings; settings.IsMapping() {
			for i, name := range settings.Keys() {
				w.whole(at, providerSink+name, settings.Args()[i])
			}
		}
		place := a.keptPlace(v, instance.Addr)
		for i, name := range instance.Args.Keys() {
			w.member(at, name, arrival{value: instance.Args.Args()[i], place: place}, false)
		}
	}
	w.verbatim = true
	for _, name := range slices.Sorted(maps.Keys(g.Outputs)) {
		if at := block(outputPrefix + name); at != nil {
			w.value(at, arrival{value: g.Outputs[name]}, false)
		}
	}
}

// KeyOf returns an instance's for_each key, be it computed for the only element of a traced collection; or null.
func KeyOf(instance *graph.Instance) *term.Term {
	key, families := instance.Addr.Key, instance.Families.Args()
	switch {
	case key != addr.AnyKey && key.Kind() == addr.ForEach:
		return term.String(key.Name())
	case key != addr.AnyKey:
		return term.Null
	}
	if over := families[len(families)-1].Bare(); over.Op() == term.OpSparse && ops.Form(over.Text()) == ops.Keyed && len(over.Args()) == 3 {
		return over.Args()[1]
	}
	return term.Null
}

func (w *walker) whole(block *Sink, name string, value *term.Term) {
	if w.grow || block.children[name] != nil {
		w.visit(block.child(name), arrival{value: value})
	}
}

// isTransparent reports whether a call's arguments are looked at one by one, so that an
// unrelated edit to one of them hides nothing. To encode a string is a change like any other.
func isTransparent(t *term.Term) bool {
	if t.IsCall("jsonencode") || t.IsCall("yamlencode") {
		encoded := t.Operand().Bare()
		return encoded.Type() != cty.String && (encoded.Type() != cty.DynamicPseudoType || encoded.Op() != term.OpSymbol)
	}
	return t.IsCall("merge") || t.IsCall("concat") || t.IsCall("flatten")
}

// value descends into an arrival; stuck says that it has left the known sinks.
func (w *walker) value(at *Sink, a arrival, stuck bool) {
	a.value = a.value.Bare()
	args := a.value.Args()
	with := func(value *term.Term) arrival { return arrival{value, a.place, a.conditions} }
	switch t := a.value; {
	case t.Op() == term.OpNull:
	case t.Op() == term.OpIf:
		condition, then, otherwise := t.Choice()
		w.value(at, arrival{then, a.place, append(slices.Clip(a.conditions), condition)}, stuck)
		w.value(at, arrival{otherwise, a.place, append(slices.Clip(a.conditions), term.Not(condition))}, stuck)
	case isTransparent(t):
		for _, arg := range args {
			w.value(at, with(arg), stuck)
		}
	case t.Members() != nil && len(args) == 0:
		if w.verbatim {
			w.visit(at, a)
		}
	case t.IsMapping():
		for i, key := range t.Keys() {
			w.member(at, key, with(args[i]), stuck)
		}
	case t.IsSequence():
		for i, element := range args {
			inner := with(element)
			isBlock := element.Bare().IsMapping()
			if isBlock {
				w.visit(at, with(term.True)) // counts nested blocks
			}
			if !isBlock || w.verbatim { // a provider may ignore their order
				inner.place += "\x00" + strconv.Itoa(i)
			}
			w.member(at, anyMember, inner, stuck)
		}
	default:
		if decoded := w.decoded(at, t); decoded != nil {
			w.value(at, with(decoded), stuck)
			return
		}
		w.visit(at, a)
	}
}

// decoded returns the value behind a string where the module encodes one, or nil.
func (w *walker) decoded(at *Sink, t *term.Term) *term.Term {
	if t.Op() != term.OpString || len(at.children) == 0 || t.Text() == "" || !strings.ContainsAny(t.Text()[:1], `{["-`) {
		return nil
	}
	outcome := w.machine.Attempt(func() *term.Term { return w.machine.Call("yamldecode", []*term.Term{t}) })
	if outcome.Failure != nil || outcome.Value.Members() == nil {
		return nil
	}
	return outcome.Value
}

func (w *walker) member(at *Sink, key string, a arrival, stuck bool) {
	name := key
	if key == "" || w.grow && HoldsWord(key) || !w.grow && at.children[key] == nil {
		name = anyMember
	}
	stuck = stuck || !w.grow && at.children[name] == nil
	if stuck || name != key {
		a.place += "\x00" + key
	}
	if stuck {
		w.value(at, a, true)
		return
	}
	if w.grow && name != key {
		a.conditions = append(slices.Clip(a.conditions), term.String(key))
	}
	w.value(at.child(name), a, false)
}

// Trace makes the sinks of a module that was evaluated with markers, and records which parts reach them.
// It calls arrive for each part and sink, until that accepts the id as one of the module's.
func (a Alignment) Trace(v Version, g *graph.Graph, tracer Tracer, arrive func(id int, at *Sink) bool) {
	const fewConstants = 8
	a.walk(v, g, &walker{grow: true, visit: func(at *Sink, each arrival) {
		for up := at; up != nil; up = up.parent {
			up.seen[v] = true
		}
		for _, t := range append(slices.Clip(each.conditions), each.value) {
			for _, id := range tracer.IDs(t) {
				if !slices.Contains(at.Reach[v], id) && arrive(id, at) {
					at.Reach[v] = append(at.Reach[v], id)
				}
			}
		}
		if v == Before && each.value.IsPrimitive() && tracer.IDs(each.value) == nil && len(at.Constants) < fewConstants {
			at.Constants = append(at.Constants, each.value)
		}
	}})
}
