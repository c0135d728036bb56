package prove_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// TestProverImportsNoProposer lists what the prover may rest on, so that a new
// proposer is ruled out without being named.
func TestProverImportsNoProposer(t *testing.T) {
	trusted := strings.Fields(`addr config differ disk engine eval funcs gitenv graph lint memo moves
		ops parallel prove provider refs report source term transfer treepath words`)
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	own := 0
	for _, path := range strings.Fields(string(out)) {
		if name, ok := strings.CutPrefix(path, "github.com/tfshift/tfshift/"); ok {
			own++
			if !slices.Contains(trusted, name[strings.LastIndex(name, "/")+1:]) {
				t.Errorf("the prover depends on %s", name)
			}
		}
	}
	if own == 0 {
		t.Errorf("no package of this module among:\n%s", out)
	}
}
