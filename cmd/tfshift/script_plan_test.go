package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfshift/tfshift/planjson/enginetest"
)

// An engineRun is the engine, folder and flags of a script's plan command.
type engineRun struct {
	engine enginetest.Engine
	dir    string
	flags  []string
}

func parseEngineRun(t *testing.T, args []string) engineRun {
	var run engineRun
	for _, arg := range args {
		switch engine := enginetest.Engine(arg); {
		case engine == enginetest.Terraform, engine == enginetest.Tofu:
			run.engine = enginetest.Find(t, engine)
		case strings.HasPrefix(arg, "-"):
			run.flags = append(run.flags, arg)
		default:
			run.dir = arg
		}
	}
	if run.engine == "" {
		run.engine = enginetest.Any(t)
	}
	return run
}

// plan runs the plan command of a script, and returns the changes as lines.
func (w *workspace) plan(t *testing.T, args []string) string {
	want, run := args[0], parseEngineRun(t, args[1:])
	key := fmt.Sprint(run)
	if w.states[key] == nil {
		w.states[key] = w.applyOld(t, run)
	}
	dir, err := w.initCopy(t, "new", run)
	if err == nil {
		must(t, os.WriteFile(filepath.Join(dir, "terraform.tfstate"), w.states[key], 0o600))
		_, err = run.engine.Try(t, dir, append([]string{"plan", "-out=tfplan"}, run.flags...)...)
	}
	got, changes := "fails", ""
	if err == nil {
		plan := run.engine.Run(t, dir, "show", "-json", "tfplan")
		enginetest.WriteFiles(t, w.dir, map[string]string{"plan.json": string(plan), "state.json": string(w.states[key])})
		got, changes = "empty", churn(t, plan)
		if changes != "" {
			got = "churn"
		}
	}
	if got != want {
		t.Fatalf("plan: %s, want %s\n%s", got, want, cmp.Or(changes, fmt.Sprint(err)))
	}
	return changes
}

func (w *workspace) applyOld(t *testing.T, run engineRun) []byte {
	dir, err := w.initCopy(t, "old", run)
	must(t, err)
	run.engine.Run(t, dir, append([]string{"apply", "-auto-approve"}, run.flags...)...)
	state, err := os.ReadFile(filepath.Join(dir, "terraform.tfstate"))
	must(t, err)
	return state
}

// initCopy keeps the engine's files out of the trees, where they would be evidence.
func (w *workspace) initCopy(t *testing.T, tree string, run engineRun) (string, error) {
	top := t.TempDir()
	must(t, os.CopyFS(top, os.DirFS(filepath.Join(w.dir, tree))))
	dir := filepath.Join(top, run.dir)
	_, err := run.engine.Try(t, dir, "init")
	return dir, err
}

func churn(t *testing.T, planJSON []byte) string {
	var plan tfjson.Plan
	must(t, json.Unmarshal(planJSON, &plan))
	var lines []string
	for _, change := range plan.ResourceChanges {
		if actions := change.Change.Actions; change.Mode == tfjson.ManagedResourceMode && !actions.NoOp() && !actions.Forget() {
			lines = append(lines, fmt.Sprintf("%s %v", change.Address, actions))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}
