package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/source"
)

var xa = addr.Resource{Type: "x_y", Name: "a"}

// outline spells a body with the source text of its values.
func (m *Module) outline(body *hclsyntax.Body) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(body.Attributes)) {
		parts = append(parts, name+"="+m.text(body.Attributes[name].Expr.Range()))
	}
	for _, block := range body.Blocks {
		parts = append(parts, fmt.Sprintf("%s%s{%s}", block.Type, strings.Join(block.Labels, ""), m.outline(block.Body)))
	}
	return strings.Join(parts, " ")
}

// lines lets a test write a newline as a semicolon.
func lines(text string) string { return strings.ReplaceAll(text, ";", "\n") }

func TestOverrides(t *testing.T) {
	m := load(t, engine.Terraform, files{
		"main.tf": lines(`resource x_y a {; count = 1; p = 1; q = 1; r { a = 1 }; s {}; j {}; _ { count = 5 }; provisioner p {}
				lifecycle {; prevent_destroy = true; ignore_changes = [p]; }; }
			variable v { default = 1 }; locals {; a = 1; b = 1; }; output o { value = 1 }
			module m {; source = "./a"; i = 1; }; terraform {; required_version = "1"; backend s3 {}; }`),
		"a_override.tf": lines(`resource x_y a {; for_each = {}; q = 2; dynamic r {}; lifecycle { ignore_changes = [q, r] }; }
			variable v { type = string }; locals { b = 2 }; output o { sensitive = true }; provider x { z = 1 }
			module m {; source = "./b"; _ { source = 2 }; }; terraform {; required_version = "2"; cloud {}; }
			removed { from = x_y.gone }`),
		"override.tf.json": `{"resource": {"x_y": {"a": {"q": 3, "j": {}}}}}`,
	})
	r := m.Resources[xa]
	equal(t, m.outline(r.Body), "count=5 j={} p=1 q=3 s{} dynamicr{}")
	equal(t, m.outline(r.Block.Body), "count=1 p=1 q=1 r{a=1} s{} j{} _{count=5} provisionerp{} lifecycle{ignore_changes=[p] prevent_destroy=true}")
	equal(t, []any{r.Count != nil, r.ForEach, r.PreventDestroy, len(r.IgnoreChanges), len(r.Overrides)}, []any{true, nil, true, 2, 2})
	equal(t, m.Variables["v"].Default, cty.StringVal("1"))
	equal(t, m.outline(&hclsyntax.Body{Attributes: m.Locals}), "a=1 b=2")
	equal(t, []any{m.text(m.Outputs["o"].Value.Range()), m.Outputs["o"].Sensitive}, []any{"1", true})
	equal(t, m.outline(m.Providers[ProviderRef{Name: "x"}].Body), "z=1")
	equal(t, m.outline(&hclsyntax.Body{Attributes: m.Calls["m"].Arguments}), "i=1 source=2")
	from, _ := m.Calls["m"].LiteralSource()
	equal(t, []any{from, IsLocalSource(from), m.RequiredVersions, m.Backend.Type, len(m.Removed)}, []any{"./b", true, []string{"2"}, "cloud", 0})
}

func TestLegacyQuotedForms(t *testing.T) {
	m := load(t, engine.Either, files{"a.tf": lines(`variable v {; type = "list"; default = ["a"]; }
		resource x_y a {; provider = "p.west"; depends_on = ["x_y.b"]; lifecycle { ignore_changes = ["tags.Name", "*"] }; }
		module m {; source = "a/b/c"; providers = { "p" = "p.west" }; }`)})
	r, west := m.Resources[xa], ProviderUse{ProviderRef: ProviderRef{"p", "west"}}
	equal(t, m.Variables["v"].Default, cty.ListVal([]cty.Value{cty.StringVal("a")}))
	equal(t, []any{r.Provider, r.DependsOn[0].Variables()[0].RootName(), len(r.IgnoreChanges[0]), r.IgnoreAll}, []any{west, "x_y", 2, true})
	equal(t, m.Calls["m"].Providers, map[ProviderRef]ProviderUse{{Name: "p"}: west})
}

func TestNewerForms(t *testing.T) {
	m := load(t, engine.OpenTofu, files{"a.tf": lines(`action a b {}
		terraform {; experiments = []; required_providers {; old = "1.0"
			p = { source = "Registry.Terraform.io/Acme/P", configuration_aliases = [p.a] }; }; }
		variable v {; type = object({ a = optional(number, 1) }); default = {}; const = true; }
		resource x_y a {; provider = p.a[var.k]; lifecycle {; enabled = true; destroy = false; }; }
		import {; for_each = []; to = module.m[each.key].x_y.a[each.value]; identity = {}; }
		moved {; from = x_y.b.0; to = module.m["k"].x_y.a; }
		removed { from = x_y.c }; removed {; from = module.n; lifecycle { destroy = false }; }`)})
	r := m.Resources[xa]
	equal(t, []string{m.text(r.Provider.Key.Range()), m.text(r.Enabled.Range()), m.outline(r.Unmodelled)}, []string{"var.k", "true", "destroy=false"})
	equal(t, m.Variables["v"].Default, cty.ObjectVal(map[string]cty.Value{"a": cty.NumberIntVal(1)}))
	equal(t, []string{m.ProviderSource("p"), m.ProviderSource("old"), m.ProviderSource("terraform"), m.Requirements["p"].Aliases[0]},
		[]string{"acme/p", "hashicorp/old", "terraform.io/builtin/terraform", "a"})
	equal(t, []string{m.Unmodelled[0].Type, m.Unmodelled[1].Type}, []string{"action", "experiments"})
	equal(t, fmt.Sprint(m.Moved[0].From, m.Moved[0].To), `x_y.b[0] module.m["k"].x_y.a`)
	equal(t, []Disposal{m.Removed[0].Disposal, m.Removed[1].Disposal}, []Disposal{Unstated, Forget})
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a.tf", `resource x a {}; resource x a {}`, "Duplicate declaration"},
		{"a.tf", `locals { a = 1 }; locals { a = 1 }`, "Duplicate declaration"},
		{"a.tf", `provider p {}; provider p {}`, "Duplicate declaration"},
		{"a.tf", `resource x {}`, "Wrong number of labels"},
		{"a.tf", `resource x "a b" {}`, "Invalid name"},
		{"a.tf", `a = 1`, "Unsupported argument"},
		{"a.tf", `module m {}`, "Missing required argument"},
		{"a.tf", `resource x a {; count = 1; for_each = {}; }`, "Invalid combination of meta-arguments"},
		{"a.tf", `resource x a {; a = 1; _ { a = 1 }; }`, "Duplicate argument"},
		{"a.tf", `resource x a { provider = a.b.c }`, "Invalid provider reference"},
		{"a.tf", `variable v {; type = number; default = "x"; }`, "Invalid default value for variable"},
		{"a.tf", `variable v {; nullable = false; default = null; }`, "Invalid default value for variable"},
		{"a.tf", `moved {; from = "x.a"; to = x.b; }`, "Invalid address"},
		{"a.tf", `moved {; from = x.a[var.k]; to = x.b; }`, "Invalid address"},
		{"a.tf", `moved {; from = x.a[-1]; to = x.b; }`, "Invalid address"},
		{"a.tf", `moved {; from = module.a; to = x.b; }`, "Invalid moved block"},
		{"a.tf", `import { to = x.a }`, "Invalid import block"},
		{"a.tf", `import {; to = data.x.a; id = 1; }`, "Invalid import address"},
		{"a.tf", `removed { from = module.m[0].x.a }`, "Invalid removed address"},
		{"a.tf", `removed {; from = x.a; lifecycle { destroy = var.d }; }`, "Variables not allowed"},
		{"override.tf", `resource x a {}`, "Nothing to override"},
		{"override.tf", `resource x base { depends_on = [x.a] }`, "Not allowed in an override file"},
		{"override.tf", `moved {; from = x.a; to = x.b; }`, "Not allowed in an override file"},
		{"override.tf", `removed { from = x.a }`, "Not allowed in an override file"},
		{"a.tf", "\xff\xfe#\x00", "File is UTF-16"},
		{"a.tf", "#\x00 \x00", "File is UTF-16"},
		{"a.tf", "PK\x03\x04\x14\x00\xff", "File is not text"},
		{"a.tf.json", "\ufeff{}", "JSON file starts with a byte order mark"},
		{"a.tf.json", `{"resource": {"x": 1}}`, "Incorrect JSON value type"},
		{"a.tf.json", `{"locals": {"a": 1, "a": 2}}`, "Duplicate argument"},
	} {
		tree := source.Memory(files{"base.tf": "resource x base {}", c.name: lines(c.text)})
		m, diags := NewLoader().Load(tree, ".", engine.Either)
		if m != nil || len(diags) != 1 || diags[0].Summary != c.want || diags[0].Subject.Filename != c.name {
			t.Errorf("%q: got %v, want %s", c.text, diags, c.want)
		}
	}
}
