package planmatch

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// treeOrigin is a term of the tree, with what the plan knows put in.
type treeOrigin struct {
	*predictor
	term  *term.Term
	taken map[int]bool // the elements that have been handed out
}

func (o *treeOrigin) of(t *term.Term) origin {
	if t == nil || t.Bare().Op() == term.OpNull {
		return nil
	}
	return &treeOrigin{predictor: o.predictor, term: t}
}

// part returns the origin of a part of a term whose structure is not known.
func (o *treeOrigin) part() origin { return sourcesOrigin(o.sources(o.term)) }

func (o *treeOrigin) member(name string) origin {
	t := o.term.Bare()
	if t.IsSequence() && len(t.Args()) == 1 { // a block that the schema does not make a list of
		t = t.Args()[0].Bare()
	}
	if !t.IsMapping() {
		return o.part()
	}
	return o.of(t.Get(name))
}

// element takes the first of the elements that agree most, since a set has another order in a plan.
func (o *treeOrigin) element(known any) origin {
	t := o.term.Bare()
	if !t.IsSequence() {
		return o.part()
	}
	best, most := -1, -1
	for i, element := range t.Args() {
		if o.taken[i] {
			continue
		}
		if agreeing := agreement(element.Bare(), known); agreeing > most {
			best, most = i, agreeing
		}
	}
	if best < 0 {
		return nil
	}
	if o.taken == nil {
		o.taken = map[int]bool{}
	}
	o.taken[best] = true
	return o.of(t.Args()[best])
}

// agreement counts the primitive members that an element shares with the known parts of a planned one.
func agreement(element *term.Term, known any) (count int) {
	for i, name := range element.Keys() {
		if value := element.Args()[i].Bare(); value.IsPrimitive() && value.Text() == fmt.Sprint(evidence.Member(known, name)) {
			count++
		}
	}
	return count
}

func (o *treeOrigin) value() any { return decode(o.term, o.unknown) }

// unknown predicts a term that has no known structure.
func (p *predictor) unknown(t *term.Term) any {
	sources, result := p.sources(t), p.assumed.Rewrite(t)
	if len(sources) == 0 && t.Has(term.Volatile) {
		return computed{}
	}
	_, isSource := p.sourceOf(t)
	shown := result.Known() && !slices.ContainsFunc(sources, func(s source) bool { return !p.shows(result, s) })
	hidden := !shown || !isSource && slices.ContainsFunc(sources, p.mayBeShort)
	if f, ok := p.functionOf(t, sources); ok && hidden {
		// A function stands for one object only. If that says less than the sources do, an old object must bear it out.
		if exact := result.Known() && !shown && len(f.arguments) == 1; exact || p.occurs(f) {
			return p.asAttribute(f)
		}
	}
	if shown {
		return derived{decode(result, nil), sources}
	}
	return vague(sources)
}

// shows reports whether a result is sound for a source: it was worked out from
// the real value, or the token has come through unchanged.
func (p *predictor) shows(result *term.Term, s source) (shown bool) {
	if p.oldOf[p.Plan.At(s.address)] != nil {
		return true
	}
	token, _ := p.assume(s).(string)
	differ.Leaves(result, func(_ differ.Path, leaf *term.Term) { shown = shown || strings.Contains(leaf.Text(), token) })
	return shown
}

func (p *predictor) sources(t *term.Term) (found []source) {
	term.Walk(t, term.Refers, func(t *term.Term) bool {
		s, isSource := p.sourceOf(t)
		if isSource && p.Plan.At(s.address).Action != evidence.NoOp {
			found = append(found, s)
		}
		return !isSource
	})
	slices.SortFunc(found, compareSources)
	return found
}

// decode turns a term into a decoded value, with the result of open for each part that is not known.
func decode(t *term.Term, open func(*term.Term) any) any {
	t = t.Bare()
	switch {
	case t.Op() == term.OpNull:
		return nil
	case t.Op() == term.OpBool:
		return t.Text() == "true"
	case t.Op() == term.OpNumber:
		return json.Number(t.Text())
	case t.Op() == term.OpString:
		return t.Text()
	case t.IsSequence():
		elements := make([]any, len(t.Args()))
		for i, element := range t.Args() {
			elements[i] = decode(element, open)
		}
		return elements
	case t.IsMapping():
		members := make(map[string]any, len(t.Args()))
		for i, name := range t.Keys() {
			members[name] = decode(t.Args()[i], open)
		}
		return members
	case open == nil:
		return computed{}
	}
	return open(t)
}

// sourcesOrigin is a part of which only the sources are known.
type sourcesOrigin []source

func (o sourcesOrigin) member(string) origin { return o }
func (o sourcesOrigin) element(any) origin   { return o }
func (o sourcesOrigin) value() any           { return vague(o) }
