package planjson_test

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/planjson"
	"github.com/tfshift/tfshift/planjson/enginetest"
)

const rootModule = `
terraform {
  backend "local" { workspace_dir = "../../states" }
}
variable "from_env" {}
variable "from_file" {}
variable "from_flag" {}
module "m" {
  source = "../modules/m"
  input  = [terraform.workspace, var.from_env, var.from_file, var.from_flag]
}`

func childModule(name string) string {
	return `variable "input" {}
resource "terraform_data" "` + name + `" {
  for_each = toset(["a\"b"])
  input    = { from = var.input, path = path.module, big = 9007199254740993 }
}
`
}

func snapshot(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		files[path] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestEngines(t *testing.T) {
	for _, name := range []enginetest.Engine{enginetest.Terraform, enginetest.Tofu} {
		t.Run(string(name), func(t *testing.T) {
			cli := enginetest.Find(t, name)
			engine, err := planjson.FindEngine("no-such-engine", string(name))
			if err != nil {
				t.Fatal(err)
			}
			home, temp := t.TempDir(), t.TempDir()
			top := filepath.Join(home, "my repo")
			root := filepath.Join(top, "live")
			enginetest.WriteFiles(t, top, map[string]string{
				"live/main.tf": rootModule, "live/prod.tfvars": `from_file = "file"`, "modules/m/main.tf": childModule("old"),
			})
			t.Setenv("TF_VAR_from_env", "env")
			t.Setenv("CHECKPOINT_DISABLE", "1")
			flags := []string{"-var-file=prod.tfvars", "-var=from_flag=flag"}
			cli.Run(t, root, "init")
			cli.Run(t, root, "workspace", "new", "prod")
			cli.Run(t, root, append([]string{"apply", "-auto-approve"}, flags...)...)
			testStateFormsAgree(t, cli, root)
			cli.Run(t, root, append([]string{"plan", "-out=saved"}, flags...)...)
			testShow(t, engine, root)
			cli.Run(t, root, "workspace", "select", "default")

			before := snapshot(t, home)
			t.Setenv("TMPDIR", temp)
			t.Setenv("TF_WORKSPACE", "prod")
			run := planjson.Run{Top: top, Dir: "live", VarFiles: []string{filepath.Join(root, "prod.tfvars")}}
			run.Values = map[string]cty.Value{"from_flag": cty.StringVal("flag")}
			testPatchedPlan(t, engine, run)
			testFailures(t, engine, run)
			if diff := cmp.Diff(before, snapshot(t, home)); diff != "" {
				t.Errorf("files changed:\n%s", diff)
			}
			if left, _ := filepath.Glob(filepath.Join(temp, "tfshift*")); len(left) > 0 {
				t.Errorf("left behind: %v", left)
			}
		})
	}
}

func testStateFormsAgree(t *testing.T, cli enginetest.Engine, root string) {
	var shown, pulled []*tfjson.StateResource
	err := errors.Join(
		planjson.ReadState(bytes.NewReader(cli.Run(t, root, "show", "-json")), collect(&shown)),
		planjson.ReadState(bytes.NewReader(cli.Run(t, root, "state", "pull")), collect(&pulled)))
	diff := cmp.Diff(shown, pulled, cmpopts.IgnoreFields(tfjson.StateResource{}, "SensitiveValues"))
	if err != nil || len(shown) != 1 || diff != "" {
		t.Errorf("states: error %v, %d objects\n%s", err, len(shown), diff)
	}
}

func testShow(t *testing.T, engine planjson.Engine, root string) {
	text, err := engine.Show(t.Context(), root, filepath.Join(root, "saved"))
	if err != nil {
		t.Fatal(err)
	}
	if all, err := readAll(text); err != nil || len(all.Changes) != 1 || !all.Changes[0].Change.Actions.NoOp() {
		t.Errorf("binary plan: error %v, changes %v", err, all.Changes)
	}
}

// testPatchedPlan gets a pure move only if the workspace, every variable and path.module are as they were applied.
func testPatchedPlan(t *testing.T, engine planjson.Engine, run planjson.Run) {
	var stages []string
	run.Progress = func(line string) { stages = append(stages, line) }
	run.Files = map[string][]byte{
		"modules/m/main.tf": nil,
		"modules/m/new.tf":  []byte(childModule("new") + "moved {\nfrom = terraform_data.old\nto = terraform_data.new\n}"),
	}
	text, err := engine.Plan(t.Context(), run)
	if err != nil {
		t.Fatal(err)
	}
	all, err := readAll(text)
	if err != nil || len(all.Changes) != 1 {
		t.Fatalf("patched plan: error %v, changes %v", err, all.Changes)
	}
	if c := all.Changes[0]; !c.Change.Actions.NoOp() || c.PreviousAddress != `module.m.terraform_data.old["a\"b"]` {
		t.Errorf("patched plan: %v from %s", c.Change.Actions, c.PreviousAddress)
	}
	if diff := cmp.Diff([]string{engine.Name() + " init", engine.Name() + " plan"}, stages); diff != "" {
		t.Errorf("progress:\n%s", diff)
	}
}

func testFailures(t *testing.T, engine planjson.Engine, run planjson.Run) {
	invalid := run
	invalid.Files = map[string][]byte{"live/bad.tf": []byte("\noutput \"o\" { value = var.missing }")}
	_, err := engine.Plan(t.Context(), invalid)
	if refusal, ok := errors.AsType[*planjson.PlanError](err); !ok || !strings.HasPrefix(refusal.Error(), "bad.tf:2: Reference to undeclared") {
		t.Errorf("invalid configuration: got %v", err)
	}

	missing := run
	missing.Workspace, missing.Files = "typo", map[string][]byte{"live/main.tf": {}, "live/.terraform": nil}
	if _, err := engine.Plan(t.Context(), missing); err == nil || !strings.Contains(err.Error(), `"typo" does not exist`) {
		t.Errorf("missing workspace: got %v", err)
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	run.Progress = func(line string) {
		if strings.HasSuffix(line, " plan") {
			cancel()
		}
	}
	if _, err := engine.Plan(ctx, run); !errors.Is(err, context.Canceled) {
		t.Errorf("interrupted: got %v", err)
	}
}

func TestPlanRefusesToWriteOutsideTheCopy(t *testing.T) {
	for name, value := range map[string]string{"TF_DATA_DIR": t.TempDir(), "TF_CLI_ARGS_init": "-force-copy"} {
		t.Run(name, func(t *testing.T) {
			t.Setenv(name, value)
			if _, err := planjson.Engine("unused").Plan(t.Context(), planjson.Run{Top: t.TempDir()}); err == nil || !strings.HasPrefix(err.Error(), name) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func TestPlanRefusesARootThatLinksOutOfTheCopy(t *testing.T) {
	top := t.TempDir()
	if err := os.Symlink(t.TempDir(), filepath.Join(top, "live")); err != nil {
		t.Skip(err)
	}
	if _, err := planjson.Engine("unused").Plan(t.Context(), planjson.Run{Top: top, Dir: "live"}); err == nil || !strings.Contains(err.Error(), "outside the copy") {
		t.Errorf("got %v", err)
	}
}
