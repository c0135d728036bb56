// Package target finds the engine that a root is run with, and the newest release
// that it allows, from version files, the lock file and the code.
//
// Where these name no engine or both, it picks none.
package target

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/deploy/layout"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/settings"
	"github.com/tfshift/tfshift/refactor/internal/treepath"
)

// pins holds the release that version files choose for each engine that they
// name. It is nil for one such as "latest".
type pins map[engine.Kind]*version.Version

var toolLine = regexp.MustCompile(`(?m)^\s*(terraform|opentofu)[ \t]+(\S+)`)

// pinsFor reads the version files nearest to a folder, as version managers do.
func pinsFor(ix *layout.Index, dir string) pins {
	for above := range treepath.UpFrom(dir) {
		found := pins{}
		for _, base := range slices.Backward(layout.VersionFiles) {
			name := path.Join(above, base)
			if !ix.Marks[name] {
				continue
			}
			data, _ := ix.Tree.ReadFile(name) // one that cannot be read pins no release
			text := strings.TrimSpace(strings.TrimPrefix(string(data), "\uFEFF"))
			if base != layout.ToolVersions {
				text = strings.TrimSuffix(base[1:], "-version") + " " + cmp.Or(text, "latest")
			}
			for _, match := range toolLine.FindAllStringSubmatch(text, -1) {
				found[settings.EngineNamed(match[1])] = newestAllowed(match[2])
			}
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

// Stated returns the engine that a version file or the lock file names for a folder.
func Stated(ix *layout.Index, dir string) engine.Kind {
	pinned := pinsFor(ix, dir)
	_, terraform := pinned[engine.Terraform]
	_, tofu := pinned[engine.OpenTofu]
	if name := path.Join(dir, layout.LockFile); terraform == tofu && ix.Marks[name] {
		data, _ := ix.Tree.ReadFile(name) // one that cannot be read names no engine
		terraform, tofu = bytes.Contains(data, []byte(`"registry.terraform.io/`)), bytes.Contains(data, []byte(`"registry.opentofu.org/`))
	}
	switch {
	case terraform == tofu:
		return engine.Either
	case tofu:
		return engine.OpenTofu
	}
	return engine.Terraform
}

// NeedsTofu reports whether a module has a file or syntax that only OpenTofu reads.
func NeedsTofu(module *config.Module) bool {
	for _, resource := range module.Resources {
		if resource.Enabled != nil {
			return true
		}
	}
	for _, call := range module.Calls {
		if call.Enabled != nil {
			return true
		}
	}
	for _, provider := range module.Providers {
		if provider.ForEach != nil {
			return true
		}
	}
	return HasTofuFiles(module) ||
		slices.ContainsFunc(module.Unmodelled, func(block *hclsyntax.Block) bool { return block.Type == "encryption" || block.Type == "language" })
}

// HasTofuFiles reports whether a module has a .tofu file.
func HasTofuFiles(module *config.Module) bool {
	return slices.ContainsFunc(module.Files, func(file *config.File) bool { return path.Ext(strings.TrimSuffix(file.Name, ".json")) == ".tofu" })
}

// KindOfBinary returns the engine that a program is named after.
func KindOfBinary(binary string) engine.Kind {
	return settings.EngineNamed(strings.TrimSuffix(path.Base(strings.ReplaceAll(binary, `\`, "/")), ".exe"))
}

// Of returns the engine, and the newest release that the pins of a folder and the constraints of its modules allow.
func Of(kind engine.Kind, ix *layout.Index, dir string, modules []*config.Module) engine.Target {
	target := engine.Target{Kind: kind}
	for pinnedKind, release := range pinsFor(ix, dir) {
		if kind == engine.Either || kind == pinnedKind {
			target.Newest = older(target.Newest, release)
		}
	}
	for _, module := range modules {
		for _, constraint := range module.RequiredVersions {
			target = Constrained(target, constraint)
		}
	}
	return target
}

// Constrained returns a target with no release that is too new for a version constraint.
func Constrained(target engine.Target, constraint string) engine.Target {
	target.Newest = older(target.Newest, newestAllowed(constraint))
	return target
}

func older(a, b *version.Version) *version.Version {
	if a == nil || b != nil && b.LessThan(a) {
		return b
	}
	return a
}

// newestAllowed returns the last release that a version constraint allows, or nil if there is no last one.
func newestAllowed(constraint string) *version.Version {
	constraints, _ := version.NewConstraint(constraint) // none, for a word such as "latest"
	ceiling := engine.Releases{}.Narrowed(constraints).Ceiling
	if ceiling.Version == nil {
		return nil
	}
	const last = 9999 // stands for the last release of a series
	n := ceiling.Version.Segments()
	switch {
	case ceiling.Inclusive:
	case n[2] > 0:
		n[2]--
	case n[1] > 0:
		n[1], n[2] = n[1]-1, last
	case n[0] > 0:
		n[0], n[1], n[2] = n[0]-1, last, last
	}
	return version.Must(version.NewVersion(fmt.Sprintf("%d.%d.%d", n[0], n[1], n[2])))
}
