package hclwrite

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
)

// Edit replaces the bytes from Start up to End with Text.
type Edit struct {
	Start, End int
	Text       string
}

// Splice returns src with the edits made. They may come in any order, and
// insertions at one offset keep theirs. Edits that overlap are an error.
func Splice(src []byte, edits []Edit) ([]byte, error) {
	return splice(src, edits, style{newline: newlineOf(src)})
}

// SpliceHCL is Splice for native syntax. A file that was laid out as by
// terraform fmt stays so, which may realign the neighbours of an edit. In any
// other file no byte outside the edits changes, and new lines follow its use of tabs.
func SpliceHCL(src []byte, edits []Edit) ([]byte, error) {
	out, err := splice(src, edits, styleOf(src))
	if err != nil || len(edits) == 0 || !bytes.Equal(format(src), src) {
		return out, err
	}
	return format(out), nil
}

func splice(src []byte, edits []Edit, s style) ([]byte, error) {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
	})
	out := make([]byte, 0, len(src))
	done, first := 0, textStart(src)
	for _, edit := range edits {
		if edit.Start < 0 || edit.End < edit.Start || edit.End > len(src) {
			return nil, fmt.Errorf("the edit of bytes %d to %d does not fit a file of %d bytes", edit.Start, edit.End, len(src))
		}
		start := max(edit.Start, first) // a byte order mark stays first
		if start < done {
			return nil, fmt.Errorf("two edits overlap on line %d", 1+bytes.Count(src[:start], []byte("\n")))
		}
		out = append(out, src[done:start]...)
		out = append(out, s.apply(edit.Text, start == first || src[start-1] == '\n')...)
		done = max(edit.End, first)
	}
	return append(out, src[done:]...), nil
}

// Append returns src followed by a blank line and some blocks, which take the
// file's line endings and its use of tabs. The result ends in a newline.
func Append(src []byte, blocks string) []byte {
	out := slices.Clone(src)
	if blocks == "" {
		return out
	}
	s := styleOf(src)
	if len(src) > textStart(src) {
		if src[len(src)-1] != '\n' {
			out = append(out, s.newline...)
		}
		if !blank(out[LineStart(out, len(out)-1):]) {
			out = append(out, s.newline...)
		}
	}
	if blocks[len(blocks)-1] != '\n' {
		blocks += "\n"
	}
	return append(out, s.apply(blocks, true)...)
}

// NewFile returns text with the line endings of another file.
func NewFile(text string, like []byte) []byte {
	return []byte(style{newline: newlineOf(like)}.apply(text, true))
}
