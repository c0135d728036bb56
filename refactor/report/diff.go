package report

import (
	"bytes"
	"io"
	"strings"

	"github.com/fatih/color"
)

// ShowDiff prints the patch for a person at a terminal. Its control characters
// are escaped, so a program must be given [Result.Diff] itself.
func (r *Result) ShowDiff(w io.Writer, style Style) error {
	p := page{new(bytes.Buffer), style}
	for _, line := range harmlessLines(r.Diff) {
		var paint []color.Attribute
		switch {
		case strings.HasPrefix(line, "diff "), strings.HasPrefix(line, "--- "), strings.HasPrefix(line, "+++ "):
			paint = append(paint, color.Bold)
		case strings.HasPrefix(line, "@@"):
			paint = append(paint, color.FgCyan)
		case strings.HasPrefix(line, "+"):
			paint = append(paint, color.FgGreen)
		case strings.HasPrefix(line, "-"):
			paint = append(paint, color.FgRed)
		}
		p.out.WriteString(p.painted(line, paint) + "\n")
	}
	if r.Diff != "" {
		p.gap()
	}
	_, err := p.out.WriteTo(w)
	return err
}
