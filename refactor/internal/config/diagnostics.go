package config

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// problems collects errors, so that one run reports them all.
type problems struct{ diags hcl.Diagnostics }

func (p *problems) errorf(at hcl.Range, summary, detail string, args ...any) {
	p.diags = append(p.diags, &hcl.Diagnostic{
		Severity: hcl.DiagError, Summary: summary, Detail: fmt.Sprintf(detail, args...), Subject: &at,
	})
}

// passes records diags and reports whether they are free of errors.
func (p *problems) passes(diags hcl.Diagnostics) bool {
	p.diags = append(p.diags, diags...)
	return !diags.HasErrors()
}

// quotesNothing marks a diagnostic that is safe to show for any file.
type quotesNothing struct{}

func refusal(at hcl.Range, summary, detail string) hcl.Diagnostics {
	return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: summary, Detail: detail, Subject: &at, Extra: quotesNothing{}}}
}

func startOf(name string) hcl.Range {
	return hcl.Range{Filename: name, Start: hcl.InitialPos, End: hcl.InitialPos}
}

type missing struct{}

// IsMissing reports whether diags say that the file or folder asked for is
// absent, or that the folder holds no configuration.
func IsMissing(diags hcl.Diagnostics) bool {
	return len(diags) == 1 && diags[0].Extra == missing{}
}

func unreadable(name string, err error) hcl.Diagnostics {
	diag := &hcl.Diagnostic{Severity: hcl.DiagError, Summary: fmt.Sprintf("Cannot read %q", name), Detail: err.Error() + "."}
	if errors.Is(err, fs.ErrNotExist) {
		diag.Detail, diag.Extra = "It does not exist.", missing{}
	}
	return hcl.Diagnostics{diag}
}

// withoutContent drops the parser's details, which may quote the file.
func withoutContent(diags hcl.Diagnostics) hcl.Diagnostics {
	var out hcl.Diagnostics
	for _, diag := range diags {
		if diag.Subject != nil && diag.Extra != (quotesNothing{}) {
			summary, _, _ := strings.Cut(diag.Summary, `"`)
			diag = &hcl.Diagnostic{
				Severity: diag.Severity, Summary: strings.TrimSpace(summary), Subject: diag.Subject,
				Detail: "The text is not shown, because this file may hold secrets.",
			}
		}
		out = append(out, diag)
	}
	return out
}
