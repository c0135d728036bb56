package migrate

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/deploy"
	"github.com/tfshift/tfshift/refactor/internal/draft"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/provider"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/internal/settings"
	"github.com/tfshift/tfshift/refactor/internal/source"
)

const callsPerRoot = 10

// monorepo returns roots that all call one module, whose bool becomes an object.
func monorepo(t *testing.T, roots int) *scenario.Set {
	t.Helper()
	const module = "variable \"name\" {}\nvariable %q { type = %s }\nresource \"terraform_data\" \"backup\" {\n  count = %s ? 1 : 0\n  input = var.name\n}\n"
	old := map[string]string{"m/main.tf": fmt.Sprintf(module, "enable_backups", "bool", "var.enable_backups")}
	current := map[string]string{"m/main.tf": fmt.Sprintf(module, "backups", "object({ enabled = bool })", "var.backups.enabled")}
	set := &scenario.Set{Env: &graph.Environment{Loader: config.NewLoader(), Providers: provider.Builtin()}}
	for root := range roots {
		dir := fmt.Sprintf("r%d", root)
		var text strings.Builder
		for i := range callsPerRoot {
			fmt.Fprintf(&text, "module \"s%d\" {\n  source         = \"../m\"\n  name           = \"%s-%d\"\n  enable_backups = true\n}\n", i, dir, i)
		}
		old[dir+"/main.tf"], current[dir+"/main.tf"] = text.String(), text.String()
		side := &deploy.Side{
			Home: dir, Module: dir, Origin: func(name string) string { return name },
			Root: func(tree source.Tree) (graph.Root, hcl.Diagnostics) { return graph.Root{Tree: tree, Dir: dir}, nil },
		}
		set.Scenarios = append(set.Scenarios, &scenario.Scenario{Deployment: &deploy.Deployment{Name: dir, Old: side, New: side, Judged: true}})
	}
	set.Old, set.New = source.Memory(old), source.Memory(current)
	if err := set.Build(t.Context()); err != nil {
		t.Fatal(err)
	}
	return set
}

func upgradeAll(t *testing.T, set *scenario.Set) (*Upgrader, *Proposal) {
	t.Helper()
	upgrader, err := New(set, &settings.File{})
	if err != nil {
		t.Fatal(err)
	}
	proposal, err := upgrader.Propose(t.Context(), draft.New(set.New), true)
	if err != nil {
		t.Fatal(err)
	}
	return upgrader, proposal
}

func TestOneInferenceServesEveryCaller(t *testing.T) {
	const roots = 20
	upgrader, proposal := upgradeAll(t, monorepo(t, roots))
	if len(proposal.Edits) != roots*callsPerRoot || len(proposal.Findings) != 0 {
		t.Errorf("%d edits and the findings %v", len(proposal.Edits), proposal.Findings)
	}
	if len(upgrader.migrations) != 1 {
		t.Errorf("%d inferences", len(upgrader.migrations))
	}
}
