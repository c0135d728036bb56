package report

import (
	"bytes"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/fatih/color"
)

// width is fixed, so that a report has the same bytes wherever it is printed.
const width = 80

// A page lays out text for a terminal. All that it is given is made harmless.
type page struct {
	out   *bytes.Buffer
	style Style
}

// A word is never split, and takes in quoted keys and `commands` whole.
var word = regexp.MustCompile(`(?:` + quoted + "|`[^`]*`" + `|[^ ])+`)

// write prints lead, painted, then text, wrapped with its later lines indented.
func (p page) write(lead string, indent int, text string, paint ...color.Attribute) {
	p.out.WriteString(p.painted(lead, paint))
	room := width - utf8.RuneCountInString(lead)
	var line string
	for _, next := range word.FindAllString(harmless(text), -1) {
		switch {
		case line == "":
			line = next
		case utf8.RuneCountInString(line)+1+utf8.RuneCountInString(next) > room:
			p.out.WriteString(harmless(line) + "\n" + strings.Repeat(" ", indent))
			line, room = next, width-indent
		default:
			line += " " + next
		}
	}
	p.out.WriteString(harmless(line) + "\n")
}

func (p page) paragraph(text string) { p.write("", 0, text) }

// title prints a sentence in bold.
func (p page) title(text string) {
	plain := page{out: new(bytes.Buffer)}
	plain.write("", 2, text)
	p.out.WriteString(p.painted(strings.TrimSuffix(plain.out.String(), "\n"), []color.Attribute{color.Bold}) + "\n")
}

// heading starts a part of the page.
func (p page) heading(text string) {
	p.gap()
	p.out.WriteString(p.painted(harmless(text+":"), []color.Attribute{color.Bold}) + "\n")
}

// verbatim prints harmless lines without wrapping them.
func (p page) verbatim(indent int, lines []string) {
	for _, line := range lines {
		if line != "" {
			p.out.WriteString(strings.Repeat(" ", indent) + line)
		}
		p.out.WriteByte('\n')
	}
}

func (p page) gap() { p.out.WriteByte('\n') }

func (p page) painted(text string, paint []color.Attribute) string {
	if !p.style.Color || len(paint) == 0 {
		return text
	}
	brush := color.New(paint...)
	brush.EnableColor()
	return brush.Sprint(text)
}

func (l level) color() color.Attribute {
	switch l {
	case errorLevel:
		return color.FgRed
	case warningLevel:
		return color.FgYellow
	}
	return color.FgCyan
}
