package migrate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/migrate/infer"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/report"
)

// Judge returns the values that the engine would drop without a word, and
// what has to change outside the tree.
func (u *Upgrader) Judge(ctx context.Context) (findings []report.Finding, err error) {
	defer ops.CatchLimit(func(limit *ops.LimitError) { findings, err = nil, limit })
	found, tops := newCalls(), newRoots(u)
	done := map[string]bool{}
	err = u.eachJudged(ctx, func(s *scenario.Scenario) error {
		found.add(s)
		tops.add(s)
		if done[s.New.Home] {
			return nil
		}
		done[s.New.Home] = true
		outside, err := u.outsideFindings(ctx, s)
		findings = append(findings, outside...)
		return err
	})
	for _, c := range found.all() {
		findings = append(findings, c.silentLosses()...)
	}
	for _, c := range tops.list {
		findings = append(findings, c.silentLosses()...)
	}
	return findings, err
}

// outsideFindings says what a top module's change asks of those who set its variables from outside the tree.
func (u *Upgrader) outsideFindings(ctx context.Context, s *scenario.Scenario) ([]report.Finding, error) {
	m, ok := u.tops(s)
	if !ok || s.New.UnitFiles != nil || !s.Decides() {
		return nil, nil
	}
	if concernsOthers := isReshaped(m) || s.Library && (isRedeclared(m) || outputsDiffer(m)); !concernsOthers {
		return nil, nil
	}
	migration, err := u.migration(ctx, m)
	if migration == nil {
		return nil, err
	}
	if !s.Library {
		return outsideValues(migration), nil
	}
	snippet := guide(migration)
	if snippet == "" {
		return nil, nil
	}
	return []report.Finding{{
		Rule: report.InterfaceChange, Deployments: []string{s.Name}, Snippet: snippet,
		Message:  "The module's interface has changed, and its callers are not in the tree.",
		Position: report.Position{File: migration.New.Files[0].Name, Line: 1, Column: 1},
		Help:     "They get these edits from tfshift patch when they take the new version. For an upgrade guide:",
	}}, nil
}

// outsideValues names each variable of a root whose value now belongs in another, or in another form.
func outsideValues(migration *infer.Migration) []report.Finding {
	var findings []report.Finding
	for _, group := range migration.Groups {
		for _, name := range group.Old {
			heirs := slices.DeleteFunc(slices.Clone(group.New), func(heir string) bool {
				formula := migration.Formulas[heir]
				return formula == nil || group.Compatible || !slices.Contains(formula.Reads, name) || heir == name && formula.Copies(name)
			})
			if len(heirs) > 0 {
				findings = append(findings, report.Finding{
					Rule: report.OutsideValue, Address: "var." + name, Position: report.PositionOf(migration.New.Variables[heirs[0]].Block.DefRange()),
					Message: "has given way to var." + strings.Join(heirs, " and var."),
					Help:    fmt.Sprintf("Any TF_VAR_%s outside the tree, as in CI or a workspace's settings, must follow: the engine ignores a stale one without a word.", name),
				})
			}
		}
	}
	return findings
}

// outputsDiffer reports whether an output is gone, or is written otherwise.
func outputsDiffer(m modules) bool {
	for name, old := range m.old.Config.Outputs {
		current := m.current.Config.Outputs[name]
		if current == nil || infer.Wording(m.old.Config, old.Block.Range()) != infer.Wording(m.current.Config, current.Block.Range()) {
			return true
		}
	}
	return false
}
