package restate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/migrate/infer"
	"github.com/tfshift/tfshift/refactor/internal/migrate/restate"
	"github.com/tfshift/tfshift/refactor/internal/source"
)

func load(t *testing.T, name, text string) *config.Module {
	t.Helper()
	module, diags := config.NewLoader().Load(source.Memory(map[string]string{name: text}), ".", engine.Terraform)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return module
}

// rewrite replaces the arguments a and b of the call m by n, and returns the file.
func rewrite(t *testing.T, name, text, oldType, formula string) string {
	t.Helper()
	caller := load(t, name, text)
	site := restate.InBlock(caller.Files[0], caller.Calls["m"].Block)
	result, err := site.Restate(restate.Request{
		Migration: &infer.Migration{
			Old: load(t, "main.tf", fmt.Sprintf("variable \"a\" { type = %s }\nvariable \"b\" { default = null }\n", oldType)),
			New: load(t, "main.tf", `variable "n" {}`),
		},
		Formulas: map[string]*infer.Formula{"n": infer.ParseFormula(formula)},
		Write:    []string{"n"}, Remove: []string{"a", "b"}, Pins: []string{"n"},
		Given: map[string]restate.Given{"a": {Entry: site.Entry("a")}, "b": {Entry: site.Entry("b")}},
	})
	if err != nil {
		t.Fatal(err)
	}
	if values, err := site.Reread(result.Edits); err != nil || values["n"] == nil || values["a"] != nil {
		t.Errorf("read again, the call has %v, %v", values, err)
	}
	patched, err := hclwrite.Splice([]byte(text), result.Edits)
	if err != nil {
		t.Fatal(err)
	}
	return string(patched)
}

func TestExpressionsReadAsAPersonWouldWriteThem(t *testing.T) {
	const objects, loop = "list(object({ k = string }))", "[for item in var.a : { key = item.k }]"
	for _, c := range []struct{ ty, formula, given, want string }{
		{"bool", "!var.a", "true", "false"},
		{"bool", "!var.a", `"true"`, "false"},
		{"bool", "!var.a", "var.x", "!var.x"},
		{"bool", "!var.a", "!(var.x || var.y)", "var.x || var.y"},
		{"bool", "!var.a", "var.x || var.y", "!(var.x || var.y)"},
		{"bool", "!var.a", "var.x != 1", "var.x == 1"},
		{"bool", "var.a ? {} : null", "false", "null"},
		{"bool", `var.a ? "p" : "q"`, "!var.x", `var.x ? "q" : "p"`},
		{"bool", `var.a ? "p" : "q"`, "var.x ? var.y : false", `(var.x ? var.y : false) ? "p" : "q"`},
		{"number", "var.a * 24", "2", "48"},
		{"number", "var.a * 24", "var.x - 1", "(var.x - 1) * 24"},
		{"number", "var.a / 3", "1", "1 / 3"},
		{"string", `"x/${var.a}"`, `"${var.y}-$${z}"`, `"x/${var.y}-$${z}"`},
		{"string", `"x/${var.a}"`, `"a\"b"`, `"x/a\"b"`},
		{"string", "var.a == null ? [] : [var.a]", "null", "[]"},
		{"string", "var.a == null ? [] : [var.a]", `"${var.x}!"`, `["${var.x}!"]`},
		{"string", "[var.a]", "<<EOT\nx\nEOT", "[<<EOT\nx\nEOT\n]"},
		{"list(string)", "{ for item in var.a : item => {} }", `["p", "q r", var.x]`, `{ p = {}, "q r" = {}, (var.x) = {} }`},
		{"list(string)", "var.a[0]", "local.x[*].id", "(local.x[*].id)[0]"},
		{objects, loop, `[ {k="p"} /* first */ ]`, `[ {key="p"} /* first */ ]`},
		{objects, loop, "[for x in var.y : { k = x } if x != null]", "[for x in var.y : { key = x } if x != null]"},
		{objects, loop, "var.on ? [{ k = 1 }] : []", "var.on ? [{ key = 1 }] : []"},
		{objects, loop, "local.x", "[for item in local.x : { key = item.k }]"},
	} {
		const call = "module \"m\" {\n  source = \"./m\"\n  %s = %s\n}\n"
		if got, want := rewrite(t, "main.tf", fmt.Sprintf(call, "a", c.given), c.ty, c.formula), fmt.Sprintf(call, "n", c.want); got != want {
			t.Errorf("%s with a = %s gives\n%s\nwant\n%s", c.formula, c.given, got, want)
		}
	}
}

func TestLayoutAndCommentsSurvive(t *testing.T) {
	for _, c := range []struct{ name, formula, given, want string }{
		{
			"main.tf", "{ x = var.a, y = var.b }",
			"module \"m\" {\r\n  source = \"./m\"\r\n  # Why a.\r\n  a = 1\r\n  b = 2 // why b\r\n}",
			"module \"m\" {\r\n  source = \"./m\"\r\n  n = {\r\n    # Why a.\r\n    x = 1\r\n    y = 2 // why b\r\n  }\r\n}",
		},
		{
			"main.tf", "var.a",
			"module \"m\" {\n  source = \"./m\"\n  a = 1\n  b = [\n    2, # of no use\n  ]\n}\n",
			"module \"m\" {\n  source = \"./m\"\n  n = 1\n  # of no use\n}\n",
		},
		{
			"main.tf.json", "[var.a]",
			`{"module": {"m": {"source": "./m", "a": "${var.x}<\u00e9>", "b": 2}}}`,
			`{"module": {"m": {"source": "./m", "n": ["${var.x}<é>"]}}}`,
		},
	} {
		if got := rewrite(t, c.name, c.given, "any", c.formula); got != c.want {
			t.Errorf("got\n%s\nwant\n%s", strings.ReplaceAll(got, "\r", "␍"), c.want)
		}
	}
}
