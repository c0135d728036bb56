package hclwrite

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// Remove returns the edits that delete blocks, attributes or items of an
// object or tuple, given their ranges in src. Each goes with its comma, its
// line and any blank line that it leaves in surplus. Comments outside the
// ranges stay. Give all ranges of a file at once, as neighbours share blank lines.
func Remove(src []byte, ranges ...hcl.Range) []Edit {
	ranges = slices.Clone(ranges)
	slices.SortFunc(ranges, func(a, b hcl.Range) int { return cmp.Compare(a.Start.Byte, b.Start.Byte) })
	var edits []Edit
	for _, r := range ranges {
		start, end := r.Start.Byte, skipSpaces(src, r.End.Byte)
		if end < len(src) && src[end] == ',' {
			end = skipSpaces(src, end+1)
		}
		if n := len(edits); n > 0 && (start <= edits[n-1].End || adjoins(src, edits[n-1], start, end)) {
			edits[n-1].End = max(edits[n-1].End, end)
			continue
		}
		edits = append(edits, Edit{Start: start, End: end})
	}
	for i, edit := range edits {
		edits[i] = widen(src, edit)
	}
	return edits
}

// RemoveKeepingComments is [Remove] for top-level blocks, of which one that
// holds comments leaves them in its place, one to a line.
func RemoveKeepingComments(src []byte, blocks ...hcl.Range) []Edit {
	comments := CommentsIn(src)
	var edits []Edit
	var bare []hcl.Range
	for _, block := range blocks {
		if kept := comments.within(block); len(kept) > 0 {
			edits = append(edits, Edit{Start: block.Start.Byte, End: block.End.Byte, Text: strings.Join(kept, "\n")})
		} else {
			bare = append(bare, block)
		}
	}
	return append(edits, Remove(src, bare...)...)
}

// adjoins reports whether a range follows an edit, both on lines of their own.
func adjoins(src []byte, edit Edit, start, end int) bool {
	return blank(src[edit.End:start]) && ownsLines(src, Edit{Start: edit.Start, End: end})
}

func ownsLines(src []byte, edit Edit) bool {
	return blank(src[LineStart(src, edit.Start):edit.Start]) && blank(src[edit.End:lineEnd(src, edit.End)])
}

// widen adds the lines of a deletion that leaves them empty, and a blank line that would be doubled.
func widen(src []byte, edit Edit) Edit {
	if !ownsLines(src, edit) {
		if blank(src[edit.End:lineEnd(src, edit.End)]) {
			edit.Start = len(bytes.TrimRight(src[:edit.Start], " \t"))
		}
		return edit
	}
	start, end := LineStart(src, edit.Start), lineEnd(src, edit.End)
	above := start
	if start > textStart(src) {
		above = LineStart(src, start-1)
	}
	below := lineEnd(src, end)
	previous, next := bytes.TrimSpace(src[above:start]), bytes.TrimSpace(src[end:below])
	opens := len(previous) == 0 || bytes.ContainsAny(previous[len(previous)-1:], "{[")
	closes := end == len(src) || len(next) > 0 && bytes.ContainsAny(next[:1], "}]")
	switch {
	case closes && len(previous) == 0:
		start = above
	case opens && len(next) == 0:
		end = below
	}
	return Edit{Start: start, End: end}
}
