package prove

import (
	"fmt"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/lint"
	"github.com/tfshift/tfshift/refactor/report"
)

// lint reports the errors that the change brings. One that the old tree has
// too, in the same words, is the repository's and not the change's.
func (o *Outcome) lint() {
	problems := lint.Problems(o.New)
	if len(problems) == 0 {
		return
	}
	// surplus counts the certain errors of each wording that the change adds, since
	// a rename respells an expression that failed before and fails still.
	before, surplus := map[string]bool{}, map[string]int{}
	for _, problem := range lint.Problems(o.Old) {
		before[identity(o.Old, problem)] = true
		if problem.Certain {
			surplus[problem.Message]--
		}
	}
	for _, problem := range problems {
		if problem.Certain {
			surplus[problem.Message]++
		}
	}
	for _, problem := range problems {
		finding := report.Finding{Rule: report.InvalidConfiguration, Message: problem.Message + ".", Position: report.PositionOf(problem.Range)}
		switch {
		case problem.Certain && (before[identity(o.New, problem)] || surplus[problem.Message] <= 0):
			o.assume(fmt.Sprintf("%s:%d was in error before the change too: %s", problem.Range.Filename, problem.Range.Start.Line, problem.Message))
			continue
		case before[identity(o.New, problem)]:
			continue
		case !problem.Certain:
			finding.Rule = report.MayBeInvalid
		}
		o.add(finding)
	}
}

// addUnlessOld reports the errors that the change brings. Each takes the place
// of what package lint has found on the same line, which says less.
func (o *Outcome) addUnlessOld(findings, before []report.Finding) {
	known := map[string]bool{}
	for _, finding := range before {
		known[finding.Address+finding.Message] = true
	}
	findings = slices.DeleteFunc(findings, func(finding report.Finding) bool { return known[finding.Address+finding.Message] })
	lineOf := func(finding report.Finding) report.Position {
		return report.Position{File: finding.Position.File, Line: finding.Position.Line}
	}
	lines := map[report.Position]bool{}
	for _, finding := range findings {
		lines[lineOf(finding)] = true
	}
	o.Problems = slices.DeleteFunc(o.Problems, func(problem report.Finding) bool {
		return problem.Rule == report.InvalidConfiguration && lines[lineOf(problem)]
	})
	o.Problems = append(o.Problems, findings...)
}

// comparePartial doubts the locals and outputs that come to fail for some inputs, as
// one does that keeps an index after its resource has lost count. Many modules have
// such values on purpose, and a rename respells them, so only a greater number counts.
func (o *Outcome) comparePartial() {
	if len(o.Old.Sources) == 0 || len(o.New.Partial) <= len(o.Old.Partial) {
		return
	}
	before := map[string]bool{}
	for _, problem := range o.Old.Partial {
		before[identity(o.Old, problem)] = true
	}
	for _, problem := range o.New.Partial {
		if !before[identity(o.New, problem)] {
			o.add(report.Finding{Rule: report.MayBeInvalid, Message: "For some inputs, " + problem.Message + ".", Position: report.PositionOf(problem.Range)})
		}
	}
}

// identity is the same for a problem that both sides have in the same words.
func identity(g *graph.Graph, problem graph.Problem) string {
	return fmt.Sprint(problem.Message, problem.Certain, spelling(g.File(problem.Range.Filename), problem.Range))
}
