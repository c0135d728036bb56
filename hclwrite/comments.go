package hclwrite

import (
	"bytes"
	"sort"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Comments are the positions of the comments in a file of native syntax.
type Comments struct {
	src   []byte
	spans []span // without their line endings
}

// CommentsIn finds the comments of a file.
func CommentsIn(src []byte) Comments {
	tokens, _ := hclsyntax.LexConfig(src, "", hcl.InitialPos) // the file has been parsed already
	c := Comments{src: src}
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenComment {
			start := token.Range.Start.Byte
			c.spans = append(c.spans, span{start, start + len(bytes.TrimRight(token.Bytes, "\r\n"))})
		}
	}
	return c
}

// Around widens the bytes of a block or argument to the comments that belong to
// it: those directly above, with no blank line between, and one that ends its last line.
func (c Comments) Around(r hcl.Range) hcl.Range {
	next := c.firstFrom(r.End.Byte)
	if next < len(c.spans) && c.spans[next].start == skipSpaces(c.src, r.End.Byte) {
		r.End.Byte = c.spans[next].end
	}
	for i := c.firstFrom(r.Start.Byte) - 1; i >= 0; i-- {
		comment := c.spans[i]
		gap := c.src[comment.end:r.Start.Byte]
		if !blank(gap) || bytes.Count(gap, []byte("\n")) > 1 || !blank(c.src[LineStart(c.src, comment.start):comment.start]) {
			break
		}
		r.Start.Byte = comment.start
	}
	return r
}

// within returns the text of each comment in a range.
func (c Comments) within(r hcl.Range) []string {
	var texts []string
	for _, comment := range c.spans[c.firstFrom(r.Start.Byte):c.firstFrom(r.End.Byte)] {
		texts = append(texts, string(bytes.TrimSpace(c.src[comment.start:comment.end])))
	}
	return texts
}

// firstFrom returns the position in spans of the first comment that starts at or after an offset.
func (c Comments) firstFrom(offset int) int {
	return sort.Search(len(c.spans), func(i int) bool { return c.spans[i].start >= offset })
}
