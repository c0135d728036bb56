package relocate

import (
	"fmt"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/compact"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/report"
)

// refusalFindings words the moves that no block can make. Where scenarios is
// not nil, the first finding of each environment has the commands that make them.
func refusalFindings(environments []*scenario.Scenario, scenarios []compact.Scenario, refusals []compact.Refusal) []report.Finding {
	refused := make([][]compact.Pair, len(environments))
	for _, refusal := range refusals {
		refused[refusal.Scenario] = append(refused[refusal.Scenario], refusal.Pair)
	}
	var findings []report.Finding
	for _, refusal := range refusals {
		s := environments[refusal.Scenario]
		finding := report.Finding{
			Rule: report.UnwritableMove, Deployments: []string{s.Name}, Address: refusal.Pair.From.String(),
			Message:  fmt.Sprintf("has become %s, but no moved block can say so: %s", refusal.Pair.To, refusal.Reason),
			Position: declaredAt(s.After, refusal.Pair.To), Was: declaredAt(s.Before, refusal.Pair.From),
		}
		if pairs := refused[refusal.Scenario]; pairs != nil && scenarios != nil {
			var commands strings.Builder
			for _, step := range compact.Commands(pairs, scenarios[refusal.Scenario].State) {
				fmt.Fprintf(&commands, "%s state mv %s %s\n", s.After.Root.Target.Kind, quote(step.From.String()), quote(step.To.String()))
			}
			if finding.Snippet, refused[refusal.Scenario] = commands.String(), nil; finding.Snippet != "" {
				finding.Help = "Move the objects in the state instead."
			}
		}
		findings = append(findings, finding)
	}
	return findings
}

// quote makes one word of any text for a POSIX shell.
func quote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
