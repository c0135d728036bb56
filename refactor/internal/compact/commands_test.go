package compact

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfshift/tfshift/planjson/enginetest"
	"github.com/tfshift/tfshift/refactor/internal/moves/movestest"
)

func TestCommands(t *testing.T) {
	for _, c := range []struct{ name, objects, want string }{
		{"stays", "a, -b", ""},
		{"chain", "a > b, b > c", "b > c, a > b"},
		{"swap", "a > b, b > a", "a > a_tmp1, b > a, a_tmp1 > b"},
		{"temporary name in use", "a > b, b > a, a_tmp1", "a > a_tmp2, b > a, a_tmp2 > b"},
		{"shift", "-a[0], a[1] > a[0], a[2] > a[1]", "a[0] > a_tmp1[0], a[1] > a[0], a[2] > a[1]"},
		{"keyless beside keys", "a > b[x], b > c", "b > b_tmp1, a > b[x], b_tmp1 > c"},
		{"opaque modules", "M > N, N > M", "M > M_tmp1, N > M, M_tmp1 > N"},
		{"families", "a[*] > b[*], b[*] > c[*], d[*] > e[x], M[*].a > M[*].b", "b > c, a > b"},
		{"behind a change of type", "b > null_resource:b, a > b, c > d", "c > d"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := scenario(c.objects, "")
			if got := arrows(commands(s.Pairs, s.State)); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestCommandsOnRealState(t *testing.T) {
	s := scenario("a > b, b > a, -c[0], c[1] > c[0], d > d[x], M.e[0] > d[a], f[0] > f", "")
	want := map[string]string{"terraform_data.c[0]": "terraform_data.c_tmp1[0]"}
	for _, pair := range s.Pairs {
		want[pair.From.String()] = pair.To.String()
	}
	text, err := movestest.StateFile(s.State)
	if err != nil {
		t.Fatal(err)
	}
	enginetest.Each(t, func(t *testing.T, e enginetest.Engine) {
		dir := t.TempDir()
		enginetest.WriteFiles(t, dir, map[string]string{"terraform.tfstate": text})
		for _, step := range commands(s.Pairs, s.State) {
			e.Run(t, dir, "state", "mv", step.From.String(), step.To.String())
		}
		var state tfjson.State
		if err := json.Unmarshal(e.Run(t, dir, "show", "-json"), &state); err != nil {
			t.Fatal(err)
		}
		got := map[any]string{}
		for _, resource := range state.Values.RootModule.Resources {
			got[resource.AttributeValues["id"]] = resource.Address
		}
		for id, address := range want {
			if diff := cmp.Diff(address, got[id]); diff != "" {
				t.Errorf("%s:\n%s", id, diff)
			}
		}
	})
}

func TestScriptMakesTheMovesThatItWouldBlock(t *testing.T) {
	s := scenario("a[0] > b[0], a[1] > b[1], c[0] > b[2], c[1] > c[0], d > e", "")
	blocks, refusals := Blocks([]Scenario{s})
	var refused []Pair
	for _, refusal := range refusals {
		refused = append(refused, refusal.Pair)
	}
	got := arrows(blocks) + "; " + arrows(Script(s, blocks, refused))
	if want := "a > b, d > e; a[0] > b[0], a[1] > b[1], c[0] > b[2], c[1] > c[0]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
