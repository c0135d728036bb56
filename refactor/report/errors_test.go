package report

import (
	"bytes"
	"errors"
	"fmt"
	"testing"

	"github.com/hashicorp/hcl/v2"
)

func TestErrors(t *testing.T) {
	at := func(line int) *hcl.Diagnostic {
		return &hcl.Diagnostic{
			Severity: hcl.DiagError, Summary: "Bad block", Detail: "The cause.",
			Subject: &hcl.Range{Filename: "main.tf", Start: hcl.Pos{Line: line, Column: 3}},
		}
	}
	var many hcl.Diagnostics
	for line := range 12 {
		many = append(many, at(line+1))
	}
	var out bytes.Buffer
	for _, err := range []error{
		errors.New("the clone is shallow\nRun:\n  git fetch  --unshallow"),
		hcl.Diagnostics{at(1), at(2), at(1), {Severity: hcl.DiagWarning, Summary: "Only a warning"}},
		fmt.Errorf("old tree: %w", hcl.Diagnostics{at(1), at(2)}),
		errors.Join(at(1), errors.New("plain"), hcl.Diagnostics{at(2), at(3)}),
		many,
	} {
		Errors(&out, err, Style{})
		out.WriteString("====\n")
	}
	golden(t, "errors.text", out.String())
}
