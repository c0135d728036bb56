package explain

import (
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/prove"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/report"
)

// candidate contrasts an object with one of the other side.
func (d Deployment) candidate(own, other *graph.Instance, isNew bool, objection string) report.Candidate {
	candidate := report.Candidate{Address: other.Addr.String(), Objection: objection, Position: d.Position(other.Block().DefRange())}
	before, after := inOrder(own, other, isNew)
	for _, part := range d.Outcome.Differences(before, after) {
		candidate.Contrasts = append(candidate.Contrasts, d.contrast(before, after, part.Part))
	}
	slices.SortStableFunc(candidate.Contrasts, func(a, b report.Contrast) int { return rank(a, objection) - rank(b, objection) })
	return candidate
}

// rank puts first the argument that rules a pair out, and last those that one side lacks.
func rank(contrast report.Contrast, objection string) int {
	switch {
	case strings.HasPrefix(objection, contrast.Argument+" "):
		return 0
	case contrast.Old.Value != prove.NotSet && contrast.New.Value != prove.NotSet:
		return 1
	}
	return 2
}

func (d Deployment) contrast(before, after *graph.Instance, part differ.Part) report.Contrast {
	described := d.Outcome.Describe(after, part)
	return report.Contrast{
		Argument: described.Argument,
		Old:      d.origin(before, part.Path, described.Old), New: d.origin(after, part.Path, described.New),
	}
}

func (d Deployment) origin(instance *graph.Instance, path differ.Path, value string) report.Origin {
	site := instance.Locate(path)
	origin := report.Origin{Value: value, Position: d.Position(site.Range)}
	for _, link := range instance.Trace(site.Exprs) {
		name := link.Name.String()
		if link.Default {
			name = "the default of " + name
		}
		origin.Chain = append(origin.Chain, report.Link{Name: name, Position: d.Position(link.Range)})
	}
	return origin
}

// unknown names the symbols that values wait for.
func unknown(values []*term.Term) string {
	var names []string
	for _, value := range values {
		if value == nil {
			continue
		}
		term.Walk(value, term.Symbolic, func(t *term.Term) bool {
			switch op := t.Op(); {
			case op == term.OpInput, op == term.OpSymbol && t.Text() == "terraform.workspace":
				names = append(names, t.Text())
			case op == term.OpData, op == term.OpRef:
				names = append(names, t.Target().Addr.String())
			default:
				return true
			}
			return false
		})
	}
	slices.Sort(names)
	names = slices.Compact(names)
	const shown = 4
	if len(names) > shown {
		names = append(names[:shown], "...")
	}
	return strings.Join(names, ", ")
}
