package report

import (
	"bytes"
	"fmt"
	"io"
)

// Format is a way to print a result.
type Format string

// The formats.
const (
	Text     Format = "text"
	JSON     Format = "json"
	Markdown Format = "markdown" // for a pull request comment
	SARIF    Format = "sarif"
	GitHub   Format = "github"   // workflow annotations, then the text
	Commands Format = "commands" // a shell script for the moves that no block can express
)

// Formats lists every format.
func Formats() []Format { return []Format{Text, JSON, Markdown, SARIF, GitHub, Commands} }

// Style adjusts the formats that people read. Those for programs are always whole.
type Style struct {
	Color bool
	// Verbose lists everything, where the default groups and caps long lists.
	Verbose bool
}

// Render prints the result. Only JSON and Markdown include the patch itself.
func (r *Result) Render(w io.Writer, format Format, style Style) error {
	var out bytes.Buffer
	var err error
	switch format {
	case Text:
		r.text(&out, style)
	case JSON:
		err = encode(&out, r.document())
	case Markdown:
		r.markdown(&out, style)
	case SARIF:
		err = encode(&out, r.sarif())
	case GitHub:
		r.annotations(&out, style)
		r.text(&out, style)
	case Commands:
		r.script(&out)
	default:
		err = fmt.Errorf("unknown format %q", format)
	}
	if err == nil {
		_, err = out.WriteTo(w)
	}
	return err
}
