package report

import (
	"fmt"
	"strings"
	"unicode"
)

// harmless rewrites one line so that it can neither drive a terminal, nor
// reorder what a reader sees, nor command a CI runner that scans its log.
// The escapes mean the same in a string of HCL or JSON as what they replace.
func harmless(line string) string {
	var out strings.Builder
	for _, r := range line {
		if r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	line = strings.ReplaceAll(out.String(), "##[", `##\u005b`)
	if strings.HasPrefix(strings.TrimSpace(line), "::") {
		line = strings.Replace(line, ":", `\u003a`, 1)
	}
	return line
}

// harmlessLines is harmless for text whose line breaks are meant.
func harmlessLines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, harmless(strings.TrimRight(line, "\r\n")))
	}
	return lines
}
