package addr_test

import (
	"testing"

	"github.com/tfshift/tfshift/refactor/addr"
)

func FuzzParse(f *testing.F) {
	for _, text := range []string{`module.m["a"].data.t.n[0]`, "resource.t.n.0", "module.m[00]", `t.n["$${a}"]`, "t.n[1e3]", "ephemeral.t.n", "t.n["} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		address, err := addr.Parse(text)
		if err != nil {
			return
		}
		if again, err := addr.Parse(address.String()); err != nil || again != address {
			t.Errorf("%q reads as %s, which reads as %s: %v", text, address, again, err)
		}
	})
}
