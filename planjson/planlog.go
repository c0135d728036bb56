package planjson

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	tfjson "github.com/hashicorp/terraform-json"
)

// progressStep is how many refreshed objects make one line of progress.
const progressStep = 50

// PlanError holds the errors for which the engine refused to plan.
type PlanError struct{ Diagnostics []Diagnostic }

// Diagnostic is an error from the engine, without the source and values that it would quote.
type Diagnostic struct {
	Summary, Detail string
	// File is relative to the root module, or "" if the error has no place.
	File string
	Line int
}

func (e *PlanError) Error() string {
	lines := make([]string, len(e.Diagnostics))
	for i, d := range e.Diagnostics {
		lines[i] = strings.TrimSuffix(d.Summary+": "+d.Detail, ": ")
		if d.File != "" {
			lines[i] = fmt.Sprintf("%s:%d: %s", d.File, d.Line, lines[i])
		}
	}
	return strings.Join(lines, "\n")
}

// planLog follows what `plan -json` prints. It passes on no text but errors,
// since the other messages hold IDs and outputs.
type planLog struct {
	progress  func(string)
	partial   []byte
	refreshed int
	errors    []Diagnostic
}

func (l *planLog) Write(text []byte) (int, error) {
	l.partial = append(l.partial, text...)
	for {
		line, rest, whole := bytes.Cut(l.partial, []byte("\n"))
		if !whole {
			return len(text), nil
		}
		l.note(line)
		l.partial = rest
	}
}

func (l *planLog) note(line []byte) {
	var message struct {
		Type       string            `json:"type"`
		Diagnostic tfjson.Diagnostic `json:"diagnostic"`
	}
	if json.Unmarshal(line, &message) != nil {
		return // wrappers and remote backends print plain text too
	}
	switch d := message.Diagnostic; {
	case d.Severity == tfjson.DiagnosticSeverityError:
		at := cmp.Or(d.Range, &tfjson.Range{})
		l.errors = append(l.errors, Diagnostic{d.Summary, d.Detail, at.Filename, at.Start.Line})
	case message.Type == "refresh_complete":
		l.refreshed++
		if l.refreshed%progressStep == 0 {
			l.progress(fmt.Sprintf("%d objects refreshed", l.refreshed))
		}
	}
}
