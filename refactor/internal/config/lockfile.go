package config

import (
	"path"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/source"
)

// LockedVersions reads the dependency lock file in dir. It maps each provider's
// source, spelled as in [Requirement], to its version. A provider that is locked
// differently for the two public registries has both, joined by a comma.
// With no lock file the map is nil.
func LockedVersions(l *Loader, tree source.Tree, dir string) (map[string]string, hcl.Diagnostics) {
	file, diags := l.Parse(tree, path.Join(dir, ".terraform.lock.hcl"))
	if IsMissing(diags) {
		return nil, nil
	}
	if diags.HasErrors() {
		return nil, diags
	}
	var d decoder
	versions := map[string]string{}
	for _, block := range file.Body.Blocks {
		if block.Type != "provider" || len(block.Labels) != 1 {
			continue
		}
		var version string
		d.setString(&version, d.required(block, "version"))
		provider := normalSource(block.Labels[0])
		if other, ok := versions[provider]; ok && other != version {
			version = other + ", " + version
		}
		versions[provider] = version
	}
	if d.diags.HasErrors() {
		return nil, d.diags
	}
	return versions, nil
}
