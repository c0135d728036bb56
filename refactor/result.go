package refactor

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/samber/lo"

	"github.com/tfshift/tfshift/refactor/report"
)

// finished returns the result with each finding once, and with files named as the user knows them.
func (c *comparison) finished() *report.Result {
	result := *c.result
	result.Findings = merged(result.Findings)
	rename := func(name *string) {
		if *name != "" {
			*name = c.pair.PatchPath(*name)
		}
	}
	for i := range result.Findings {
		finding := &result.Findings[i]
		rename(&finding.Position.File)
		rename(&finding.Was.File)
		for j := range finding.Differences {
			rename(&finding.Differences[j].Position.File)
		}
	}
	for i := range result.Blocks {
		rename(&result.Blocks[i].File)
	}
	for i := range result.Edits {
		rename(&result.Edits[i].Position.File)
	}
	result.Assumptions = lo.Uniq(result.Assumptions)
	return &result
}

// merged joins the findings that differ only in their deployment.
func merged(findings []report.Finding) []report.Finding {
	type identity struct {
		rule                                           *report.Rule
		address, message, snippet, waived, differences string
		position, was                                  report.Position
	}
	var distinct []report.Finding
	first := make(map[identity]int, len(findings))
	for _, f := range findings {
		var differences strings.Builder
		for _, difference := range f.Differences {
			differences.WriteString(difference.Argument + "\x00" + difference.Old + "\x00" + difference.New + "\x00")
		}
		key := identity{f.Rule, f.Address, f.Message, f.Snippet, f.Waived, differences.String(), f.Position, f.Was}
		i, repeated := first[key]
		if !repeated {
			first[key], distinct = len(distinct), append(distinct, f)
			continue
		}
		if names := distinct[i].Deployments; len(names) == 0 || !slices.Equal(names[len(names)-1:], f.Deployments) {
			distinct[i].Deployments = append(slices.Clip(names), f.Deployments...)
		}
	}
	return distinct
}

// located names the files of diagnostics as the user knows them. It passes any other error through.
func (c *comparison) located(err error) error {
	var diags hcl.Diagnostics
	if !errors.As(err, &diags) {
		return err
	}
	renamed := make(hcl.Diagnostics, len(diags))
	for i, diag := range diags {
		copied := *diag
		if diag.Subject != nil && diag.Subject.Filename != "" && !filepath.IsAbs(diag.Subject.Filename) {
			subject := *diag.Subject
			subject.Filename = c.pair.PatchPath(subject.Filename)
			copied.Subject, copied.Context = &subject, nil
		}
		renamed[i] = &copied
	}
	return renamed
}

// folder returns the path from the current folder to one in the tree.
func (c *comparison) folder(name string) string { return relativeToHere(c.pair.DiskPath(name)) }

func relativeToHere(path string) string {
	if here, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(here, path); err == nil {
			return relative
		}
	}
	return path
}
