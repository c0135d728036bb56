package infer_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/migrate/infer"
	"github.com/tfshift/tfshift/refactor/internal/provider"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// module makes a module of one resource. Each variable is "NAME TYPE" or "NAME TYPE := DEFAULT".
func module(body string, variables ...string) string {
	var text strings.Builder
	for _, variable := range variables {
		name, rest, _ := strings.Cut(variable, " ")
		fmt.Fprintf(&text, "variable %q {\n  type = %s\n}\n", name, strings.Replace(rest, " := ", "\n  default = ", 1))
	}
	return text.String() + "resource \"terraform_data\" \"this\" {\n" + body + "\n}\n"
}

func inferred(t *testing.T, old, current string) (*infer.Migration, error) {
	t.Helper()
	env := &graph.Environment{Loader: config.NewLoader(), Providers: provider.Builtin()}
	load := func(text string) infer.Module {
		root := graph.Root{Tree: source.Memory(map[string]string{"main.tf": text}), Dir: "."}
		loaded, diags := env.Loader.Load(root.Tree, root.Dir, root.Target.Kind)
		if diags.HasErrors() {
			t.Fatal(diags)
		}
		return infer.Module{Config: loaded, Root: root}
	}
	return infer.Infer(t.Context(), env, load(old), load(current), infer.Declared{})
}

func migration(t *testing.T, old, current string) *infer.Migration {
	t.Helper()
	m, err := inferred(t, old, current)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func formulas(m *infer.Migration) map[string]string {
	texts := map[string]string{}
	for i := 0; m != nil && i < len(m.Groups); i++ {
		for _, name := range m.Groups[i].New {
			if formula := m.Formulas[name]; formula != nil {
				texts[name] = formula.Text
			}
		}
	}
	return texts
}

func TestFormulasFollowFromUse(t *testing.T) {
	type want = map[string]string
	for name, c := range map[string]struct {
		old, current string
		want         want
	}{
		"names that mislead": {
			module("input = { a = var.x_port, b = var.y_port }", "x_port number", "y_port number"),
			module("input = { a = var.y, b = var.x }", "x number", "y number"),
			want{"y": "var.x_port", "x": "var.y_port"},
		},
		"swap": {
			module("input = { a = var.x, b = var.y }", "x string", "y string"),
			module("input = { a = var.y, b = var.x }", "x string", "y string"),
			want{"x": "var.y", "y": "var.x"},
		},
		"two flags in one condition, one inverted": {
			module("count = var.create_db && !var.skip_job ? 1 : 0", "create_db bool", "skip_job bool"),
			module("count = var.db && var.job ? 1 : 0", "db bool", "job bool"),
			want{"db": "var.create_db", "job": "!var.skip_job"},
		},
		"flag to presence": {
			module("count = var.on ? 1 : 0\ninput = var.days", "on bool := false", "days number := 7"),
			module("count = var.log == null ? 0 : 1\ninput = var.log.days", "log object({ days = number }) := null"),
			want{"log": "var.on ? { days = var.days } : null"},
		},
		"unit on both sides": {
			module("input = var.days * 24 * 3600", "days number"),
			module("input = 60 * var.minutes", "minutes number"),
			want{"minutes": "var.days * 1440"},
		},
		"flag to count": {
			module("count = var.create ? 1 : 0", "create bool"), module("count = var.n", "n number"),
			want{"n": "var.create ? 1 : 0"},
		},
		"count to flag": {
			module("count = var.n", "n number"), module("count = var.create ? 1 : 0", "create bool := true"),
			want{"create": "var.n > 0"},
		},
		"three changes in one string": {
			module(`input = "${var.env}-${var.public ? "pub" : "priv"}-${var.days * 24}"`, "env string", "public bool", "days number"),
			module(`input = "${var.stage}-${var.private ? "priv" : "pub"}-${var.hours}"`, "stage string", "private bool", "hours number"),
			want{"stage": "var.env", "private": "!var.public", "hours": "var.days * 24"},
		},
		"flag to a word that the module capitalises": {
			module(`input = "pool-${var.spot ? "SPOT" : "FIXED"}"`, "spot bool"),
			module(`input = "pool-${upper(var.capacity)}"`, "capacity string"),
			want{"capacity": `var.spot ? "spot" : "fixed"`},
		},
		"prefix": {
			module(`input = "projects/${var.id}"`, "id string"),
			module("input = var.parent", "parent string"),
			want{"parent": `"projects/${var.id}"`},
		},
		"list to map": {
			module("count = length(var.users)\ninput = [var.users[count.index].name, var.users[count.index].role]", "users list(object({ name = string, role = string }))"),
			module("for_each = var.roles\ninput = [each.key, each.value]", "roles map(string)"),
			want{"roles": "{ for user in var.users : user.name => user.role }"},
		},
		"constant within a template": {
			module(`input = "db-eu.internal"`),
			module(`input = "db-${var.region}.internal"`, `region string := "us"`),
			want{"region": `"eu"`},
		},
		"constant beside a variable": {
			module(`input = "${var.name}-eu.internal"`, "name string"),
			module(`input = "${var.name}-${var.region}.internal"`, "name string", `region string := "us"`),
			want{"region": `"eu"`},
		},
		"a new feature is not pinned off": {
			module("input = { a = 1 }"),
			module("input = { a = 1, b = var.extra }", `extra string := "x"`),
			want{},
		},
		"a real change is not undone": {
			module("input = var.n", "n number"), module("input = var.n * 2", "n number"),
			want{},
		},
		"keys are not made up": {
			module("count = length(var.names)\ninput = var.names[count.index]", "names list(string)"),
			module("for_each = var.items\ninput = each.value", "items map(string)"),
			want{},
		},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(c.want, formulas(migration(t, c.old, c.current))); diff != "" {
				t.Errorf("(-want +got)\n%s", diff)
			}
		})
	}
}

func TestKeepsRefusesOtherValues(t *testing.T) {
	m := migration(t, module("input = var.days * 24", "days number"), module("input = var.hours", "hours number"))
	unknown := term.Symbol("n", term.Result{})
	for _, c := range []struct {
		days, hours *term.Term
		kept        bool
	}{{term.Int(2), term.Int(48), true}, {term.Int(2), term.Int(2), false}, {unknown, unknown, false}} {
		loss := m.Keeps(m.Groups, infer.Values{
			Old: map[string]*term.Term{"days": c.days}, New: map[string]*term.Term{"hours": c.hours},
			Others: func() map[string]*term.Term { return nil },
		})
		if (loss == nil) != c.kept {
			t.Errorf("%s days as %s hours: the loss is %v", c.days, c.hours, loss)
		}
	}
}

func TestWorkIsBounded(t *testing.T) {
	const body = "input = [var.%s, length([for i in range(400) : sum([for j in range(300) : i + j])])]"
	_, err := inferred(t, module(fmt.Sprintf(body, "a"), "a string"), module(fmt.Sprintf(body, "b"), "b string"))
	if !errors.Is(err, infer.ErrTooLarge) {
		t.Errorf("the error is %v", err)
	}
}

// wide returns two versions of a module with 300 variables in 30 resources. Every
// sixth variable changes: it is renamed, inverted, scaled or put into one object.
func wide() (old, current string, want map[string]string) {
	var before, after, attributes, fields []string
	want = map[string]string{}
	for i := range 300 {
		was, is := fmt.Sprintf("a%03d", i), fmt.Sprintf("b%03d", i)
		ty, oldUse, newUse := "string", "var."+was, "var."+is
		switch {
		case i%6 != 0:
			is, newUse = was, oldUse
		case i%24 == 0:
			want[is] = oldUse
		case i%24 == 6:
			ty, newUse, want[is] = "bool", "!"+newUse, "!"+oldUse
		case i%24 == 12:
			ty, oldUse, want[is] = "number", oldUse+" * 60", oldUse+" * 60"
		default:
			attributes, fields, newUse, is = append(attributes, is+" = string"), append(fields, is+" = "+oldUse), "var.all."+is, ""
		}
		old += fmt.Sprintf("variable %q { type = %s }\n", was, ty)
		if is != "" {
			current += fmt.Sprintf("variable %q { type = %s }\n", is, ty)
		}
		before, after = append(before, was+" = "+oldUse), append(after, was+" = "+newUse)
		if i%10 == 9 {
			const resource = "resource \"terraform_data\" \"r%d\" { input = { %s } }\n"
			old, current = old+fmt.Sprintf(resource, i, strings.Join(before, ", ")), current+fmt.Sprintf(resource, i, strings.Join(after, ", "))
			before, after = nil, nil
		}
	}
	want["all"] = "{ " + strings.Join(fields, ", ") + " }"
	return old, current + "variable \"all\" { type = object({ " + strings.Join(attributes, ", ") + " }) }\n", want
}

func TestManyChangesAtOnce(t *testing.T) {
	old, current, want := wide()
	if diff := cmp.Diff(want, formulas(migration(t, old, current))); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}
