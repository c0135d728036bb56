package match

import (
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/words"
)

// fillers are the words of an address that say nothing of what it names.
var fillers = []string{"this", "main", "default", "self"}

func wordsOf(address addr.Instance) []string { return words.Of(address, fillers) }

// labelWords returns the words of the block's own name.
func labelWords(n *node) []string {
	return wordsOf(addr.Instance{Resource: addr.Resource{Name: n.blockName()}})
}

var separators = strings.NewReplacer("_", "-", ".", "-", " ", "-")

// plain respells names without their case and their choice of separator.
func plain(names []string) []string {
	respelled := make([]string, len(names))
	for i, name := range names {
		respelled[i] = separators.Replace(strings.ToLower(name))
	}
	return respelled
}

// without returns the texts of a that b lacks.
func without(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(text string) bool { return slices.Contains(b, text) })
}

// shared returns the texts of a that b has too.
func shared(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(text string) bool { return !slices.Contains(b, text) })
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(text string) bool { return slices.Contains(b, text) })
}

// within reports whether there are some words, and others has them all.
func within(some, others []string) bool { return len(some) > 0 && len(without(some, others)) == 0 }
