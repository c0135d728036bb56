package migrate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	layout "github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/migrate/infer"
	"github.com/tfshift/tfshift/refactor/internal/migrate/restate"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/report"
)

// Judge returns the values that the engine would drop without a word, and
// what has to change outside the tree.
func (u *Upgrader) Judge(ctx context.Context) (findings []report.Finding, err error) {
	defer ops.CatchLimit(func(limit *ops.LimitError) { findings, err = nil, limit })
	found, tops := &calls{known: map[[2]string]*call{}}, newRoots(u)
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
	for _, c := range found.list {
		findings = append(findings, c.silentLosses()...)
	}
	for _, c := range tops.list {
		findings = append(findings, c.silentLosses()...)
	}
	return findings, err
}

// silentLosses reports what a caller sets, the old module took, and the new one does not.
func (c *caller) silentLosses() []report.Finding {
	var findings []report.Finding
	add := func(rule *report.Rule, entry *restate.Entry, address, message, help string) {
		at := entry.Key
		at.Filename = entry.Site.File.Name
		findings = append(findings, report.Finding{Rule: rule, Address: address, Position: report.PositionOf(at), Message: message, Help: help})
	}
	for _, l := range c.layers {
		for _, entry := range l.now.Entries() {
			old, current := c.old.Config.Variables[entry.Name], c.current.Config.Variables[entry.Name]
			if current == nil && old != nil && c.kind == varFiles && !l.shared {
				add(report.StaleValue, entry, "var."+entry.Name, "is no longer declared, so the engine ignores this value with no more than a warning",
					"Give the value to the variable that has taken its place, or delete it.")
			}
			if current == nil || current.Type.IsPrimitiveType() || old != nil && old.Type.Equals(current.Type) {
				continue
			}
			lost := newlyDropped(old, current, values(c.scopes, entry.Expr))
			if lost != nil && (current.Sensitive || c.private) {
				lost = []string{"an attribute of " + entry.Name}
			}
			if lost != nil {
				add(report.DroppedAttribute, entry, cmp.Or(c.address, "var."+entry.Name),
					"is given "+strings.Join(lost, " and ")+", which the variable's type lacks and the engine drops without a word",
					"Move each value to the attribute that has taken its place, as tfshift patch does where it can.")
			}
		}
	}
	return findings
}

// newlyDropped returns the attributes of some values that a variable drops and its old version, which may be nil, did not.
func newlyDropped(old, current *config.Variable, given []*term.Term) []string {
	var lost []string
	for _, value := range given {
		for _, name := range dropped(value, current.Type, current.Name) {
			if !slices.Contains(lost, name) && (old == nil || !slices.Contains(dropped(value, old.Type, current.Name), name)) {
				lost = append(lost, name)
			}
		}
	}
	return lost
}

// dropped returns the paths of the attributes that converting a value to a type would drop.
func dropped(value *term.Term, to cty.Type, path string) []string {
	value = value.Bare()
	var paths []string
	switch ty := value.Type(); {
	case !to.IsObjectType() && !to.IsCollectionType(), value.Op() == term.OpNull:
	case value.Op() == term.OpIf:
		return slices.Concat(dropped(value.Args()[1], to, path), dropped(value.Args()[2], to, path))
	case to.IsCollectionType() && value.Members() != nil:
		for _, member := range value.Args() {
			paths = append(paths, dropped(member, to.ElementType(), path+"[*]")...)
		}
	case to.IsCollectionType() && ty.IsCollectionType():
		return dropped(term.Symbol("", term.Result{Type: ty.ElementType()}), to.ElementType(), path+"[*]")
	case to.IsObjectType():
		members := map[string]*term.Term{}
		if value.IsMapping() {
			members = value.Fields()
		} else if ty.IsObjectType() {
			for name, attribute := range ty.AttributeTypes() {
				members[name] = term.Symbol("", term.Result{Type: attribute})
			}
		}
		for _, name := range slices.Sorted(maps.Keys(members)) {
			if to.HasAttribute(name) {
				paths = append(paths, dropped(members[name], to.AttributeType(name), path+"."+name)...)
			} else {
				paths = append(paths, path+"."+name)
			}
		}
	}
	return paths
}

// outsideFindings says what a top module's change asks of those who set its variables from outside the tree.
func (u *Upgrader) outsideFindings(ctx context.Context, s *scenario.Scenario) ([]report.Finding, error) {
	m, ok := u.tops(s)
	if !ok || s.New.UnitFiles != nil || !s.Decides() || !isReshaped(m) && (!s.Library || !isRedeclared(m) && !outputsDiffer(m)) {
		return nil, nil
	}
	migration, err := u.migration(ctx, m)
	if migration == nil {
		return nil, err
	}
	if s.Library {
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
	var findings []report.Finding
	for _, group := range migration.Groups {
		for _, name := range group.Old {
			heirs := slices.DeleteFunc(slices.Clone(group.New), func(heir string) bool {
				formula := migration.Formulas[heir]
				return formula == nil || group.Compatible || !slices.Contains(formula.Reads, name) || heir == name && formula.Text == "var."+name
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
	return findings, nil
}

func outputsDiffer(m modules) bool {
	for name := range m.old.Config.Outputs {
		if m.current.Config.Outputs[name] == nil {
			return true
		}
	}
	return false
}

// guide returns a call before and after a migration, with a variable of the caller's standing for each value.
func guide(m *infer.Migration) string {
	var before, after []string
	for _, group := range m.Groups {
		if group.Compatible {
			continue
		}
		for _, name := range group.Old {
			if formula := m.Formulas[name]; formula == nil || formula.Text != "var."+name || len(group.Old)+len(group.New) > 2 {
				before = append(before, name+" = var."+name)
			}
		}
		for _, name := range group.New {
			switch formula := m.Formulas[name]; {
			case formula == nil:
			case formula.Text != "var."+name || len(group.Old)+len(group.New) > 2:
				after = append(after, name+" = "+formula.Text)
			default:
				after = append(after, defaultKept(m, name)...)
			}
		}
	}
	var text strings.Builder
	for i, lines := range [][]string{before, after} {
		if len(before)+len(after) > 0 {
			fmt.Fprintf(&text, "# %s\nmodule \"example\" {\n%s\n}\n\n", []string{"Before", "After"}[i], strings.Join(append([]string{"# ..."}, lines...), "\n"))
		}
	}
	for _, output := range m.Outputs {
		fmt.Fprintf(&text, "# module.example.%s is now module.example.%s\n", output.Old, output.New)
	}
	if text.Len() == 0 {
		return ""
	}
	return strings.TrimSpace(string(layout.Format([]byte(text.String())))) + "\n"
}

// defaultKept returns the line that keeps a default which has changed, if there is one.
func defaultKept(m *infer.Migration, name string) []string {
	old, current := m.Old.Variables[name], m.New.Variables[name]
	switch {
	case old.Required:
		return nil
	case !current.Required && term.Same(ops.AsArgument(term.FromValue(old.Default)), ops.AsArgument(term.FromValue(current.Default))):
		return nil
	case old.Sensitive:
		return []string{"# " + name + " has another default."}
	}
	return []string{name + " = " + hclwrite.Literal(old.Default) + " # the old default, unless you set it"}
}
