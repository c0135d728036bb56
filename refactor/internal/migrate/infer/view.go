package infer

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/migrate/sink"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// view is a way to make a value in which each part can be recognised.
type view uint8

const (
	// opaque leaves a collection as one symbol.
	opaque view = iota
	// symbolic gives a collection one element, made of symbols.
	symbolic
	// spelled gives it one whose strings are known, so that they can serve as keys.
	spelled
)

// traced returns the value of p in a view.
func (p *part) traced(v view) *term.Term {
	switch {
	case p.isKey(), v == spelled && p.Type == cty.String && p.collections() != nil:
		return p.word(0)
	case p.Type.IsObjectType():
		fields := map[string]*term.Term{}
		for _, attribute := range p.attributes {
			fields[attribute.name] = attribute.traced(v)
		}
		if p.nonNull || p.name == "" {
			return term.Object(fields)
		}
		return term.If(term.Symbol(sink.SymbolName(p.id, 0), term.Condition), term.Object(fields), term.NullOf(p.Type.WithoutOptionalAttributesDeep()))
	case p.element == nil, v == opaque:
		return p.symbol(0)
	case p.key != nil:
		return term.Object(map[string]*term.Term{p.keyWord(0): p.element.traced(v)})
	}
	return term.Tuple(p.element.traced(v))
}

// symbol returns an unknown that stands for p in the nth element of its collection.
func (p *part) symbol(n int) *term.Term {
	nonNull := p.nonNull || p.Type == cty.Bool && !p.nullDefault()
	return term.Symbol(sink.SymbolName(p.id, n), term.Result{Type: p.Type.WithoutOptionalAttributesDeep(), NonNull: nonNull})
}

// word returns a string that does so.
func (p *part) word(n int) *term.Term { return sink.Word(p.id, n) }
