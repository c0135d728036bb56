package report

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/samber/lo"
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
			Rules []sarifRule `json:"rules,omitempty"`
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
	FullDescription  sarifText `json:"fullDescription"`
	Help             sarifText `json:"help"`
	Default          struct {
		Level level `json:"level"`
	} `json:"defaultConfiguration"`
}

type sarifResult struct {
	RuleID       string             `json:"ruleId"`
	Level        level              `json:"level"`
	Message      sarifText          `json:"message"`
	Locations    []sarifLocation    `json:"locations"`
	Suppressions []sarifSuppression `json:"suppressions"` // on every result or on none (3.27.23)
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
	for _, same := range lo.PartitionBy(findings, func(f Finding) *Rule { return f.Rule }) {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, same[0].Rule.sarif())
	}
	return sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}}
}

// sarif fills all three texts, since GitHub's code scanning requires them.
func (r *Rule) sarif() sarifRule {
	summary := sarifText{r.Summary + "."}
	help := sarifText{"See " + r.Name + " in docs/findings.md of tfshift for what to do."}
	rule := sarifRule{ID: r.Name, ShortDescription: summary, FullDescription: summary, Help: help}
	rule.Default.Level = r.Severity.level()
	return rule
}

// In a SARIF message, {0} is a placeholder (3.11.5) and [text](1) is a link (3.11.6).
var sarifMessage = strings.NewReplacer("{", "{{", "}", "}}", "](", `\](`)

func (f Finding) sarif() sarifResult {
	result := sarifResult{
		RuleID:       f.Rule.Name,
		Level:        f.level(),
		Message:      sarifText{sarifMessage.Replace(description([]Finding{f}, unlimited))},
		Locations:    []sarifLocation{f.sarifLocation()},
		Suppressions: []sarifSuppression{},
	}
	if f.Waived != "" {
		result.Suppressions = append(result.Suppressions, sarifSuppression{"external", f.Waived})
	}
	return result
}

// sarifLocation always names a place: code scanning refuses a whole log in which
// one result has none. What is gone is put at the top of its old file, since its
// old line is another one now.
func (f Finding) sarifLocation() sarifLocation {
	var location sarifLocation
	location.Physical.Artifact.URI = (&url.URL{Path: cmp.Or(f.Position.File, f.Was.File, ".")}).String()
	location.Physical.Region.StartLine = max(f.Position.Line, 1)
	location.Physical.Region.StartColumn = f.Position.Column
	return location
}
