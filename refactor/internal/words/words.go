// Package words splits names and addresses into the words that a person reads in them.
//
// Case and the choice of separator play no part. What it returns is evidence of
// what an author meant, never of what an object is.
package words

import (
	"slices"
	"strings"
	"unicode"

	"github.com/tfshift/tfshift/refactor/addr"
)

// Split returns the runs of letters and digits in a text, in lower case.
func Split(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// Of returns the distinct words of an address's names and for_each keys, sorted and without the fillers.
func Of(address addr.Instance, fillers []string) []string {
	names := []string{address.Resource.Name, address.Key.Name()}
	for _, step := range address.Module.Steps() {
		names = append(names, step.Name, step.Key.Name())
	}
	all := Split(strings.Join(names, " "))
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(word string) bool { return slices.Contains(fillers, word) })
}
