package hclwrite

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// maxAligned is the most lines that go-diff can number, as it uses a rune for each.
const maxAligned = 1_000_000

type mark byte

const (
	kept    mark = ' '
	removed mark = '-'
	added   mark = '+'
)

type line struct {
	mark mark
	text string
}

// compareLines returns the lines of both texts in the order of a diff.
func compareLines(before, after string) []line {
	a, b := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	lines := make([]line, 0, max(len(a), len(b)))
	emit := func(m mark, texts []string) {
		for _, text := range texts {
			lines = append(lines, line{m, text})
		}
	}
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	emit(kept, a[:same])
	a, b = a[same:], b[same:]
	i, j := 0, 0
	for _, pair := range align(a, b) {
		emit(removed, a[i:pair.before])
		emit(added, b[j:pair.after])
		emit(kept, a[pair.before:pair.before+1])
		i, j = pair.before+1, pair.after+1
	}
	emit(removed, a[i:])
	emit(added, b[j:])
	return lines
}

// linePair is the positions of a line that both texts keep.
type linePair struct{ before, after int }

// align finds the lines that are kept. Those that only one side has cannot be,
// and leaving them out keeps thousands of scattered edits from taking quadratic time.
func align(a, b []string) []linePair {
	if len(a) == 0 || len(b) == 0 || len(a)+len(b) > maxAligned {
		return nil
	}
	textA, atA := shared(a, b)
	textB, atB := shared(b, a)
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0 // a deadline would make the output vary
	runesA, runesB, _ := differ.DiffLinesToRunes(textA, textB)
	var pairs []linePair
	for _, diff := range differ.DiffMainRunes(runesA, runesB, false) {
		n := utf8.RuneCountInString(diff.Text)
		if diff.Type == diffmatchpatch.DiffEqual {
			for k := range n {
				pairs = append(pairs, linePair{atA[k], atB[k]})
			}
		}
		if diff.Type != diffmatchpatch.DiffInsert {
			atA = atA[n:]
		}
		if diff.Type != diffmatchpatch.DiffDelete {
			atB = atB[n:]
		}
	}
	return pairs
}

// shared returns those lines that others has too, and their positions.
func shared(lines, others []string) (text string, positions []int) {
	present := make(map[string]bool, len(others))
	for _, other := range others {
		present[other] = true
	}
	var out strings.Builder
	for i, l := range lines {
		if present[l] {
			out.WriteString(l)
			positions = append(positions, i)
		}
	}
	return out.String(), positions
}
