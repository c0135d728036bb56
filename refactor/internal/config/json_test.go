package config

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/engine"
)

const jsonModule = `{
  "terraform": {"required_providers": {"p": {"source": "a/p", "configuration_aliases": ["p.a"]}}},
  "variable": {"v": {"type": "list(string)", "default": ["${x}"], "description": "${"}},
  "locals": [{"escaped": "\"\u00e9\ud83d\ude00\n é ${f(\"a\", var.v[*].b)} ${local.z}"}, {"z": "${1}"}],
  "module": {"m": {"source": "./m", "providers": {"p": "p.a"}, "in": {"k": [1, null]}}},
  "resource": {"x_y": {"a": {
    "//": "comment", "provider": "p.a", "depends_on": ["module.m"],
    "lifecycle": {"ignore_changes": ["tags[\"a\"]"]},
    "tags": {"dynamic": "yes"},
    "dynamic": {"r": {"for_each": "${var.v}", "iterator": "it", "content": {"n": "${it.value}"}}},
    "outer": {"dynamic": {"s": {"for_each": [], "content": {}}}},
    "twice": {"n": 1}, "twice": {"n": 2}, "deep": [{"b": {"n": 1}, "b": {"n": 2}}], "list": [{"b": {}}, {"b": {}}]
  }}},
  "moved": [{"from": "x_y.b[\"k\"]", "to": "x_y.a"}]
}`

func TestJSONIsLowered(t *testing.T) {
	m := load(t, engine.Either, files{"a.tf.json": jsonModule})
	r := m.Resources[xa]
	equal(t, m.outline(r.Body), `list=[{"b": {}}, {"b": {}}] tags={"dynamic": "yes"} dynamicr{for_each="${var.v}" iterator=it content{n="${it.value}"}} `+
		`outer{dynamics{for_each=[] content{}}} twice{n=1} twice{n=2} deep{b{n=1} b{n=2}}`)
	equal(t, m.Variables["v"].Default, cty.ListVal([]cty.Value{cty.StringVal("${x}")}))
	equal(t, []string{r.Provider.Alias, m.Calls["m"].Providers[ProviderRef{Name: "p"}].Alias, m.Requirements["p"].Aliases[0]},
		[]string{"a", "a", "a"})
	equal(t, m.Moved[0].From.String(), `x_y.b["k"]`)
	z, _ := m.Locals["z"].Expr.Value(nil)
	equal(t, z, cty.NumberIntVal(1))
}

func TestJSONRangesPointIntoTheSource(t *testing.T) {
	m := load(t, engine.Either, files{"a.tf.json": jsonModule})
	in, escaped := m.Calls["m"].Arguments["in"], m.Locals["escaped"].Expr
	equal(t, []string{m.text(in.NameRange), m.text(in.SrcRange), m.text(m.Resources[xa].Block.LabelRanges[1])},
		[]string{`"in"`, `"in": {"k": [1, null]}`, `"a"`})
	equal(t, m.text(m.Moved[0].Block.Body.Attributes["from"].Expr.Range()), `x_y.b[\"k\"]`)
	equal(t, m.text(escaped.(*hclsyntax.TemplateExpr).Parts[1].Range()), `f(\"a\", var.v[*].b)`)
	var references []string
	for _, traversal := range escaped.Variables() {
		references = append(references, m.text(traversal.SourceRange()))
		equal(t, traversal.SourceRange().Start.Line, 4)
	}
	equal(t, references, []string{"var.v", "local.z"})
}

func FuzzJSON(f *testing.F) {
	f.Add(jsonModule)
	f.Add(`[{"locals": {"a": "\ud83d${a}\ud83d\u0041"}}, null]`)
	f.Fuzz(func(t *testing.T, text string) {
		file, diags := parseFile([]byte(text), "a.tf.json", configuration)
		if diags.HasErrors() {
			return
		}
		_ = hclsyntax.VisitAll(file.Body, func(node hclsyntax.Node) hcl.Diagnostics {
			if at := node.Range(); at.End.Byte > len(text) {
				t.Errorf("%T ends at byte %d of %d", node, at.End.Byte, len(text))
			}
			return nil
		})
		if m, diags := decode(".", []*File{file}, engine.Either); (m == nil) != diags.HasErrors() {
			t.Errorf("module %v with %v", m, diags)
		}
	})
}
