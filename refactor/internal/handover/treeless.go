package handover

import (
	"maps"

	"github.com/tfshift/tfshift/refactor/internal/match"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// treeless reports whether the old objects are known from a plan alone, so
// that their arguments cannot be told from their computed attributes.
func (r *root) treeless() bool { return r.Before != nil && len(r.Before.Sources) == 0 }

// narrower returns a function that cuts an object of either side down to the
// arguments that some arrival of its type sets. It drops zeros too, which is
// how providers store what is unset.
func narrower(arrivals []match.Object) func(match.Object) match.Object {
	configured := map[[2]string]bool{}
	for _, object := range arrivals {
		for _, name := range object.Args.Keys() {
			configured[[2]string{object.Type, name}] = true
		}
	}
	return func(object match.Object) match.Object {
		fields := object.Args.Fields()
		maps.DeleteFunc(fields, func(name string, value *term.Term) bool {
			return !configured[[2]string{object.Type, name}] || isZero(value)
		})
		object.Args = term.Object(fields)
		return object
	}
}

func isZero(value *term.Term) bool {
	if value.IsSequence() || value.IsMapping() {
		return len(value.Args()) == 0
	}
	return value.Op() == term.OpNull || term.Same(value, term.False) || term.Same(value, term.String("")) || term.Same(value, term.Int(0))
}
