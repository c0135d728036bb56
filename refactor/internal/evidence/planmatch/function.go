package planmatch

import (
	"encoding/hex"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// maxTrials bounds the evaluations of one round that try an old object in a function.
const maxTrials = 100_000

// function is an expression that hides its one unpaired source, as a hash does.
// It counts as a further attribute of the source's type, whose value for an old
// object is found by putting that object in.
type function struct {
	term     *term.Term
	argument source
}

// asFunction returns the attribute that an expression stands for, if it is a [function].
func (p *predictor) asFunction(t *term.Term, sources []source) (attribute source, ok bool) {
	open := slices.DeleteFunc(slices.Clone(sources), func(s source) bool { return p.oldOf[p.Plan.At(s.address)] != nil })
	if len(open) != 1 || open[0].attribute == "" {
		return attribute, false
	}
	attribute = open[0]
	digest := term.NewLooseHasher(func(ref *term.Term) term.Digest {
		if ref.Target().Addr == attribute.address {
			return term.Digest{}
		}
		return ref.Digest()
	}).Digest(t)
	attribute.attribute = hex.EncodeToString(digest[:])
	p.functions[targetOf(attribute)] = function{t, open[0]}
	return attribute, true
}

// try returns the value of a function for an old object, or nil.
func (p *predictor) try(f function, old *evidence.Change) any {
	if p.trials++; p.trials > maxTrials {
		return nil
	}
	defer ops.CatchLimit(func(*ops.LimitError) { p.trials = maxTrials })
	return decode(p.substituting(func(s source) any {
		if s == f.argument {
			return old.Old.Attributes[s.attribute]
		}
		return p.assume(s)
	}).Rewrite(f.term), nil)
}
