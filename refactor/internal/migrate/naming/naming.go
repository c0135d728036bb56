// Package naming reads the words in the names of variables, attributes and outputs.
//
// What it says is a hint: it may break a tie, choose a name for a loop variable
// or hold an edit back, but no edit may rest on it alone.
package naming

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Words returns the words of a name, or of a path such as queues[*].dead_letter.
func Words(name string) []string {
	return strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune("_-.[]*", r) })
}

// Shared counts the words of one name that another has too.
func Shared(name, other string) (count float64) {
	theirs := Words(other)
	for _, word := range Words(name) {
		if slices.Contains(theirs, word) {
			count++
		}
	}
	return count
}

// Last returns the last word of a name.
func Last(name string) string { return name[strings.LastIndexAny(name, "_-")+1:] }

// Element returns a loop variable for a collection: its name's last word, in the singular.
func Element(collection string) string {
	word := Last(collection)
	singular, plural := strings.CutSuffix(word, "s")
	if stem, ok := strings.CutSuffix(word, "ies"); ok {
		singular = stem + "y"
	}
	reserved := []string{"var", "local", "module", "data", "each", "count", "path", "key", "self", "terraform", "dependency", "include", "value"}
	if !plural || !hclsyntax.ValidIdentifier(singular) || strings.HasSuffix(word, "ss") || strings.HasSuffix(word, "ses") || slices.Contains(reserved, singular) {
		return "item"
	}
	return singular
}
