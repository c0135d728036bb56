package infer

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/migrate/sink"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// shapeReader follows selections from the parts of one module.
type shapeReader struct {
	*side
	open  map[string]bool
	found shapes
}

// shapesOf returns the shapes of a module's open variables, from all that it computes with them left opaque.
func (p *pair) shapesOf(v sink.Version) shapes {
	r := shapeReader{p.sides[v], p.open, shapes{}}
	term.Walk(p.sides[v].computed, term.Symbolic, func(t *term.Term) bool {
		selection, fallback := withFallback(t)
		switch args := t.Args(); {
		case fallback != nil && (selection == t || selection.Op() == term.OpIndex):
			r.noteFallback(selection, fallback)
		case t.Op() == term.OpSymbol && len(args) == 1 && r.at(args[0]) != nil: // as can and try leave it
			r.at(args[0]).guarded = true
		default:
			r.at(t)
		}
		return true
	})
	for _, over := range p.sides[v].iterated {
		if u := r.at(over); u != nil {
			u.keyed = true
		}
	}
	for _, part := range r.byID {
		if !r.found[part.path].refines(part.Type) {
			delete(r.found, part.path)
		} else if part.key != nil {
			part.readKeys = slices.Sorted(maps.Keys(r.found[part.path].attributes))
		}
	}
	return r.found
}

func (r shapeReader) noteFallback(selection, fallback *term.Term) {
	u := r.at(selection)
	if u == nil {
		return
	}
	u.guarded, u.fallbacks, u.otherwise = true, append(u.fallbacks, fallback), ""
	if g := r.spell(fallback); g != nil && u.hasOneFallback() && !slices.ContainsFunc(g.reads, (*part).isSensitive) {
		u.otherwise = scope{}.spell(g)
	}
}

func (u *usage) hasOneFallback() bool {
	return len(u.fallbacks) > 0 && !slices.ContainsFunc(u.fallbacks, func(t *term.Term) bool { return !term.Same(t, u.fallbacks[0]) })
}

// at returns the usage of the value that a term is, or nil if that is not within an open variable.
func (r shapeReader) at(t *term.Term) *usage {
	t = t.Bare()
	if p := r.marked(t); p != nil && r.open[p.variable.Name] {
		if r.found[p.path] == nil {
			r.found[p.path] = &usage{}
		}
		return r.found[p.path]
	}
	if t.Op() == term.OpFor { // a filter passes the elements on
		return &usage{element: r.at(t.Loop().Value)}
	}
	from, key := selectionOf(t)
	if from == nil {
		return nil
	}
	u := r.at(from)
	switch {
	case u == nil:
		return nil
	case key.Op() == term.OpString && u.element == nil:
		if u.attributes == nil {
			u.attributes = map[string]*usage{}
		}
		if u.attributes[key.Text()] == nil {
			u.attributes[key.Text()] = &usage{}
		}
		return u.attributes[key.Text()]
	case u.element == nil:
		u.element = &usage{}
	}
	u.keyed = u.keyed || key.Type() == cty.String
	return u.element
}

// withFallback reads a term as a value and what stands in for it, as lookup and try leave them.
// Any other term is returned as it is, with nil.
func withFallback(t *term.Term) (value, fallback *term.Term) {
	switch {
	case t.Op() == term.OpIf:
		_, then, otherwise := t.Choice()
		return then.Bare(), otherwise.Bare()
	case t.IsCall("lookup") && len(t.Args()) > 2:
		return t, t.Args()[2].Bare()
	}
	return t, nil
}

// selectionOf returns the collection and the key of a term that takes a member, or nils.
func selectionOf(t *term.Term) (from, key *term.Term) {
	if t.Op() == term.OpIndex || t.IsCall("lookup") || t.IsCall("element") || t.IsCall(ops.ElementCall) {
		return t.Args()[0], t.Args()[1].Bare()
	}
	return nil, nil
}
