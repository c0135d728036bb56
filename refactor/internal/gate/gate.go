// Package gate applies a team's policy to findings: the kinds of change that it
// allows, and its waivers.
//
// It marks findings and never drops them. A tree that the engine would reject
// can be neither allowed nor waived, and an allowed update does not cover a
// change that may turn out to be a replacement.
package gate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/settings"
	"github.com/tfshift/tfshift/refactor/report"
)

// Policy is what does not fail a check.
type Policy struct {
	allowed map[string]bool
	waivers []settings.Waiver
	used    []bool
}

// permissions holds what must be allowed for each kind of finding to pass.
var permissions = map[*report.Rule][]string{
	report.Create: {"create"}, report.MayCreate: {"create"},
	report.Update: {"update"}, report.Replace: {"replace"},
	report.Change: {"update", "replace"}, report.MayChange: {"create", "update", "replace", "destroy"},
	report.Destroy: {"destroy"}, report.MayDestroy: {"destroy"},
}

// New returns the policy that allows the named kinds of change.
func New(allow []string, waivers []settings.Waiver) (*Policy, error) {
	p := &Policy{allowed: map[string]bool{}, waivers: waivers, used: make([]bool, len(waivers))}
	for _, name := range allow {
		if name == "delete" {
			name = "destroy"
		}
		if !slices.Contains(permissions[report.MayChange], name) {
			return nil, fmt.Errorf("what can be allowed is create, update, replace and destroy, not %q", name)
		}
		p.allowed[name] = true
	}
	return p, nil
}

// Apply marks the findings that do not count. It changes the slice, and returns it.
func (p *Policy) Apply(findings []report.Finding) []report.Finding {
	for i := range findings {
		finding := &findings[i]
		if severity := finding.Rule.Severity; finding.Waived != "" || severity == report.Invalid || severity == report.Note {
			continue
		}
		needed := permissions[finding.Rule]
		switch waiver := p.waiverFor(finding); {
		case waiver != nil:
			finding.Waived = waiver.Reason
		case needed != nil && !slices.ContainsFunc(needed, func(name string) bool { return !p.allowed[name] }):
			finding.Waived = "allowed by --allow " + strings.Join(needed, ",")
		case finding.Rule == report.Change && p.allowed["update"]:
			finding.Rule, finding.Help = report.MayChange, "Updates are allowed, but only a plan can tell whether this one is a replacement: give one with --plan."
		}
	}
	return findings
}

func (p *Policy) waiverFor(finding *report.Finding) *settings.Waiver {
	for i, waiver := range p.waivers {
		if covers(waiver.Subject, finding.Address) && (waiver.Rule == "" || waiver.Rule == finding.Rule.Name) {
			p.used[i] = true
			return &p.waivers[i]
		}
	}
	return nil
}

// covers reports whether an address is the subject of a waiver, an instance of it, or within it.
func covers(subject, address string) bool {
	rest, found := strings.CutPrefix(address, subject)
	return found && (rest == "" || rest[0] == '[' || rest[0] == '.' && strings.HasPrefix(subject, "module."))
}

// Stale reports the waivers that no finding has needed.
func (p *Policy) Stale() []report.Finding {
	var findings []report.Finding
	for i, waiver := range p.waivers {
		if !p.used[i] {
			findings = append(findings, report.Finding{
				Rule: report.StaleWaiver, Address: waiver.Subject, Position: report.PositionOf(waiver.Range),
				Message: "has a waiver that this change does not need", Help: "Delete the waiver, or it will hide the next change to that address.",
			})
		}
	}
	return findings
}
