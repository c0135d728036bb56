package planmatch

import (
	"fmt"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// A prediction is a decoded value with one of these in place of each unknown part.
type (
	// computed is up to the provider.
	computed struct{}
	// derived is a value that was worked out, and holds the values of its sources.
	derived struct {
		value   any
		sources []source
	}
	// vague is a value of which only the sources are known. It is empty if those are not known either.
	vague []source
)

// origin is what the configuration says of a part of an object. It is nil for a part that is not set.
type origin interface {
	member(name string) origin
	// element returns the origin of the element of a list or set whose known parts are given.
	element(known any) origin
	// value predicts the part, which is unknown as a whole.
	value() any
}

// predict fills the unknown parts of a planned value.
func predict(after, unknown any, from origin) any {
	switch elements, isList := after.([]any); {
	case !evidence.Masks(unknown):
		return after
	case unknown == true && from == nil:
		return computed{}
	case unknown == true:
		return from.value()
	case isList:
		return predictElements(elements, unknown, from)
	}
	members := map[string]any{}
	for _, name := range evidence.Names(after, unknown) {
		var inner origin
		if from != nil && evidence.Masks(evidence.Member(unknown, name)) {
			inner = from.member(name)
		}
		members[name] = predict(evidence.Member(after, name), evidence.Member(unknown, name), inner)
	}
	return members
}

func predictElements(after []any, unknown any, from origin) any {
	if mask, _ := unknown.([]any); slices.Contains(mask, any(true)) {
		if _, evaluated := from.(*treeOrigin); evaluated {
			return from.value() // nothing says which element of the expression is which of the plan
		}
	}
	elements := make([]any, len(after))
	for i, element := range after {
		var inner origin
		if from != nil && evidence.Masks(evidence.Element(unknown, i)) {
			inner = from.element(element)
		}
		elements[i] = predict(element, evidence.Element(unknown, i), inner)
	}
	return elements
}

// predictor evaluates the tree's terms as if the plan had been applied, with the pairs so far.
type predictor struct {
	*matching
	// known puts in what the plan knows, and assumed then puts in the rest.
	known, assumed *ops.Rewriter
	// values holds the old object's value, or else a token, for each source that was met.
	values    map[source]any
	functions map[target]function
	// deleted holds the unpaired old objects by type, and held the texts of the old objects that change.
	deleted          map[string][]*evidence.Change
	held             *holders
	trials, searches int
}

func (m *matching) newPredictor() *predictor {
	p := &predictor{matching: m, values: map[source]any{}, functions: map[target]function{}, deleted: map[string][]*evidence.Change{}}
	for _, c := range m.old {
		if resourceType := c.Addr.Resource.Type; c.Action == evidence.Delete && m.newOf[c] == nil {
			p.deleted[resourceType] = append(p.deleted[resourceType], c)
		}
	}
	if m.Tree != nil {
		p.known, p.assumed = m.Tree.Machine.Folding(), p.substituting(p.assume)
	}
	return p
}

// substituting returns a rewriter that puts a value in place of each source.
func (p *predictor) substituting(value func(source) any) *ops.Rewriter {
	return p.Tree.Machine.NewRewriter(term.Refers, func(t *term.Term) *term.Term {
		if s, ok := p.sourceOf(t); ok && s.attribute != "" {
			return evidence.Term(value(s))
		}
		return nil
	})
}

// sourceOf reads a term as an object of the plan, or as an attribute of one.
func (p *predictor) sourceOf(t *term.Term) (s source, ok bool) {
	if t.Op() == term.OpIndex && t.Args()[1].Op() == term.OpString {
		t, s.attribute = t.Args()[0], t.Args()[1].Text()
	}
	if t.Op() != term.OpRef {
		return s, false
	}
	s.address = t.Target().Addr
	return s, p.Plan.At(s.address) != nil
}

func (p *predictor) assume(s source) any {
	value, done := p.values[s]
	if !done {
		if old := p.oldOf[p.Plan.At(s.address)]; old != nil {
			value = old.Old.Attributes[s.attribute]
		} else {
			value = fmt.Sprintf("tfshift%09dvalue", len(p.values))
		}
		p.values[s] = value
	}
	return value
}

// object predicts the attributes of a new object.
func (p *predictor) object(c *evidence.Change) map[string]any {
	var evaluated *term.Term
	if instance := instanceAt(p.Tree, c.Addr); instance != nil {
		evaluated = instance.Args
	}
	listed := p.Plan.Resources[c.Addr.Static()]
	attributes := map[string]any{}
	for _, name := range evidence.Names(c.After, c.Unknown) {
		after, unknown := evidence.Member(c.After, name), evidence.Member(c.Unknown, name)
		var from origin
		if evidence.Masks(unknown) && listed != nil {
			from = p.references.origin(c.Addr.Module, listed.Expressions[name], listed.ForEachExpression)
		}
		if evidence.Masks(unknown) && evaluated != nil {
			from = p.prefer(evaluated.Get(name), from)
		}
		attributes[name] = predict(after, unknown, from)
	}
	return attributes
}

// prefer returns the tree's term as the origin, unless it reads a module or
// family that only the plan sees into, or is past the evaluator's limits.
func (p *predictor) prefer(t *term.Term, listed origin) (from origin) {
	if t == nil {
		return nil
	}
	from = listed
	defer ops.CatchLimit(func(*ops.LimitError) {})
	t = p.known.Rewrite(t)
	whole := true
	term.Walk(t, term.Refers, func(t *term.Term) bool {
		whole = whole && (t.Op() != term.OpRef || p.Plan.At(t.Target().Addr) != nil)
		return whole
	})
	if whole {
		p.assumed.Rewrite(t) // for its limits; the parts are remembered
		from = &treeOrigin{predictor: p, term: t}
	}
	return from
}
