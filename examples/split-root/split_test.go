package splitroot_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfshift/tfshift/planjson/enginetest"
	"github.com/tfshift/tfshift/refactor"
	"github.com/tfshift/tfshift/refactor/report"
)

// The split is applied in the order that the report gives. Every object must
// keep its ID, and both roots must then plan empty.
func TestSplitKeepsEveryObject(t *testing.T) {
	enginetest.Each(t, func(t *testing.T, engine enginetest.Engine) {
		dir := t.TempDir()
		must(t, os.CopyFS(filepath.Join(dir, "old"), os.DirFS("old")))
		must(t, os.CopyFS(filepath.Join(dir, "new"), os.DirFS("new")))
		before := apply(t, engine, filepath.Join(dir, "old", "platform"))
		state := filepath.Join(dir, "new", "platform", "terraform.tfstate")
		must(t, os.Rename(filepath.Join(dir, "old", "platform", "terraform.tfstate"), state))

		proposal, err := refactor.Patch(t.Context(), refactor.Options{
			Dir: filepath.Join(dir, "new"), Old: filepath.Join(dir, "old"), States: []refactor.Evidence{{Root: "platform", File: state}},
		})
		must(t, err)
		if verdict := proposal.Result.Verdict(); verdict != report.NoChurn {
			t.Fatalf("the verdict on the patched tree is %s", verdict)
		}
		must(t, proposal.Write(t.Context()))

		after, count := map[string]any{}, 0
		for _, root := range reportedOrder(t, proposal.Result) {
			root = filepath.Join(dir, "new", root)
			objects := apply(t, engine, root)
			maps.Copy(after, objects)
			count += len(objects)
			engine.Run(t, root, "plan", "-detailed-exitcode")
		}
		if len(before) != 5 || count != 5 || !maps.Equal(before, after) {
			t.Errorf("the objects were %v, and are now these %d: %v", before, count, after)
		}
	})
}

func reportedOrder(t *testing.T, result *report.Result) []string {
	i := slices.IndexFunc(result.Findings, func(f report.Finding) bool { return f.Rule == report.ApplyOrder })
	if i < 0 {
		t.Fatal("the report gives no order")
	}
	return regexp.MustCompile(`^Apply (\S+) first, .* then (\S+),`).FindStringSubmatch(result.Findings[i].Message)[1:]
}

// apply applies a root, and returns the ID of each object by its address.
func apply(t *testing.T, engine enginetest.Engine, dir string) map[string]any {
	engine.Run(t, dir, "init")
	engine.Run(t, dir, "apply", "-auto-approve")
	var state tfjson.State
	must(t, json.Unmarshal(engine.Run(t, dir, "show", "-json"), &state))
	ids := map[string]any{}
	for _, module := range append(state.Values.RootModule.ChildModules, state.Values.RootModule) {
		for _, resource := range module.Resources {
			ids[resource.Address] = resource.AttributeValues["id"]
		}
	}
	return ids
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
