package moves_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/hashicorp/go-version"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfshift/tfshift/planjson/enginetest"
	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/moves"
	"github.com/tfshift/tfshift/refactor/internal/moves/movestest"
)

var (
	sets = flag.Int("sets", 20, "block sets of each kind to compare with the engines")
	seed = flag.Uint64("seed", 1, "seed for the block sets")
)

// sample is a generated configuration with moved blocks, and a state for it.
type sample struct {
	config *movestest.Module
	state  []addr.Instance
}

func randomSample(r *rand.Rand) sample {
	s := sample{movestest.RandomModule(r, 2), movestest.Resources(movestest.RandomModule(r, 2).Layout())}
	if len(s.state) > 0 && r.IntN(4) == 0 {
		s.state = append(s.state, movestest.Address("data:terraform_remote_state:d").In(movestest.Pick(r, s.state).Module))
	}
	s.config.Walk(addr.Root, func(scope addr.Module, m *movestest.Module) {
		for range r.IntN(max(2, 7-4*len(scope.Steps()))) {
			from := movestest.RandomAddress(r, r.IntN(3) == 0)
			switch choice := r.IntN(4); {
			case choice == 0 && len(m.Moved) > 0:
				from = movestest.Pick(r, m.Moved).To
			case choice == 1 && scope.IsRoot() && len(s.state) > 0:
				if held := movestest.Pick(r, s.state); held.Resource.Mode == addr.Managed {
					from = held
				}
			}
			m.Moved = append(m.Moved, moves.Statement{From: from, To: movestest.RandomAddress(r, from.IsModule())})
		}
	})
	return s
}

// pack joins samples that keep accepts into one, as sibling modules S0, S1...
func pack(keep func(sample, []moves.Problem) bool) sample {
	r := rand.New(rand.NewPCG(*seed, 0))
	all := sample{config: &movestest.Module{}}
	for len(all.config.Blocks) < *sets {
		s := randomSample(r)
		if !keep(s, moves.NewSet(s.config.Statements()).Validate(s.config.Layout())) {
			continue
		}
		name := fmt.Sprint("S", len(all.config.Blocks))
		all.config.Blocks = append(all.config.Blocks, movestest.Declaration{Name: name, Keys: []addr.Key{addr.NoKey}, Child: s.config})
		for _, address := range s.state {
			all.state = append(all.state, address.In(addr.Root.Child(name, addr.NoKey)))
		}
	}
	return all
}

func (s sample) apply(target engine.Target) []moves.Landing {
	return moves.NewSet(s.config.Statements()).Apply(s.state, s.config.Layout(), target)
}

func (s sample) write(t *testing.T, e enginetest.Engine) string {
	t.Helper()
	dir, files := t.TempDir(), s.config.Files()
	state, err := movestest.StateFile(s.state)
	if err != nil {
		t.Fatal(err)
	}
	files["terraform.tfstate"] = state
	enginetest.WriteFiles(t, dir, files)
	e.Run(t, dir, "get")
	return dir
}

func targetOf(t *testing.T, e enginetest.Engine) engine.Target {
	t.Helper()
	var out tfjson.VersionOutput
	if err := json.Unmarshal(e.Run(t, t.TempDir(), "version", "-json"), &out); err != nil {
		t.Fatal(err)
	}
	target := engine.Target{Kind: engine.Terraform, Newest: version.Must(version.NewVersion(out.Version))}
	if e == enginetest.Tofu {
		target.Kind = engine.OpenTofu
	}
	return target
}

func TestLandingsAgreeWithEngines(t *testing.T) {
	enginetest.Each(t, func(t *testing.T, e enginetest.Engine) {
		target := targetOf(t, e)
		all := pack(func(s sample, problems []moves.Problem) bool {
			if len(problems) > 0 || len(s.config.Statements()) < 2 {
				return false
			}
			landings := s.apply(target)
			return !slices.ContainsFunc(landings, func(l moves.Landing) bool { return l.Uncertain }) &&
				slices.ContainsFunc(landings, func(l moves.Landing) bool { return len(l.Via) > 0 || l.BlockedBy != nil })
		})
		dir := all.write(t, e)
		e.Run(t, dir, "plan", "-refresh=false", "-out=plan")
		var plan tfjson.Plan
		if err := json.Unmarshal(e.Run(t, dir, "show", "-json", "plan"), &plan); err != nil {
			t.Fatal(err)
		}
		theirs, ours := map[string]string{}, map[string]string{}
		for _, change := range plan.ResourceChanges {
			if before, ok := change.Change.Before.(map[string]any); ok && change.Mode == tfjson.ManagedResourceMode {
				theirs[fmt.Sprint(before["id"])] = change.Address
			}
		}
		for i, landing := range all.apply(target) {
			// Packing puts each block a level deeper, which can leave an order to chance.
			if all.state[i].Resource.Mode == addr.Managed && !landing.Uncertain {
				ours[all.state[i].String()] = landing.At.String()
			}
		}
		t.Logf("%d sets, %d statements, %d of %d objects compared", *sets, len(all.config.Statements()), len(ours), len(theirs))
		if 10*len(ours) < 9*len(theirs) {
			t.Error("more than a tenth of the landings are uncertain")
		}
		for from, at := range ours {
			if theirs[from] != at {
				t.Errorf("%s lands at %s, not %s\n%s", from, theirs[from], at, all.describe(from))
			}
		}
	})
}

var sampleName = regexp.MustCompile(`\bS\d+\b`)

// describe prints the sample that an address belongs to.
func (s sample) describe(address string) string {
	name := sampleName.FindString(address)
	var text strings.Builder
	for _, m := range s.config.Statements() {
		if m.Scope.Steps()[0].Name == name {
			fmt.Fprintf(&text, "%s: %s > %s, ", movestest.Short(addr.Instance{Module: m.Scope}), movestest.Short(m.From), movestest.Short(m.To))
		}
	}
	for label, addresses := range map[string][]addr.Instance{"state": s.state, "declared": movestest.Resources(s.config.Layout())} {
		text.WriteString("\n" + label + ":")
		for _, a := range addresses {
			if rel, ok := a.Within(addr.Root.Child(name, addr.NoKey)); ok {
				text.WriteString(" " + movestest.Short(rel))
			}
		}
	}
	return text.String()
}

func TestProblemsAgreeWithEngines(t *testing.T) {
	summaries := map[moves.ProblemKind]string{
		moves.StillDeclared: "Moved object still exists",
		moves.Ambiguous:     "Ambiguous move statements",
		moves.Cyclic:        "Cyclic dependency in move statements",
		moves.Redundant:     "Redundant move statement",
	}
	// The engines look for cycles only where nothing else is wrong.
	for name, cyclic := range map[string]bool{"cycles": true, "others": false} {
		all := pack(func(_ sample, problems []moves.Problem) bool {
			return len(problems) > 0 && !slices.ContainsFunc(problems, func(p moves.Problem) bool { return (p.Kind == moves.Cyclic) != cyclic })
		})
		all.state = nil
		ours := map[string]bool{}
		for _, p := range moves.NewSet(all.config.Statements()).Validate(all.config.Layout()) {
			ours[sampleName.FindString(p.Address.String())+": "+summaries[p.Kind]] = true
		}
		t.Run(name, func(t *testing.T) {
			enginetest.Each(t, func(t *testing.T, e enginetest.Engine) {
				out, err := e.Try(t, all.write(t, e), "plan", "-refresh=false", "-json")
				if err == nil {
					t.Fatal("the plan succeeded")
				}
				theirs := map[string]bool{}
				for line := range strings.Lines(string(out)) {
					var message struct{ Diagnostic tfjson.Diagnostic }
					if err := json.Unmarshal([]byte(line), &message); err != nil {
						t.Fatal(err)
					}
					if d := message.Diagnostic; d.Severity == tfjson.DiagnosticSeverityError {
						theirs[sampleName.FindString(d.Detail)+": "+d.Summary] = true
					}
				}
				if diff := cmp.Diff(theirs, ours); diff != "" {
					t.Errorf("-engine +ours:\n%s", diff)
				}
			})
		})
	}
}
