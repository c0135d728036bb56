package sink

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// A marker is a value that stands for one part of a variable, by a positive id,
// so that the part can be recognised wherever it arrives.

const symbolPrefix = "part "

// SymbolName names the unknown that stands for a part in the nth element of its collection.
func SymbolName(id, n int) string { return symbolPrefix + strconv.Itoa(id) + strings.Repeat("'", n) }

// Word returns the known string that does so. It has both cases, so that upper and lower show.
func Word(id, n int) *term.Term { return term.String(fmt.Sprintf("Zq%dq%d", id, n)) }

var wordPattern = regexp.MustCompile(`(?i)zq(\d+)q\d+`)

// IDOf returns the id of the part that a term stands for, or 0.
func IDOf(t *term.Term) int {
	if digits, ok := strings.CutPrefix(t.Text(), symbolPrefix); ok && t.Op() == term.OpSymbol {
		id, _ := strconv.Atoi(digits)
		return id
	}
	if match := wordPattern.FindStringSubmatch(t.Text()); match != nil && t.Op() == term.OpString && match[0] == t.Text() && match[0][:2] == "Zq" {
		id, _ := strconv.Atoi(match[1])
		return id
	}
	return 0
}

// Tracer finds the parts that terms are made from.
type Tracer map[*term.Term][]int

// IDs returns the ids of the parts within t, sorted.
func (known Tracer) IDs(t *term.Term) []int {
	ids, done := known[t]
	if done {
		return ids
	}
	if id := IDOf(t); id != 0 {
		ids = append(ids, id)
	}
	if t.Op() == term.OpString {
		ids = append(ids, wordsIn(t.Text())...)
	}
	for _, key := range t.Keys() {
		ids = append(ids, wordsIn(key)...)
	}
	for _, arg := range t.Args() {
		ids = append(ids, known.IDs(arg)...)
	}
	slices.Sort(ids)
	known[t] = slices.Clone(slices.Compact(ids))
	return known[t]
}

// HoldsWord reports whether a string is made from a [Word].
func HoldsWord(text string) bool { return wordsIn(text) != nil }

func wordsIn(text string) []int {
	var ids []int
	if strings.ContainsAny(text, "qQ") {
		for _, match := range wordPattern.FindAllStringSubmatch(text, -1) {
			id, _ := strconv.Atoi(match[1])
			ids = append(ids, id)
		}
	}
	return ids
}
