package extract

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/rewrite"
)

// passing maps the new module's provider configurations to its caller's.
type passing map[config.ProviderRef]config.ProviderRef

// providers finds the configurations that the new module needs. A provider
// that it uses under just one alias becomes its default.
func (b *builder) providers() (passing, error) {
	used, err := b.usedProviders()
	if err != nil {
		return nil, err
	}
	hasCalls := slices.ContainsFunc(rewrite.Sorted(b.moved), func(name refs.Name) bool { return name.Kind == refs.Call })
	configurations := map[string]int{}
	for ref := range used {
		configurations[ref.Name]++
	}
	passed := passing{}
	for ref, arguments := range used {
		inner := ref
		if configurations[ref.Name] == 1 && ref.Alias != "" && !hasCalls {
			inner.Alias = ""
			for _, argument := range arguments {
				b.simplifyProvider(argument, ref.Name)
			}
		}
		passed[inner] = ref
	}
	if hasCalls && passed.argument() != "" {
		// Once a call lists its providers it inherits none, and the calls within may need any.
		for _, name := range b.knownProviders() {
			passed[config.ProviderRef{Name: name}] = config.ProviderRef{Name: name}
		}
	}
	return passed, nil
}

// providerArgument is where a resource names its provider.
type providerArgument struct {
	*hclsyntax.Attribute
	resourceType string
}

func (b *builder) simplifyProvider(argument providerArgument, name string) {
	if implied, _, _ := strings.Cut(argument.resourceType, "_"); implied == name {
		b.edits.Remove(argument.SrcRange)
	} else {
		b.edits.Replace(argument.Expr.Range(), name)
	}
}

func (b *builder) usedProviders() (map[config.ProviderRef][]providerArgument, error) {
	used := map[config.ProviderRef][]providerArgument{}
	for _, name := range rewrite.Sorted(b.moved) {
		var uses []config.ProviderUse
		var arguments []providerArgument
		if resource := b.Config.Resources[name.Resource]; resource != nil {
			uses = append(uses, resource.Provider)
			if argument := resource.Block.Body.Attributes["provider"]; argument != nil {
				arguments = append(arguments, providerArgument{argument, name.Resource.Type})
			}
		} else if call := b.Config.Calls[name.Name]; call != nil && name.Kind == refs.Call {
			uses = slices.Collect(maps.Values(call.Providers))
		}
		for _, use := range uses {
			if use.Key != nil {
				return nil, rewrite.Refuse(b.Declarations[name][0].NameRange(),
					name.String()+" picks an instance of a provider with for_each, which cannot be passed to a module whole.", "Leave this block where it is.")
			}
			used[use.ProviderRef] = append(used[use.ProviderRef], arguments...)
		}
	}
	maps.DeleteFunc(used, func(ref config.ProviderRef, _ []providerArgument) bool {
		return ref == config.ProviderRef{Name: "terraform"}
	})
	return used, nil
}

func (b *builder) knownProviders() []string {
	names := slices.Collect(maps.Keys(b.Config.Requirements))
	for ref := range b.Config.Providers {
		names = append(names, ref.Name)
	}
	return names
}

// argument returns the providers argument of the call, or "" if inheriting will do.
func (p passing) argument() string {
	var lines []string
	needed := false
	for inner, outer := range p {
		lines, needed = append(lines, inner.String()+" = "+outer.String()+"\n"), needed || outer.Alias != ""
	}
	if !needed {
		return ""
	}
	slices.Sort(lines)
	return "providers = {\n" + strings.Join(lines, "") + "}\n"
}

// requirements returns the new module's terraform block, or "".
func (b *builder) requirements(passed passing) string {
	aliases := map[string][]string{}
	for _, name := range b.functionProviders() {
		aliases[name] = nil
	}
	for inner := range passed {
		own := aliases[inner.Name]
		if inner.Alias != "" {
			own = append(own, inner.String())
		}
		aliases[inner.Name] = own
	}
	if len(aliases) == 0 {
		return ""
	}
	var text strings.Builder
	text.WriteString("terraform {\n")
	if len(b.Config.RequiredVersions) > 0 {
		fmt.Fprintf(&text, "required_version = %s\n\n", hclwrite.Quote(strings.Join(b.Config.RequiredVersions, ", ")))
	}
	text.WriteString("required_providers {\n")
	for _, name := range slices.Sorted(maps.Keys(aliases)) {
		fmt.Fprintf(&text, "%s = {\nsource = %s\n", name, hclwrite.Quote(b.providerSource(name)))
		if version := b.Config.Requirements[name].Version; version != "" {
			fmt.Fprintf(&text, "version = %s\n", hclwrite.Quote(version))
		}
		if len(aliases[name]) > 0 {
			fmt.Fprintf(&text, "configuration_aliases = [%s]\n", strings.Join(slices.Sorted(slices.Values(aliases[name])), ", "))
		}
		text.WriteString("}\n")
	}
	return text.String() + "}\n}\n"
}

// providerSource keeps a registry's host where the module spells one out, since
// to OpenTofu that makes it another provider.
func (b *builder) providerSource(name string) string {
	source := b.Config.ProviderSource(name)
	if requirement, declared := b.Config.Requirements[name]; declared {
		for _, host := range []string{"registry.terraform.io/", "registry.opentofu.org/"} {
			if strings.Contains(strings.ToLower(b.Tree.Text(requirement.Range)), `"`+host+source) {
				return host + source
			}
		}
	}
	return source
}

// functionProviders names the providers whose functions the new module calls.
func (b *builder) functionProviders() []string {
	var names []string
	for _, declaration := range b.declarations {
		node := hclsyntax.Node(declaration.Block)
		if declaration.Local != nil {
			node = declaration.Local
		}
		_ = hclsyntax.VisitAll(node, func(node hclsyntax.Node) hcl.Diagnostics {
			if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && strings.HasPrefix(call.Name, "provider::") {
				names = append(names, strings.Split(call.Name, "::")[1])
			}
			return nil
		})
	}
	return names
}
