package config

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/source"
)

// ProviderAddress returns what a provider block of a loaded module configures.
func ProviderAddress(block *hclsyntax.Block) ProviderRef { return new(decoder).providerRef(block) }

func (d *decoder) providerRef(block *hclsyntax.Block) ProviderRef {
	ref := ProviderRef{Name: block.Labels[0]}
	d.setString(&ref.Alias, argument(block, "alias"))
	return ref
}

func (d *decoder) provider(block *hclsyntax.Block) {
	ref := d.providerRef(block)
	// A default configuration always exists, so it can be overridden without a base.
	if (!d.override || ref.Alias != "") && !d.admits("provider "+ref.String(), headerOf(block)) {
		return
	}
	p := cmp.Or(d.module.Providers[ref], &Provider{Ref: ref, Block: block})
	p.ForEach = cmp.Or(argument(block, "for_each"), p.ForEach)
	p.Body = overridden(p.Body, d.ownBody(block, []string{"alias", "version", "for_each"}))
	d.module.Providers[ref] = p
}

func setsRequiredVersion(file *File) bool {
	return slices.ContainsFunc(file.Body.Blocks, func(block *hclsyntax.Block) bool {
		return block.Type == "terraform" && argument(block, "required_version") != nil
	})
}

// settings decodes a terraform block.
func (d *decoder) settings(block *hclsyntax.Block) {
	m := d.module
	for _, attr := range inOrder(block.Body.Attributes) {
		if attr.Name == "required_version" {
			var constraint string
			d.setString(&constraint, attr.Expr)
			m.RequiredVersions = append(m.RequiredVersions, constraint)
			continue
		}
		m.Unmodelled = append(m.Unmodelled, &hclsyntax.Block{
			Type: attr.Name, TypeRange: attr.NameRange, OpenBraceRange: attr.EqualsRange, CloseBraceRange: attr.Expr.Range(),
			Body: &hclsyntax.Body{Attributes: hclsyntax.Attributes{attr.Name: attr}, SrcRange: attr.SrcRange},
		})
	}
	for _, nested := range block.Body.Blocks {
		switch {
		case nested.Type == "backend" && len(nested.Labels) != 1:
			d.errorf(nested.DefRange(), "Wrong number of labels", "A backend block takes 1.")
		case nested.Type == "backend", nested.Type == "cloud":
			if d.override || d.unique("backend or cloud block", headerOf(nested)) {
				m.Backend = nested
			}
		case nested.Type == "required_providers":
			if d.override || d.unique("required_providers block", headerOf(nested)) {
				for _, attr := range inOrder(nested.Body.Attributes) {
					m.Requirements[attr.Name] = d.requirement(attr)
				}
			}
		default:
			m.Unmodelled = append(m.Unmodelled, nested)
		}
	}
}

func (d *decoder) requirement(attr *hclsyntax.Attribute) Requirement {
	r := Requirement{Source: attr.Name, Range: attr.SrcRange}
	if object, ok := attr.Expr.(*hclsyntax.ObjectConsExpr); ok {
		for _, item := range object.Items {
			var key string
			switch d.setString(&key, item.KeyExpr); key {
			case "source":
				d.setString(&r.Source, item.ValueExpr)
			case "version":
				d.setString(&r.Version, item.ValueExpr)
			case "configuration_aliases":
				for _, element := range d.list(item.ValueExpr) {
					r.Aliases = append(r.Aliases, d.providerUse(element).Alias)
				}
			}
		}
	} else {
		d.setString(&r.Version, attr.Expr)
	}
	r.Source = normalSource(r.Source)
	return r
}

// normalSource spells a provider's source as [Requirement] says.
func normalSource(text string) string {
	text = strings.ToLower(text)
	text = strings.TrimPrefix(strings.TrimPrefix(text, "registry.terraform.io/"), "registry.opentofu.org/")
	switch {
	case text == "terraform":
		return "terraform.io/builtin/terraform"
	case !strings.Contains(text, "/"):
		return "hashicorp/" + text
	}
	return text
}

// ProviderSource returns the source of the provider that has this local name,
// whether it is declared or implied, spelled as in [Requirement].
func (m *Module) ProviderSource(localName string) string {
	if r, ok := m.Requirements[localName]; ok {
		return r.Source
	}
	return normalSource(localName)
}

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
