package report

import (
	"fmt"
	"slices"

	"github.com/samber/lo"
)

// A run is a list of like items that is told by its first. The lists of blocks,
// edits and assumptions are made of runs, so that a bulk change fits on a screen.

// likeIt stands for the rest of a run, or is "" if there is none.
func likeIt[T any](run []T) string {
	if len(run) == 1 {
		return ""
	}
	return fmt.Sprintf("and %d more like it", len(run)-1)
}

// blockRuns returns the blocks to show, file by file, and how many are left out.
// A run holds blocks between the same two resources.
func (r *Result) blockRuns(n limit) (files [][][]Block, hidden int) {
	shown, rest := take(fold(r.Blocks, n/2, func(b Block) Block {
		b.From, b.To = blockOf(b.From), blockOf(b.To)
		return b
	}), 3*n)
	return lo.PartitionBy(shown, func(run []Block) string { return run[0].File }), total(rest)
}

// addresses returns what the block is about, each address passed through quote.
func (b Block) addresses(quote func(string) string) string {
	if b.From == "" || b.To == "" {
		return quote(b.From + b.To)
	}
	return quote(b.From) + " -> " + quote(b.To)
}

// An editList is a titled part of the edits. A run holds one edit to many callers.
type editList struct {
	title  string
	runs   [][]Edit
	hidden int
}

// editLists keeps pins apart, since each is a choice that a reviewer may undo.
func (r *Result) editLists(n limit) []editList {
	var lists []editList
	for _, pins := range []bool{false, true} {
		edits := slices.DeleteFunc(slices.Clone(r.Edits), func(e Edit) bool { return e.Pin != pins })
		if len(edits) == 0 {
			continue
		}
		title := "Edits"
		if pins {
			title = "Pins, which keep a default that the module has changed"
		}
		shown, hidden := take(fold(edits, n/2, func(e Edit) string { return predicate(e.Summary) }), 3*n)
		lists = append(lists, editList{title, shown, total(hidden)})
	}
	return lists
}

// assumptionRuns returns the assumptions to show, and how many are left out.
// A run says the same of several modules or folders.
func (r *Result) assumptionRuns(n limit) (runs [][]string, hidden int) {
	shown, rest := take(fold(r.Assumptions, n/5, predicate), n)
	return shown, total(rest)
}
