package config

import (
	"cmp"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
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
