package deploy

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
	"github.com/tfshift/tfshift/refactor/internal/engine"
)

const toolVersions = ".tool-versions"

var versionFiles = []string{".terraform-version", ".opentofu-version", toolVersions}

// pins holds the release that version files choose for each engine that they
// name. It is nil for one such as "latest".
type pins map[engine.Kind]*version.Version

var toolLine = regexp.MustCompile(`(?m)^\s*(terraform|opentofu)[ \t]+(\S+)`)

// pinsFor reads the version files nearest to a folder, as version managers do.
func (v *view) pinsFor(dir string) pins {
	for above := range upFrom(dir) {
		found := pins{}
		for _, base := range slices.Backward(versionFiles) {
			name := path.Join(above, base)
			if !v.marks[name] {
				continue
			}
			data, _ := v.tree.ReadFile(name) // one that cannot be read pins no release
			text := strings.TrimSpace(strings.TrimPrefix(string(data), "\uFEFF"))
			if base != toolVersions {
				text = strings.TrimSuffix(base[1:], "-version") + " " + cmp.Or(text, "latest")
			}
			for _, match := range toolLine.FindAllStringSubmatch(text, -1) {
				kind := engine.Terraform
				if match[1] == "opentofu" {
					kind = engine.OpenTofu
				}
				found[kind] = newestAllowed(match[2])
			}
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

// statedKind returns the engine that the user, a version file or the lock file names.
func (d *discovery) statedKind(v *view, dir string) engine.Kind {
	if kind := cmp.Or(d.opts.Engine, d.opts.Settings.Engine); kind != engine.Either {
		return kind
	}
	pinned := v.pinsFor(dir)
	_, terraform := pinned[engine.Terraform]
	_, tofu := pinned[engine.OpenTofu]
	if name := path.Join(dir, lockFile); terraform == tofu && v.marks[name] {
		data, _ := v.tree.ReadFile(name) // one that cannot be read names no engine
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

// needsTofu reports whether a module has a file or syntax that only OpenTofu reads.
func needsTofu(module *config.Module) bool {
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
	return slices.ContainsFunc(module.Files, isTofuFile) ||
		slices.ContainsFunc(module.Unmodelled, func(block *hclsyntax.Block) bool { return block.Type == "encryption" || block.Type == "language" })
}

func isTofuFile(file *config.File) bool {
	return path.Ext(strings.TrimSuffix(file.Name, ".json")) == ".tofu"
}

// targetOf returns the engine and the newest release that every pin and constraint allows.
func targetOf(kind engine.Kind, pinned pins, modules []*config.Module) engine.Target {
	target := engine.Target{Kind: kind}
	for pinnedKind, release := range pinned {
		if kind == engine.Either || kind == pinnedKind {
			target.Newest = older(target.Newest, release)
		}
	}
	for _, module := range modules {
		for _, constraint := range module.RequiredVersions {
			target.Newest = older(target.Newest, newestAllowed(constraint))
		}
	}
	return target
}

func older(a, b *version.Version) *version.Version {
	if a == nil || b != nil && b.LessThan(a) {
		return b
	}
	return a
}

var constraintPart = regexp.MustCompile(`^\s*(=|<=|<|~>|)\s*v?(\d+(\.\d+){0,2})(-[\w.]+)?\s*$`)

// newestAllowed returns the upper bound of a version constraint, or nil if it has none.
func newestAllowed(constraint string) *version.Version {
	const last = 9999 // stands for the last release of a series
	var newest *version.Version
	for part := range strings.SplitSeq(constraint, ",") {
		match := constraintPart.FindStringSubmatch(part)
		if match == nil {
			continue
		}
		bound, err := version.NewVersion(match[2])
		if err != nil {
			continue
		}
		n := bound.Segments()
		switch operator, given := match[1], strings.Count(match[2], ".")+1; {
		case operator == "~>" && given == 3:
			n[2] = last
		case operator == "~>":
			n[1], n[2] = last, last
		case operator != "<":
		case n[2] > 0:
			n[2]--
		case n[1] > 0:
			n[1], n[2] = n[1]-1, last
		case n[0] > 0:
			n[0], n[1], n[2] = n[0]-1, last, last
		}
		newest = older(newest, version.Must(version.NewVersion(fmt.Sprintf("%d.%d.%d", n[0], n[1], n[2]))))
	}
	return newest
}
