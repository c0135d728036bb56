package settings

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

const atTop = `
engine           = "terraform"
ignore           = ["**/testdata", "old-*"]
ignore_arguments = ["aws_instance:tags"]

waiver "aws_instance.web" {
  reason = "resized on purpose"
  rule   = "update"
}

resource_type "acme_thing" {}
migration {}
`

const inFolder = `
engine = "tofu"
ignore = ["scratch"]

deployment "prod" {
  root           = "app"
  var_files      = ["../prod.tfvars"]
  backend_config = ["prod.tfbackend"]
  vars           = { size = 2 }
  workspace      = "blue"
}
`

func TestLoadAddsUpBothFiles(t *testing.T) {
	tree := source.Memory(map[string]string{Name: atTop, "live[1]/" + Name: inFolder})
	got, diags := Load(config.NewLoader(), tree, "live[1]")
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	want := &File{
		Engine: engine.OpenTofu,
		Deployments: []Deployment{{
			Name: "prod", Root: "live[1]/app", VarFiles: []string{"live[1]/prod.tfvars"}, BackendConfig: []string{"live[1]/app/prod.tfbackend"},
			Vars: map[string]*term.Term{"size": term.Int(2)}, Workspace: "blue",
		}},
		Waivers:         []Waiver{{Subject: "aws_instance.web", Rule: "update", Reason: "resized on purpose"}},
		IgnoreArguments: []Argument{{"aws_instance", "tags"}},
	}
	if diff := cmp.Diff(want, got, cmp.Comparer(term.Same), cmpopts.IgnoreTypes(hcl.Range{}), cmpopts.IgnoreFields(File{}, "Table", "Migrations", "ignore")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if len(got.Table) != 1 || len(got.Migrations) != 1 {
		t.Errorf("got %d table and %d migration blocks, want one of each", len(got.Table), len(got.Migrations))
	}
	for name, want := range map[string]bool{
		"a/b/testdata/c": true, "old-app/x": true, "live[1]/scratch/y": true, "scratch": false, "a/old-app": false, ".": false, "../m": false,
	} {
		if got.Ignores(name) != want {
			t.Errorf("Ignores(%q) is not %t", name, want)
		}
	}
	if own, _ := OfModule(config.NewLoader(), tree, "live[1]"); len(own.Waivers) > 0 || len(own.Deployments) != 1 {
		t.Errorf("a module's settings are %+v, want its own file alone", own)
	}
}

var refusals = map[string]string{
	`ignores = []`:                             `:1,1-8: Unknown setting; "ignores" is not one of: engine, ignore, ignore_arguments.`,
	`waver "a" {}`:                             `:1,1-6: Unknown block`,
	`engine = "pulumi"`:                        `:1,10-18: Unknown engine`,
	`engine = tofu`:                            `:1,10-14: Invalid value`,
	`ignore = "a"`:                             `:1,10-13: Invalid value; ignore is a list of strings that are not empty.`,
	`ignore = ["["]`:                           `:1,10-15: Invalid pattern`,
	`ignore_arguments = ["tags"]`:              `:1,20-28: Invalid argument name`,
	`waiver "a" {}`:                            `:1,1-11: Missing reason`,
	`waiver "a" { reason = " " }`:              `:1,23-26: Invalid value`,
	`waiver { reason = "x" }`:                  `:1,1-7: Invalid label`,
	`deployment "a" { root = "/srv" }`:         `:1,25-31: Absolute path`,
	`deployment "a" { vars = [] }`:             `:1,25-27: Invalid value`,
	`deployment "a" { var_file = "x" }`:        `:1,18-26: Unknown setting`,
	"deployment \"a\" {}\ndeployment \"a\" {}": `:2,1-15: Duplicate deployment`,
	`deployment "a" { root = file("/etc/x") }`: `:1,25-39: Invalid value`,
}

func TestRefusals(t *testing.T) {
	for text, want := range refusals {
		if _, diags := Load(config.NewLoader(), source.Memory(map[string]string{Name: text}), "."); !diags.HasErrors() || !strings.HasPrefix(diags.Error(), Name+want) {
			t.Errorf("%s\n got %v\nwant %s", text, diags, Name+want)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(atTop)
	f.Add(inFolder)
	for text := range refusals {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, diags := Load(config.NewLoader(), source.Memory(map[string]string{Name: text}), ".")
		if (file == nil) != diags.HasErrors() {
			t.Fatalf("got the settings %v with the errors %v", file, diags)
		}
		for _, diag := range diags {
			if diag.Subject == nil || diag.Subject.Filename != Name {
				t.Errorf("%v has no position in the file", diag)
			}
		}
		if file == nil {
			return
		}
		file.Ignores("a/b") // no pattern that was accepted may panic
		for _, waiver := range file.Waivers {
			if waiver.Subject == "" || strings.TrimSpace(waiver.Reason) == "" {
				t.Errorf("accepted the waiver %+v", waiver)
			}
		}
	})
}
