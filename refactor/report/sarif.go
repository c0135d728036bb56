package report

import (
	"net/url"
	"strings"
)

// The types of this file are the part of SARIF 2.1.0 that a result needs.

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver struct {
			Name  string      `json:"name"`
			Rules []sarifRule `json:"rules"`
		} `json:"driver"`
	} `json:"tool"`
	ColumnKind string        `json:"columnKind"`
	Results    []sarifResult `json:"results"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifRule struct {
	ID               string    `json:"id"`
	ShortDescription sarifText `json:"shortDescription"`
	Default          struct {
		Level level `json:"level"`
	} `json:"defaultConfiguration"`
}

type sarifResult struct {
	RuleID       string             `json:"ruleId"`
	Level        level              `json:"level"`
	Message      sarifText          `json:"message"`
	Locations    []sarifLocation    `json:"locations,omitempty"`
	Suppressions []sarifSuppression `json:"suppressions,omitempty"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			StartLine   int `json:"startLine"`
			StartColumn int `json:"startColumn,omitempty"`
		} `json:"region"`
	} `json:"physicalLocation"`
}

type sarifSuppression struct {
	Kind          string `json:"kind"`
	Justification string `json:"justification"`
}

func (r *Result) sarif() sarifLog {
	findings := r.ranked()
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: each(findings, Finding.sarif)}
	run.Tool.Driver.Name = "tfshift"
	run.Tool.Driver.Rules = each(groupBy(findings, func(f Finding) *Rule { return f.Rule }), func(same []Finding) sarifRule {
		rule := sarifRule{ID: same[0].Rule.Name, ShortDescription: sarifText{same[0].Rule.Summary}}
		rule.Default.Level = same[0].Rule.Severity.level()
		return rule
	})
	return sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}}
}

// In a SARIF message, [text](1) is a link.
var sarifLinks = strings.NewReplacer("](", `\](`)

func (f Finding) sarif() sarifResult {
	result := sarifResult{
		RuleID:  f.Rule.Name,
		Level:   f.level(),
		Message: sarifText{sarifLinks.Replace(description([]Finding{f}, unlimited))},
	}
	position := f.Position
	if position.File == "" {
		// Code scanning refuses a result with no location, and the old line is another one now.
		position = Position{File: f.Was.File}
	}
	if position.File != "" {
		var location sarifLocation
		location.Physical.Artifact.URI = (&url.URL{Path: position.File}).String()
		location.Physical.Region.StartLine = max(position.Line, 1)
		location.Physical.Region.StartColumn = position.Column
		result.Locations = []sarifLocation{location}
	}
	if f.Waived != "" {
		result.Suppressions = []sarifSuppression{{"external", f.Waived}}
	}
	return result
}
