package config

import (
	"path"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/source"
)

// IsConfigFile reports whether either engine loads a file of that name as part
// of a module.
func IsConfigFile(name string) bool {
	base := path.Base(name)
	extension := path.Ext(strings.TrimSuffix(base, ".json"))
	return !strings.HasPrefix(base, ".") && (extension == ".tf" || extension == ".tofu")
}

func isOverride(name string) bool {
	base := strings.TrimSuffix(path.Base(name), ".json")
	stem := strings.TrimSuffix(base, path.Ext(base))
	return IsConfigFile(name) && (stem == "override" || strings.HasSuffix(stem, "_override"))
}

// selectFiles lists the files that the engine loads, in its order.
func selectFiles(entries []source.Entry, kind engine.Kind) []string {
	var primary, overrides []string
	hidden := map[string]bool{}
	for _, entry := range entries {
		if entry.IsDir || !IsConfigFile(entry.Name) {
			continue
		}
		base := strings.TrimSuffix(entry.Name, ".json")
		if stem, isTofu := strings.CutSuffix(base, ".tofu"); isTofu {
			if kind != engine.OpenTofu {
				continue
			}
			hidden[stem+".tf"+entry.Name[len(base):]] = true
		}
		if isOverride(entry.Name) {
			overrides = append(overrides, entry.Name)
		} else {
			primary = append(primary, entry.Name)
		}
	}
	return slices.DeleteFunc(append(primary, overrides...), func(name string) bool { return hidden[name] })
}

// IsVarFile reports whether a file is named like one that holds values of variables.
func IsVarFile(name string) bool { return path.Ext(strings.TrimSuffix(name, ".json")) == ".tfvars" }

// IsTestFile reports whether a file is named like a test of either engine, in native syntax.
func IsTestFile(name string) bool {
	return strings.HasSuffix(name, ".tftest.hcl") || strings.HasSuffix(name, ".tofutest.hcl")
}
