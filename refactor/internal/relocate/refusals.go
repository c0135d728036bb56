package relocate

import (
	"fmt"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/compact"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/report"
)

// refusedWithoutCommands words the refusals of a module, which has no state, or of a plan that stands alone.
func refusedWithoutCommands(module *scenario.Scenario, refusals []compact.Refusal) []report.Finding {
	findings := make([]report.Finding, len(refusals))
	for i, refusal := range refusals {
		findings[i] = refusalFinding(module, refusal, reasonFor(refusal))
	}
	return findings
}

// refusalFindings words the moves that no block can make in the environments of
// one folder. The first finding of each has the commands for all of its moves.
func (p *planner) refusalFindings(environments []*scenario.Scenario, scenarios []compact.Scenario, blocks []compact.Block, refusals []compact.Refusal) []report.Finding {
	if len(refusals) == 0 {
		return nil
	}
	refused := make([][]compact.Refusal, len(environments))
	for _, refusal := range refusals {
		refused[refusal.Scenario] = append(refused[refusal.Scenario], refusal)
	}
	others := newRivals(environments, scenarios)
	var findings []report.Finding
	for i, s := range environments {
		if len(refused[i]) == 0 || !s.Judged {
			continue
		}
		first, pairs := len(findings), make([]compact.Pair, len(refused[i]))
		for j, refusal := range refused[i] {
			reason := reasonFor(refusal)
			if refusal.Reason == compact.Conflict {
				reason = others.conflict(i, refusal.Pair)
			}
			findings, pairs[j] = append(findings, refusalFinding(s, refusal, reason)), refusal.Pair
		}
		if steps := compact.Script(scenarios[i], blocks, pairs); len(steps) > 0 {
			findings[first].Snippet, findings[first].Help = p.commands(s, environments, steps)
		}
	}
	return findings
}

func refusalFinding(s *scenario.Scenario, refusal compact.Refusal, reason string) report.Finding {
	return report.Finding{
		Rule: report.UnwritableMove, Deployments: []string{s.Name}, Address: refusal.Pair.From.String(),
		Message:  fmt.Sprintf("has become %s, but no moved block can say so: %s", refusal.Pair.To, reason),
		Position: declaredAt(s.After, refusal.Pair.To), Was: declaredAt(s.Before, refusal.Pair.From),
	}
}

func reasonFor(refusal compact.Refusal) string {
	switch {
	case refusal.Reason == compact.SourceDeclared:
		return "its old address is still declared"
	case refusal.Reason == compact.DestinationOccupied:
		return "another object holds the new address"
	case refusal.Reason == compact.KeyUnknown:
		return "its keys are not known"
	case refusal.Reason == compact.EngineTooOld:
		return "the engine version that is required is too old for such a block"
	case refusal.Reason == compact.FolderShared:
		return "another deployment uses this folder as a module, and the block would be wrong there"
	case len(refusal.With) > 0:
		return fmt.Sprintf("it would clash with the block from %s to %s", refusal.With[0].From, refusal.With[0].To)
	}
	return "it would clash with the other moves"
}

// rivals tells what the environments of one folder do with an address.
type rivals struct {
	environments []*scenario.Scenario
	// becomes and was hold each environment's pairs by their old and by their new address.
	becomes, was []map[addr.Instance]addr.Instance
}

func newRivals(environments []*scenario.Scenario, scenarios []compact.Scenario) rivals {
	r := rivals{environments: environments}
	for _, s := range scenarios {
		becomes, was := map[addr.Instance]addr.Instance{}, map[addr.Instance]addr.Instance{}
		for _, pair := range s.Pairs {
			becomes[pair.From], was[pair.To] = pair.To, pair.From
		}
		r.becomes, r.was = append(r.becomes, becomes), append(r.was, was)
	}
	return r
}

// conflict says how another environment contradicts a pair.
func (r rivals) conflict(own int, pair compact.Pair) string {
	const shared = "environments share their blocks, and "
	for i, other := range r.environments {
		to, isPaired := r.becomes[i][pair.From]
		from, isTaken := r.was[i][pair.To]
		switch {
		case i == own:
		case isPaired && to != pair.To && to != pair.From:
			return fmt.Sprintf("%sin %s it becomes %s", shared, other.Name, to)
		case other.After.Instance(pair.From) != nil:
			return fmt.Sprintf("%s%s still declares it", shared, other.Name)
		case isTaken && from != pair.From:
			return fmt.Sprintf("%sin %s that address is for what was %s", shared, other.Name, from)
		case !isPaired && other.Before != nil && other.Before.Instance(pair.From) != nil:
			return fmt.Sprintf("%sin %s the object at this address is another one", shared, other.Name)
		}
	}
	if len(r.environments) == 1 {
		return "it would take other objects with it"
	}
	return shared + "it would be wrong in another"
}
