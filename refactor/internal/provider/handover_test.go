//go:build providers

package provider_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfshift/tfshift/planjson/enginetest"
	"github.com/tfshift/tfshift/refactor"
	"github.com/tfshift/tfshift/refactor/internal/provider"
	"github.com/tfshift/tfshift/refactor/report"
)

const wide = "-parallelism=40" // most of the time goes in the provider's fixed waits

// Every resource of the AWS fixture leaves for a new root.
func TestHandoverToAnotherRoot(t *testing.T) {
	l := newLab(t)
	l.copy("aws", "old/source", "new/destination")
	l.copyFile("aws/main.tf", "new/source")
	if types := l.handOver("source", "destination", "source"); types < 40 {
		t.Errorf("only %d types were handed over", types)
	}
}

// Deprecated types give way to their successors, and inline arguments to resources of their own.
func TestHandoverToOtherTypes(t *testing.T) {
	l := newLab(t)
	l.copy("retype/old", "old/root")
	l.copy("retype/new", "new/root")
	l.copyFile("retype/old/base.tf", "new/root")
	l.handOver("root", "root")
}

// lab is a folder with an old and a new tree.
type lab struct {
	*testing.T
	engine enginetest.Engine
	dir    string
}

func newLab(t *testing.T) lab { return lab{t, enginetest.Any(t), t.TempDir()} }

func (l lab) must(err error) {
	l.Helper()
	if err != nil {
		l.Fatal(err)
	}
}

func (l lab) copy(fixture string, into ...string) {
	for _, dir := range into {
		l.must(os.CopyFS(filepath.Join(l.dir, dir), os.DirFS(filepath.Join("testdata", fixture))))
	}
}

func (l lab) copyFile(name, into string) {
	content, err := os.ReadFile(filepath.Join("testdata", name))
	l.must(err)
	enginetest.WriteFiles(l.T, filepath.Join(l.dir, into), map[string]string{filepath.Base(name): string(content)})
}

func (l lab) run(dir string, args ...string) []byte {
	l.Helper()
	return l.engine.Run(l.T, filepath.Join(l.dir, dir), args...)
}

func (l lab) plan(dir string) (plan tfjson.Plan, file string) {
	l.run(dir, "plan", "-out=saved", wide)
	text := l.run(dir, "show", "-json", "saved")
	l.must(json.Unmarshal(text, &plan))
	file = filepath.Join(l.TempDir(), "plan.json")
	l.must(os.WriteFile(file, text, 0o600))
	return plan, file
}

// handOver applies the old source, patches the new tree with its state, and
// applies the roots in order. Nothing may be created or destroyed, and the next
// plans must be empty. It returns the number of types that were imported.
func (l lab) handOver(source string, order ...string) int {
	l.run("old/"+source, "init")
	for _, root := range order {
		l.run("new/"+root, "init")
	}
	provider.StartMoto(l.T)
	l.run("old/"+source, "apply", "-auto-approve", wide)
	state := filepath.Join(l.dir, "new", source, "terraform.tfstate")
	l.must(os.Rename(filepath.Join(l.dir, "old", source, "terraform.tfstate"), state))

	options := refactor.Options{Dir: filepath.Join(l.dir, "new"), Old: filepath.Join(l.dir, "old"), Offline: true}
	options.States = []refactor.Evidence{{Root: source, File: state}}
	proposal, err := refactor.Patch(l.Context(), options)
	l.must(err)
	l.requireNone(proposal.Result, func(rule *report.Rule) bool { return rule.Severity == report.Decision })
	l.must(proposal.Write(l.Context()))

	types := map[string]bool{}
	options.States = nil
	for _, root := range order {
		plan, file := l.plan("new/" + root)
		options.Plans = append(options.Plans, refactor.Evidence{Root: root, File: file})
		l.tally(plan, types)
	}
	result, err := refactor.Check(l.Context(), options)
	l.must(err)
	l.requireNone(result, func(rule *report.Rule) bool { return rule.Severity != report.Note && rule != report.Update })

	for _, root := range order {
		l.run("new/"+root, "apply", wide, "saved")
		plan, _ := l.plan("new/" + root)
		for _, change := range plan.ResourceChanges {
			if !change.Change.Actions.NoOp() {
				l.Errorf("%s plans %v once the handover is applied", change.Address, change.Change.Actions)
			}
		}
	}
	return len(types)
}

// tally notes the imported types. An update is in order only where the table says that an import loses something.
func (l lab) tally(plan tfjson.Plan, types map[string]bool) {
	imports, byIdentity, updates := 0, 0, 0
	for _, change := range plan.ResourceChanges {
		importing, actions := change.Change.Importing, change.Change.Actions
		if importing != nil {
			types[change.Type], imports = true, imports+1
			if importing.Identity != nil {
				byIdentity++
			}
		}
		if actions.Update() && len(provider.Builtin().Type(change.Type).Import.Lost) > 0 {
			updates++
		} else if !actions.NoOp() && !actions.Forget() {
			l.Errorf("%s plans %v", change.Address, actions)
		}
	}
	if imports > 0 {
		l.Logf("imported %d objects of %d types, %d by identity, with %d updates", imports, len(types), byIdentity, updates)
	}
}

func (l lab) requireNone(result *report.Result, unwanted func(*report.Rule) bool) {
	l.Helper()
	for _, finding := range slices.DeleteFunc(result.Findings, func(f report.Finding) bool { return !unwanted(f.Rule) }) {
		l.Errorf("%s: %s %s", finding.Rule.Name, finding.Address, finding.Message)
	}
	if l.Failed() {
		l.FailNow()
	}
}
