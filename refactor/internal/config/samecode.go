package config

import (
	"bytes"
	"slices"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// SameCode reports whether two files in the native syntax differ in nothing
// but comments and layout. It may say no where they do not.
func SameCode(a, b []byte) bool {
	if max(len(a), len(b)) > maxFileSize || !bytes.Equal(roughCode(a), roughCode(b)) {
		return false
	}
	before, oldDiags := codeTokens(a)
	after, newDiags := codeTokens(b)
	return !oldDiags.HasErrors() && !newDiags.HasErrors() && slices.EqualFunc(before, after, func(x, y hclsyntax.Token) bool {
		return x.Type == y.Type && bytes.Equal(x.Bytes, y.Bytes)
	})
}

// roughCode drops white space and what looks like a comment. It tells most
// real edits apart at a small part of the lexer's cost.
func roughCode(text []byte) []byte {
	code := make([]byte, 0, len(text))
	for line := range bytes.Lines(text) {
		line = bytes.TrimSpace(line)
		for _, start := range []string{"#", "//", "/*"} {
			line, _, _ = bytes.Cut(line, []byte(start))
		}
		if bytes.HasPrefix(line, []byte("*")) {
			continue
		}
		for word := range bytes.FieldsFuncSeq(line, unicode.IsSpace) {
			code = append(code, word...)
		}
	}
	return code
}

// codeTokens returns a file's tokens without comments, and with one newline between lines of code.
func codeTokens(text []byte) (hclsyntax.Tokens, hcl.Diagnostics) {
	all, diags := hclsyntax.LexConfig(text, "", hcl.InitialPos)
	tokens := all[:0]
	for _, token := range all {
		switch token.Type {
		case hclsyntax.TokenComment, hclsyntax.TokenNewline, hclsyntax.TokenEOF:
			endsLine := token.Type == hclsyntax.TokenEOF || bytes.HasSuffix(token.Bytes, []byte("\n"))
			if endsLine && len(tokens) > 0 && tokens[len(tokens)-1].Type != hclsyntax.TokenNewline {
				tokens = append(tokens, hclsyntax.Token{Type: hclsyntax.TokenNewline})
			}
		default:
			tokens = append(tokens, token)
		}
	}
	return tokens, diags
}
