package remote

import (
	"testing"

	"github.com/tfshift/tfshift/refactor/internal/remote/fetch"
)

func TestStandInServes(t *testing.T) {
	for _, test := range []struct{ override, source, dir string }{
		{"github.com/acme/vpc", "git@github.com:acme/vpc.git//a?ref=v1", "a"},
		{"github.com/acme/vpc//a", "github.com/acme/vpc//a/b", "b"},
		{"github.com/acme/vpc//a", "github.com/acme/vpc//ab", ""},
		{"github.com/acme/vpc?ref=v2", "github.com/acme/vpc?ref=v1", ""},
		{"github.com/acme/vpc", "github.com/acme/vpc2", ""},
	} {
		s, err := newStandIn(Override{test.override, t.TempDir()})
		if err != nil {
			t.Fatal(err)
		}
		r, _ := fetch.Parse(test.source, "")
		if pkg, serves := s.serve(r.Release); serves != (test.dir != "") || serves && pkg.Dir != test.dir {
			t.Errorf("%+v: %q, %t", test, pkg.Dir, serves)
		}
	}
}
