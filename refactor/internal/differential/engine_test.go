package differential

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tfshift/tfshift/planjson/enginetest"
)

// plan is what the engine would do in one trial.
type plan struct {
	// failure is the first error, if there is no plan.
	failure string
	actions []string
	// moves holds the new address of each object that moves.
	moves map[string]string
}

// callAll writes a root that calls each trial's tree as a module. They share
// nothing, so one run of the engine judges them all.
func callAll(t *testing.T, dir string, trials []*trial) {
	t.Helper()
	var text strings.Builder
	for _, c := range trials {
		values, err := os.ReadFile(filepath.Join(dir, c.name, varFile)) // the patch may have edited it
		must(t, err)
		fmt.Fprintf(&text, "module %[1]q {\nsource = \"./%[1]s\"\n%[2]s%[3]s}\n", c.name, c.hidden, values)
	}
	enginetest.WriteFiles(t, dir, map[string]string{"main.tf": text.String()})
}

// apply applies each old tree once, and returns the state's entries by trial.
func apply(t *testing.T, engine enginetest.Engine, dir string, trials []*trial) map[*trial][]json.RawMessage {
	t.Helper()
	firsts := slices.DeleteFunc(slices.Clone(trials), func(c *trial) bool { return c.name != c.oldName })
	callAll(t, dir, firsts)
	engine.Run(t, dir, "init")
	engine.Run(t, dir, "apply", "-auto-approve")
	data, err := os.ReadFile(filepath.Join(dir, "terraform.tfstate"))
	must(t, err)
	var state struct{ Resources []json.RawMessage }
	must(t, json.Unmarshal(data, &state))
	entries := map[*trial][]json.RawMessage{}
	for _, entry := range state.Resources {
		for _, c := range trials {
			if call := []byte(`"module.` + c.oldName); bytes.Contains(entry, call) {
				entries[c] = append(entries[c], bytes.ReplaceAll(entry, call, []byte(`"module.`+c.name)))
			}
		}
	}
	return entries
}

// planAll gives each trial its plan. An error ends a run for all, so the trials
// that it names are taken out and the rest are planned again.
func planAll(t *testing.T, engine enginetest.Engine, dir string, trials []*trial, entries map[*trial][]json.RawMessage) {
	t.Helper()
	for round := 0; len(trials) > 0; round++ {
		resources := []json.RawMessage{}
		byName := map[string]*trial{}
		for _, c := range trials {
			resources, byName[c.name], c.plan = append(resources, entries[c]...), c, plan{moves: map[string]string{}}
		}
		state, err := json.Marshal(map[string]any{"version": 4, "terraform_version": "1.5.0", "serial": 1, "lineage": "test", "resources": resources})
		must(t, err)
		enginetest.WriteFiles(t, dir, map[string]string{"terraform.tfstate": string(state)})
		callAll(t, dir, trials)
		if round == 0 {
			engine.Run(t, dir, "init")
		}
		log, err := engine.Try(t, dir, "plan", "-json", "-refresh=false")
		readLog(t, log, byName)
		if err == nil {
			return
		}
		trials = slices.DeleteFunc(slices.Clone(trials), func(c *trial) bool { return c.plan.failure != "" })
		if len(trials) == len(byName) {
			t.Fatalf("the error names no trial: %v\n%s", err, log)
		}
	}
}

var trialName = regexp.MustCompile(`\bcase\d{6}\b`)

func readLog(t *testing.T, log []byte, byName map[string]*trial) {
	t.Helper()
	for line := range bytes.Lines(log) {
		var entry struct {
			Type       string
			Diagnostic struct{ Severity, Summary string }
			Change     struct {
				Action   string
				Resource struct{ Addr string }
				Previous struct{ Addr string } `json:"previous_resource"`
			}
		}
		must(t, json.Unmarshal(line, &entry))
		switch c := byName[string(trialName.Find(line))]; {
		case c == nil:
		case entry.Diagnostic.Severity == "error":
			c.plan.failure = entry.Diagnostic.Summary
		case entry.Type == "planned_change":
			change, call := entry.Change, "module."+c.name+"."
			if change.Action != "move" {
				c.plan.actions = append(c.plan.actions, change.Action)
			}
			if change.Previous.Addr != "" {
				c.plan.moves[strings.TrimPrefix(change.Previous.Addr, call)] = strings.TrimPrefix(change.Resource.Addr, call)
			}
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
