package planmatch

import (
	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// candidate views an unpaired old object in the form of the new objects that it
// fits. Of several, the one that leaves least to the provider says most. If
// that does not single one out, the object is made to equal none.
func (b *builder) candidate(c *evidence.Change, g guise) *term.Term {
	forms := b.open[g.resourceType]
	if len(forms) == 0 {
		// It has no pair, but as a consumer it can veto that of a secret that it holds.
		return b.old.arguments(c, g.attributes, &shape{kind: derivedPart, targets: []target{drawn}})
	}
	given := b.givenArguments(c)
	var fitting []*term.Term
	var usual *term.Term
	least, most := 0, 0
	for _, f := range forms {
		s := f.knowing(given)
		view := b.old.arguments(c, g.attributes, s)
		fits := f.outlines[b.outline.Digest(view)] != nil
		if old := instanceAt(b.Before, c.Was); old != nil && s.isSetIn(old.Args) {
			view, fits = withDropped(view), false
		}
		if f.objects > most {
			usual, most = view, f.objects
		}
		switch left := f.count(computedPart) + f.count(vaguePart); {
		case !fits:
		case len(fitting) == 0 || left < least:
			fitting, least = []*term.Term{view}, left
		case left == least && !term.Same(view, fitting[0]):
			fitting = append(fitting, view)
		}
	}
	switch len(fitting) {
	case 0:
		return usual
	case 1:
		return fitting[0]
	}
	return with(fitting[0], "(form)", b.old.unordered(nil))
}

func with(object *term.Term, name string, member *term.Term) *term.Term {
	fields := object.Fields()
	fields[name] = member
	return term.Object(fields)
}
