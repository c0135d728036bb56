package infer

import (
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// isCorrected reports whether an output that has kept its path now has another value on purpose, so that its readers
// should follow. Only where it has taken another output's value, and its name fits that no better, have the two traded places.
func isCorrected(path Path, old, current exposed, tradedFrom func(Path) bool) bool {
	if current[path] == nil {
		return false
	}
	name, _ := path.Cut()
	return !slices.ContainsFunc(old.paths(), tradedFrom) || aptness(name, current[path]) > aptness(name, old[path])
}

// aptness counts the words that a name shares with the resources that some values read.
func aptness(name string, values []*term.Term) float64 {
	var labels []string
	term.Walk(term.Tuple(slices.DeleteFunc(slices.Clone(values), func(t *term.Term) bool { return t == nil })...), term.Refers, func(t *term.Term) bool {
		if t.Op() == term.OpRef {
			labels = append(labels, t.Target().Addr.Resource.Name)
		}
		return true
	})
	return sharedWords(name, strings.Join(labels, "_"))
}

// isUncrossed reports whether a variable that used to reach another's argument now reaches the one
// of its own name. The author has then mended a mix-up, which to swap the callers would bring back.
func isUncrossed(current, old *part) bool {
	isNamesake := func(at *sink) bool { return at.name == current.name }
	return slices.ContainsFunc(current.sinks, isNamesake) && !slices.ContainsFunc(old.sinks, isNamesake)
}
