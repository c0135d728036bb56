package report

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/fatih/color"
	"github.com/hashicorp/hcl/v2"
	"github.com/samber/lo"
)

// Errors prints why a run failed. Where err holds an [hcl.Diagnostics], each
// problem is told once, with its position. No source text is quoted, since the
// line at fault may hold a secret.
func Errors(w io.Writer, err error, style Style) {
	p := page{new(bytes.Buffer), style}
	shown, hidden := take(lo.PartitionBy(problems(err), problem.place), style.limit(defaultLimit))
	for i, repeats := range shown {
		if i > 0 {
			p.gap()
		}
		p.problem(repeats[0])
	}
	if len(hidden) > 0 {
		p.gap()
		p.paragraph("... " + more(len(hidden), "error"))
	}
	_, _ = p.out.WriteTo(w) // there is nowhere left to report a failure
}

type problem struct {
	summary, position, detail string
	// plain marks the text of an ordinary error. It is not wrapped, since it may
	// hold a command to copy or an engine's own layout.
	plain bool
}

// place is equal for repeats, and for the knock-on errors that a parser adds.
func (p problem) place() problem {
	if p.position != "" {
		return problem{position: p.position}
	}
	return p
}

func problems(err error) []problem {
	var all []problem
	if joined, ok := err.(interface{ Unwrap() []error }); ok && !isWrapper(err, joined.Unwrap()) {
		for _, each := range joined.Unwrap() {
			all = append(all, problems(each)...)
		}
		return all
	}
	diags, ok := errors.AsType[hcl.Diagnostics](err)
	if one, single := errors.AsType[*hcl.Diagnostic](err); !ok && single {
		diags = hcl.Diagnostics{one}
	}
	context, wrapped := strings.CutSuffix(err.Error(), diags.Error())
	if !wrapped || !diags.HasErrors() {
		summary, detail, _ := strings.Cut(err.Error(), "\n")
		return []problem{{summary: summary, detail: detail, plain: true}}
	}
	for _, diag := range diags {
		if diag.Severity != hcl.DiagError {
			continue
		}
		each := problem{summary: context + diag.Summary, detail: diag.Detail}
		if diag.Subject != nil {
			each.position = PositionOf(*diag.Subject).text()
			if diag.Subject.Start.Column > 0 {
				each.position += fmt.Sprintf(":%d", diag.Subject.Start.Column)
			}
		}
		all = append(all, each)
	}
	return all
}

// isWrapper tells an error with words of its own from one that only joins others.
func isWrapper(err error, parts []error) bool {
	return len(parts) == 0 || err.Error() != errors.Join(parts...).Error()
}

func (p page) problem(problem problem) {
	const lead = "error: "
	paint := []color.Attribute{color.Bold, color.FgRed}
	if problem.plain {
		p.out.WriteString(p.painted(lead, paint) + harmless(problem.summary) + "\n")
		p.verbatim(2, harmlessLines(problem.detail))
		return
	}
	p.write(lead, 2, problem.summary, paint...)
	if problem.position != "" {
		p.write("  at: ", 6, problem.position, color.Faint)
	}
	for _, line := range harmlessLines(problem.detail) {
		if line == "" || line[0] == ' ' {
			p.verbatim(2, []string{line}) // by HCL's convention, indented lines are preformatted
		} else {
			p.write("  ", 2, line)
		}
	}
}
