package planmatch

import (
	"encoding/hex"
	"encoding/json"
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// The bounds of one round.
const (
	maxTrials       = 100_000 // evaluations that try old objects in a function
	maxSearches     = 32      // expressions for which old objects are searched
	maxCombinations = 256     // ways to fill the unpaired objects of one of those
)

// function is an expression that hides the unpaired objects that it reads, as a
// hash does. It counts as a further attribute of the first one's type, whose
// values for an old object are found by putting that object in, with any others.
type function struct {
	term      *term.Term
	arguments []addr.Instance
}

// functionOf returns an expression as a function, unless it reads no unpaired object, or a whole one.
func (p *predictor) functionOf(t *term.Term, sources []source) (f function, ok bool) {
	f.term = t
	for _, s := range sources {
		switch {
		case p.oldOf[p.Plan.At(s.address)] != nil:
		case s.attribute == "":
			return f, false
		case !slices.Contains(f.arguments, s.address):
			f.arguments = append(f.arguments, s.address)
		}
	}
	return f, len(f.arguments) > 0
}

// asAttribute returns the prediction of a function.
func (p *predictor) asAttribute(f function) derived {
	digest := term.NewLooseHasher(func(ref *term.Term) term.Digest {
		if ref.Target().Addr == f.arguments[0] {
			return term.Digest{}
		}
		return ref.Digest()
	}).Digest(f.term)
	attribute := source{address: f.arguments[0], attribute: hex.EncodeToString(digest[:])}
	p.functions[targetOf(attribute)] = f
	return derived{p.assume(attribute), []source{attribute}}
}

// try returns the values of a function whose first arguments are some old objects.
func (p *predictor) try(f function, old ...*evidence.Change) any {
	if len(old) < len(f.arguments) {
		var values []any
		for _, next := range p.deleted[f.arguments[len(old)].Resource.Type] {
			if !slices.Contains(old, next) {
				values = append(values, p.try(f, append(slices.Clip(old), next)...))
			}
		}
		return values
	}
	p.trials++
	if p.trials > maxTrials {
		return nil
	}
	defer ops.CatchLimit(func(*ops.LimitError) { p.trials = maxTrials })
	return decode(p.substituting(func(s source) any {
		if i := slices.Index(f.arguments, s.address); i >= 0 {
			return old[i].Old.Attributes[s.attribute]
		}
		return p.assume(s)
	}).Rewrite(f.term), nil)
}

// occurs reports whether some deleted objects make a function give a text that an old object holds.
func (p *predictor) occurs(f function) bool {
	combinations := 1
	for _, argument := range f.arguments {
		combinations *= len(p.deleted[argument.Resource.Type])
		if combinations > maxCombinations {
			return false
		}
	}
	if combinations == 0 || p.searches >= maxSearches {
		return false
	}
	p.searches++
	if p.held == nil {
		p.held = newHolders()
		for _, c := range p.old {
			if !isSettled(c) {
				p.held.add(anyTarget, holder{}, c.Old.Attributes)
			}
		}
	}
	results := newHolders()
	results.add(anyTarget, holder{}, p.try(f))
	for text := range results.byText {
		if p.held.byText[text] != nil {
			return true
		}
	}
	return false
}

// mayBeShort reports whether the old value of a source may be too short to be found inside a text.
func (p *predictor) mayBeShort(s source) bool {
	candidates := p.deleted[s.address.Resource.Type]
	if p.oldOf[p.Plan.At(s.address)] != nil || len(candidates) > maxCombinations {
		return false
	}
	return slices.ContainsFunc(candidates, func(c *evidence.Change) bool {
		switch value := c.Old.Attributes[s.attribute].(type) {
		case string:
			return len(value) < minEmbedded
		case json.Number:
			return len(value) < minEmbedded
		}
		return false
	})
}
