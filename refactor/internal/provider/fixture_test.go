package provider

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// fixture reads the configurations that the round trip applies, and returns the
// arguments and nested blocks that each resource sets, by type and name.
func fixture(t *testing.T) map[string]map[string][]string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join("testdata", "*", "*.tf"))
	if err != nil {
		t.Fatal(err)
	}
	set := map[string]map[string][]string{}
	for _, path := range paths {
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range parse(t, path, string(source)) {
			if block.Type != "resource" {
				continue
			}
			var arguments []string
			for name := range block.Body.Attributes {
				arguments = append(arguments, name)
			}
			for _, nested := range block.Body.Blocks {
				arguments = append(arguments, nested.Type)
			}
			if set[block.Labels[0]] == nil {
				set[block.Labels[0]] = map[string][]string{}
			}
			set[block.Labels[0]][block.Labels[1]] = arguments
		}
	}
	return set
}

func (i *Import) loses(argument string) bool {
	return slices.ContainsFunc(i.Lost, func(lost Lost) bool { return lost.Argument == argument })
}

// An entry may claim to have been run only with what the round trip runs.
func TestVerifiedEntriesAreInTheFixture(t *testing.T) {
	set := fixture(t)
	for name, ty := range builtinTypes() {
		if ty.Import == nil {
			continue
		}
		if ty.Import.Verified != (set[name] != nil) {
			t.Errorf("%s: verified is %t, with %d resources in testdata", name, ty.Import.Verified, len(set[name]))
		}
		var tried []string
		for _, arguments := range set[name] {
			tried = append(tried, arguments...)
		}
		for _, kept := range ty.Import.Kept {
			if ty.Import.loses(kept) || !slices.Contains(tried, kept) {
				t.Errorf("%s: %s is listed as kept, but is lost or never set in testdata", name, kept)
			}
		}
	}
}
