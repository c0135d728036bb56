package hclwrite

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// style is the conventions of a file that new text follows.
type style struct {
	newline string
	tabs    bool
}

// firstIndent finds the indentation of the first line inside a block.
var firstIndent = regexp.MustCompile(`(?m)^\x{feff}?\w.*[{\[][ \t]*(?:\r?\n)+([ \t])`)

func styleOf(src []byte) style {
	s := style{newline: newlineOf(src)}
	if bytes.Contains(src, []byte("\n\t")) {
		match := firstIndent.FindSubmatch(src)
		s.tabs = match != nil && match[1][0] == '\t'
	}
	return s
}

// newlineOf goes by the first line, which cannot be part of a heredoc's value.
func newlineOf(src []byte) string {
	if i := bytes.IndexByte(src, '\n'); i > 0 && src[i-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// apply restyles text that is indented by two spaces, leaving its heredocs as they are.
func (s style) apply(text string, atLineStart bool) string {
	var out strings.Builder
	verbatim, offset := heredocs(text), 0
	for line := range strings.Lines(text) {
		for len(verbatim) > 0 && verbatim[0].end <= offset {
			verbatim = verbatim[1:]
		}
		inHeredoc := len(verbatim) > 0 && verbatim[0].start <= offset
		indented := s.tabs && (offset > 0 || atLineStart)
		offset += len(line)
		if inHeredoc {
			out.WriteString(line)
			continue
		}
		for ; indented && strings.HasPrefix(line, "  "); line = line[2:] {
			out.WriteByte('\t')
		}
		if body, ended := strings.CutSuffix(line, "\n"); ended {
			out.WriteString(strings.TrimSuffix(body, "\r"))
			line = s.newline
		}
		out.WriteString(line)
	}
	return out.String()
}

// heredocs returns the lines between the markers of each outermost heredoc.
func heredocs(text string) []span {
	if !strings.Contains(text, "<<") {
		return nil
	}
	// A fragment need not be valid, and an expression's range ends before the
	// newline that its closing marker needs.
	tokens, _ := hclsyntax.LexConfig([]byte(text+"\n"), "", hcl.InitialPos)
	var spans []span
	depth := 0
	for _, token := range tokens {
		switch token.Type {
		case hclsyntax.TokenOHeredoc:
			depth++
			if depth == 1 {
				spans = append(spans, span{token.Range.End.Byte, len(text)})
			}
		case hclsyntax.TokenCHeredoc:
			depth--
			if depth == 0 {
				spans[len(spans)-1].end = token.Range.Start.Byte
			}
		}
	}
	return spans
}
