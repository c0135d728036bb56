package fit

import (
	"strings"
	"testing"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/evidence"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/provider"
	"github.com/tfshift/tfshift/refactor/internal/source"
)

func TestRespells(t *testing.T) {
	for _, test := range []struct {
		given, stored string
		want          bool
	}{
		{"West Europe", "westeurope", true},
		{"example.com.", "example.com", true},
		{"14", "14.7", true},
		{"60m", "1h0m0s", true},
		{"1.50", "1.5", true},
		{"2030-01-01T01:00:00+01:00", "2030-01-01T00:00:00Z", true},
		{"2001:DB8:0:0::/64", "2001:db8::/64", true},
		{"123456789012", "arn:aws:iam::123456789012:root", true},
		{"projects/p/global/networks/main", "main", true},
		{"b: 2\na: 1\n", "a: 1\r\nb: \"2\"", true},
		{"TCP", "6", true},
		{"-1", "all", true},
		{"udp", "6", false},
		{"14.7", "14", false},
		{"web-1", "web_1", false},
		{"web", "web-1", false},
		{"10.0.1.0/24", "10.0.1.0/25", false},
		{"a: 1\nb: 2", "a: 1\nb: 3", false},
	} {
		if got := respells(test.given, test.stored); got != test.want {
			t.Errorf("respells(%q, %q) = %t", test.given, test.stored, got)
		}
	}
}

// The blocks that need a provider, as both engines list them.
const (
	listedTree = `
provider "x" { region = "north" }
provider "x" { alias = "other" }
module "remote" {
  source  = "a/b/x"
  version = ">= 1.0, < 2.0"
}
data "x_image" "one" {}
data "x_image" "two" {}
resource "x_server" "main" {
  image = data.x_image.one.id
  disk { size = 8 }
  ingress { port = 22 }
  dynamic "tag" {
    for_each = []
    content {}
  }
}`
	listedPlan = `{"format_version":"1.2","resource_changes":[{"address":"x_server.main","change":{"actions":["no-op"]}}],"configuration":{
"provider_config":{"x":{"name":"x","expressions":{"region":{"constant_value":"north"}}},"x.other":{"name":"x","alias":"other"}},
"root_module":{"module_calls":{"remote":{"source":"a/b/x","version_constraint":">= 1.0, < 2.0","module":{}}},
"resources":[{"address":"x_server.main","provider_config_key":"x","expressions":{
	"image":{"references":["data.x_image.one.id","data.x_image.one"]},
	"disk":[{"size":{"constant_value":8}}],
	"ingress":{"constant_value":[{"port":22,"note":null}]}}}]}}}`
)

func TestEditedBlock(t *testing.T) {
	plan, err := evidence.ReadPlan(strings.NewReader(listedPlan), evidence.Verdict)
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct{ from, to, want string }{
		{">= 1.0, < 2.0", ">=1.0,<2.0", ""},
		{"2.0", "3.0", "module.remote had another value for version"},
		{"north", "south", "provider.x had another value for region"},
		{"one.id", "two.id", "x_server.main had another value for image"},
		{"size = 8", "size = 9", "x_server.main had another value for disk"},
		{"disk { size = 8 }", "disk { size = 8 }\ndisk { size = 8 }", "x_server.main had another value for disk"},
		{"disk { size = 8 }", "", "x_server.main had another value for disk"},
		{"image =", "provider = x.other\nimage =", "x_server.main had another provider configuration"},
	} {
		env := &graph.Environment{Loader: config.NewLoader(), Providers: provider.Builtin()}
		files := map[string]string{"main.tf": strings.Replace(listedTree, test.from, test.to, 1)}
		after, diags := graph.Build(env, graph.Root{Tree: source.Memory(files), Dir: "."})
		if diags.HasErrors() {
			t.Fatal(diags)
		}
		got := ""
		for _, finding := range (Check{Env: env, Plan: plan, After: after, Tree: plan.Evaluate(env, after), Origin: func(name string) string { return name }}).Findings() {
			got, _, _ = strings.Cut(finding.Message, " when it was planned")
		}
		if got != test.want {
			t.Errorf("with %q for %q: got %q, want %q", test.to, test.from, got, test.want)
		}
	}
}
