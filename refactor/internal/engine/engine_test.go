package engine

import (
	"testing"

	"github.com/hashicorp/go-version"
)

func TestSupports(t *testing.T) {
	for _, c := range []struct {
		kind    Kind
		newest  string
		feature Feature
		want    bool
	}{
		{Terraform, "1.0.11", Moved, false},
		{Terraform, "1.1.0", Moved, true},
		{Either, "1.5.7", Import, true}, // only Terraform has that release
		{Either, "1.5.7", Removed, false},
		{Terraform, "1.9.0", RemovedLifecycle, true},
		{OpenTofu, "1.9.1", RemovedLifecycle, false},
		{Either, "1.9.0", RemovedLifecycle, false},
		{Either, "1.10.0", RemovedLifecycle, true},
		{Either, "", ImportIdentity, true},
		{OpenTofu, "", ImplicitModuleMove, true},
		{Terraform, "", ImplicitModuleMove, false},
		{Either, "", ImplicitModuleMove, false},
	} {
		target := Target{Kind: c.kind}
		if c.newest != "" {
			target.Newest = version.Must(version.NewVersion(c.newest))
		}
		if got := target.Supports(c.feature); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
