package planmatch

import (
	"strings"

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
		view := b.old.arguments(c, g.attributes, f.knowing(given))
		if f.objects > most {
			usual, most = view, f.objects
		}
		switch left := f.count(computedPart) + f.count(vaguePart); {
		case !f.outlines[b.outline.Digest(view)]:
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
	fields := fitting[0].Fields()
	fields["(form)"] = b.old.unordered(nil)
	return term.Object(fields)
}

// givenArguments names the attributes of an old object that its configuration
// set. A new object that leaves one to the provider is not its equal, or a bucket
// with no name would equal every bucket. With no old tree the values must tell:
// providers write no descriptions, and note the prefix of a name that they generate.
func (b *builder) givenArguments(c *evidence.Change) (names []string) {
	if old := instanceAt(b.Before, c.Was); old != nil {
		for i, name := range old.Args.Keys() {
			if !old.Args.Args()[i].Has(term.Volatile) {
				names = append(names, name)
			}
		}
		return names
	}
	for name, value := range c.Old.Attributes {
		if stem, isPrefix := strings.CutSuffix(name, "_prefix"); isPrefix && value == "" {
			names = append(names, stem)
		}
	}
	return append(names, "description")
}
