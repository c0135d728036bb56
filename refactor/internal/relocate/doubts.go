package relocate

import (
	"strings"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/draft"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/match"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/report"
)

// doubtFindings words the choices that are left to a person, each with the block to paste.
func doubtFindings(s *scenario.Scenario, pairing *Pairing) []report.Finding {
	if !s.Judged {
		return nil
	}
	findings := make([]report.Finding, len(pairing.Doubts))
	for i, doubt := range pairing.Doubts {
		names := make([]string, len(doubt.Candidates))
		for i, candidate := range doubt.Candidates {
			names[i] = candidate.String()
		}
		finding := report.Finding{
			Rule: report.PossibleMove, Deployments: []string{s.Name}, Address: doubt.Old.String(),
			Position: declaredAt(s.After, doubt.Candidates[0]), Was: declaredAt(s.Before, doubt.Old),
			Help: "If they are one object, add this block and run patch again.", Snippet: Suggestion(doubt.Old, doubt.Candidates[0]),
		}
		switch doubt.Reason {
		case match.Twins:
			finding.Rule, finding.Message = report.AmbiguousMove, "has twins, and nothing says which of them became "+strings.Join(names, " or ")
			finding.Help = "Write the block for the right one, and run patch again to settle the rest."
		case match.Vetoed:
			finding.Message = "is like " + names[0] + ", but their names, or what uses them, point to different owners"
		case match.Resembles:
			finding.Message = "resembles " + strings.Join(names, " and ") + ", but nothing shows that it is the same object"
		}
		findings[i] = finding
	}
	return findings
}

// Suggestion returns the block that would make a move, or "" if it has keys that no block can spell.
func Suggestion(from, to addr.Instance) string {
	if from.LastKey() == addr.AnyKey && to.LastKey() == addr.AnyKey {
		from, to = from.Block(), to.Block()
	}
	if !from.Known() || !to.Known() {
		return ""
	}
	return draft.MovedBlock(from, to)
}

func declaredAt(g *graph.Graph, address addr.Instance) report.Position {
	if g == nil || g.Instance(address) == nil {
		return report.Position{}
	}
	return report.PositionOf(g.Instance(address).Block().DefRange())
}
