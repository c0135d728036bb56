package remote

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/report"
)

// Account says what the verdicts rest on, and which modules were needed and not opened.
func (o *Opener) Account(set *scenario.Set) (findings []report.Finding, assumptions []string) {
	for _, s := range set.Scenarios {
		if !s.Decides() {
			continue
		}
		for _, isNew := range []bool{true, false} {
			at, others := sideOf(s, isNew), o.byPath(sideOf(s, !isNew))
			calls := slices.SortedFunc(maps.Keys(o.calls[at]), func(a, b call) int { return cmp.Or(a.path.Compare(b.path), a.Compare(b.Release)) })
			for _, c := range calls {
				why := o.closed(at, c.target)
				// Of a call that both sides have, the prover gives the reason.
				if why != nil && !errors.Is(why, errUntouched) && (others[c.path] == nil || c.standIn != nil) {
					findings = append(findings, notOpened(s, isNew, c, why))
				}
				if isNew {
					assumptions = append(assumptions, o.assumptions(at, c, why)...)
				}
				if why == nil && c.standIn == nil {
					assumptions = append(assumptions, o.doubts(at, c)...)
				}
			}
		}
	}
	slices.Sort(assumptions)
	return findings, slices.Compact(assumptions)
}

func (o *Opener) assumptions(at side, c call, closed error) []string {
	r, found := o.calls[at][c], o.fetched[c.target]
	switch {
	case closed == nil && c.standIn != nil:
		assumptions := []string{fmt.Sprintf("%s is read from %s on the new side", r, c.standIn.Dir)}
		if old := o.fetched[target{Release: c.Release}]; old.Floating {
			assumptions = append(assumptions, fmt.Sprintf("%s is deployed as it is today (%s)", r, old.Version))
		}
		return assumptions
	case closed == nil && found.Floating:
		return []string{fmt.Sprintf("%s is not pinned, and is taken as it is today (%s) wherever it is called", r, cmp.Or(found.Version, "as downloaded"))}
	case closed != nil && c.IsKnown() && !c.LooksPinned():
		return []string{fmt.Sprintf("%s is not pinned, and is taken to be one release wherever it is called", r)}
	}
	return nil
}

// doubts says why an open module may not be the release that is, or will be, deployed.
func (o *Opener) doubts(at side, c call) []string {
	switch r, found := o.calls[at][c], o.fetched[c.target]; {
	case found.Unconfirmed:
		return []string{fmt.Sprintf("%s could not be asked, and is taken to be as it was when last fetched", r)}
	case !at.isNew && c.MayBeReplaced() && !found.Floating:
		return []string{fmt.Sprintf("%s still gives the files that were deployed from it", r)}
	}
	return nil
}

func notOpened(s *scenario.Scenario, isNew bool, c call, why error) report.Finding {
	finding := report.Finding{Rule: report.ModuleNotOpened, Deployments: []string{s.Name}, Address: cmp.Or(c.path.String(), s.Name)}
	finding.Message = "is judged by its call alone, because " + why.Error()
	if isNew {
		finding.Position = positionOf(s.After, c.path)
	} else {
		finding.Was = positionOf(s.Before, c.path)
	}
	// The two calls are the same, and would pass without the folder having been read.
	if c.standIn != nil {
		finding.Rule, finding.Message = report.NotCovered, fmt.Sprintf("cannot be compared with %s, because %s", c.standIn.Dir, why)
	}
	return finding
}

func positionOf(g *graph.Graph, path addr.Module) report.Position {
	if path.IsRoot() {
		return report.Position{}
	}
	if caller := g.Source(path.Parent()); caller != nil && caller.Config.Calls[path.Last().Name] != nil {
		return report.PositionOf(caller.Config.Calls[path.Last().Name].Block.DefRange())
	}
	return report.Position{}
}
