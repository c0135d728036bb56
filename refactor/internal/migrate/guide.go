package migrate

import (
	"fmt"
	"strings"

	layout "github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/internal/migrate/infer"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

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
