package rewrite

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/report"
)

// Problem returns an error in what was asked for, at the place in the tree that shows it.
func Problem(at hcl.Range, summary, detail string) error {
	return hcl.Diagnostics{{Severity: hcl.DiagError, Summary: summary, Detail: detail, Subject: &at}}
}

// Refusal is the error for a sound request that cannot be carried out safely.
type Refusal struct{ Finding report.Finding }

func (r *Refusal) Error() string { return r.Finding.Message }

// Refuse returns a [Refusal]. The message and the help are sentences.
func Refuse(at hcl.Range, message, help string) error {
	return &Refusal{report.Finding{Rule: report.NotRefactored, Position: report.PositionOf(at), Message: message, Help: help}}
}
