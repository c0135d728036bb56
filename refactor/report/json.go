package report

import (
	"bytes"
	"encoding/json"
	"unicode/utf8"
)

// The types of this file are the contract of docs/json.md. They stand apart
// from Result so that a change to that cannot break a consumer by accident.

const formatVersion = "1.0"

type jsonDocument struct {
	FormatVersion string           `json:"format_version"`
	Command       Command          `json:"command"`
	Verdict       Verdict          `json:"verdict"`
	ExitCode      int              `json:"exit_code"`
	Compared      string           `json:"compared,omitempty"`
	Deployments   []jsonDeployment `json:"deployments"`
	Unaffected    int              `json:"unaffected"`
	Blocks        []jsonBlock      `json:"blocks"`
	Edits         []jsonEdit       `json:"edits"`
	Findings      []jsonFinding    `json:"findings"`
	Assumptions   []string         `json:"assumptions"`
	Patch         string           `json:"patch,omitempty"`
	PatchBase64   []byte           `json:"patch_base64,omitempty"`
	Written       bool             `json:"written"`
}

type jsonDeployment struct {
	Name      string `json:"name"`
	Library   bool   `json:"library"`
	Planned   bool   `json:"planned"`
	Instances int    `json:"instances"`
	Moved     int    `json:"moved"`
}

type jsonPosition struct {
	File   string `json:"file"`
	Line   int    `json:"line,omitempty"`
	Column int    `json:"column,omitempty"`
}

type jsonBlock struct {
	Kind     BlockKind `json:"kind"`
	From     string    `json:"from,omitempty"`
	To       string    `json:"to,omitempty"`
	File     string    `json:"file,omitempty"`
	Evidence string    `json:"evidence,omitempty"`
}

type jsonEdit struct {
	Position jsonPosition `json:"position,omitzero"`
	Summary  string       `json:"summary"`
	Pin      bool         `json:"pin"`
}

type jsonFinding struct {
	Rule        string           `json:"rule"`
	Severity    Severity         `json:"severity"`
	Deployments []string         `json:"deployments,omitempty"`
	Address     string           `json:"address,omitempty"`
	Message     string           `json:"message"`
	Position    jsonPosition     `json:"position,omitzero"`
	Was         jsonPosition     `json:"was,omitzero"`
	Differences []jsonDifference `json:"differences,omitempty"`
	Help        string           `json:"help,omitempty"`
	Snippet     string           `json:"snippet,omitempty"`
	Waived      string           `json:"waived,omitempty"`
}

type jsonDifference struct {
	Argument string       `json:"argument"`
	Old      string       `json:"old,omitempty"`
	New      string       `json:"new,omitempty"`
	Position jsonPosition `json:"position,omitzero"`
}

func (r *Result) document() jsonDocument {
	document := jsonDocument{
		FormatVersion: formatVersion,
		Command:       r.Command,
		Verdict:       r.Verdict(),
		ExitCode:      r.ExitCode(),
		Compared:      r.Compared,
		Deployments:   each(r.Deployments, func(d Deployment) jsonDeployment { return jsonDeployment(d) }),
		Unaffected:    r.Unaffected,
		Blocks:        each(r.Blocks, func(b Block) jsonBlock { return jsonBlock(b) }),
		Edits:         each(r.Edits, func(e Edit) jsonEdit { return jsonEdit{jsonPosition(e.Position), e.Summary, e.Pin} }),
		Findings:      each(r.ranked(), Finding.document),
		Assumptions:   append([]string{}, r.Assumptions...),
		Written:       r.Written,
	}
	// A JSON string cannot carry the bytes of a comment in a legacy encoding.
	if utf8.ValidString(r.Diff) {
		document.Patch = r.Diff
	} else {
		document.PatchBase64 = []byte(r.Diff)
	}
	return document
}

func (f Finding) document() jsonFinding {
	return jsonFinding{
		Rule:        f.Rule.Name,
		Severity:    f.Rule.Severity,
		Deployments: f.Deployments,
		Address:     f.Address,
		Message:     f.Message,
		Position:    jsonPosition(f.Position),
		Was:         jsonPosition(f.Was),
		Differences: each(f.Differences, func(d Difference) jsonDifference {
			return jsonDifference{d.Argument, d.Old, d.New, jsonPosition(d.Position)}
		}),
		Help:    f.Help,
		Snippet: f.Snippet,
		Waived:  f.Waived,
	}
}

// encode prints JSON that is safe to show, and that decodes to the exact text.
func encode(out *bytes.Buffer, value any) error {
	var raw bytes.Buffer
	encoder := json.NewEncoder(&raw)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	page{out: out}.verbatim(0, harmlessLines(raw.String()))
	return nil
}
