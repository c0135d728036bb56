package migrate

import (
	"fmt"
	"strings"

	layout "github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/internal/migrate/infer"
)

// guide returns a call before and after a migration, with a variable of the caller's standing for each value.
func guide(m *infer.Migration) string {
	var before, after []string
	for _, group := range m.Groups {
		if group.Compatible {
			continue
		}
		staysAsItIs := func(name string) bool { return m.Formulas[name].Copies(name) && len(group.Old)+len(group.New) <= 2 }
		for _, name := range group.Old {
			if !staysAsItIs(name) {
				before = append(before, name+" = var."+name)
			}
		}
		for _, name := range group.New {
			switch formula := m.Formulas[name]; {
			case staysAsItIs(name):
				after = append(after, defaultKept(m, name)...)
			case formula != nil:
				after = append(after, name+" = "+formula.Text)
			}
		}
	}
	var text strings.Builder
	if len(before)+len(after) > 0 {
		text.WriteString(exampleCall("Before", before) + exampleCall("After", after))
	}
	for _, output := range m.Outputs {
		fmt.Fprintf(&text, "# module.example.%s is now module.example.%s\n", output.Old, output.New)
	}
	if text.Len() == 0 {
		return ""
	}
	return strings.TrimSpace(string(layout.Format([]byte(text.String())))) + "\n"
}

func exampleCall(heading string, arguments []string) string {
	return fmt.Sprintf("# %s\nmodule \"example\" {\n%s\n}\n\n", heading, strings.Join(append([]string{"# ..."}, arguments...), "\n"))
}

// defaultKept returns the line that keeps a default which has changed, if there is one.
func defaultKept(m *infer.Migration, name string) []string {
	old, current := m.Old.Variables[name], m.New.Variables[name]
	switch {
	case old.Required:
		return nil
	case !current.Required && infer.SameDefault(old.Default, current.Default):
		return nil
	case old.Sensitive, current.Sensitive:
		return []string{"# " + name + " has another default."}
	}
	return []string{name + " = " + hclwrite.Literal(old.Default) + " # the old default, unless you set it"}
}
