// Package provider answers questions about resource types without running a
// provider: what identifies an object, how it is imported, what an import
// loses, and which attributes have a known type.
//
// The answers are data, in the HCL files under table/, which users extend with
// the same blocks. Nothing is guessed from a name: what the table does not hold
// is reported as not known. Expressions are returned unevaluated.
package provider

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/addr"
)

// The kinds of block that a table is made of.
const (
	resourceBlock = "resource_type"
	dataBlock     = "data_source"
	providerBlock = "provider"
)

// key names a block by its kind and label.
type key struct{ kind, name string }

// entry is one decoded block. Only the fields of its kind are set.
type entry struct {
	body *hclsyntax.Body

	attributes  map[string]cty.Type
	sensitive   []string
	schemaTyped *bool
	dynamic     []string
	resource    *Type

	scope         []string
	verbatim      []string
	plansDefaults bool
	idSuffix      hclsyntax.Expression
}

// Table is an immutable set of entries, safe for concurrent use.
type Table struct {
	extensions map[key]*entry
}

// Builtin returns the embedded table. An entry is parsed when first asked for.
func Builtin() *Table { return &Table{} }

// absent stands for every entry that a table lacks.
var absent = &entry{body: &hclsyntax.Body{}}

func (t *Table) entry(kind, name string) *entry {
	if e, ok := t.extensions[key{kind, name}]; ok {
		return e
	}
	if load, ok := embedded()[key{kind, name}]; ok {
		return load()
	}
	return absent
}

// providerOf returns the entry of the provider that a type's prefix names.
func (t *Table) providerOf(resourceType string) *entry {
	name, _, _ := strings.Cut(resourceType, "_")
	return t.entry(providerBlock, name)
}

// Extend returns t with resource_type, data_source and provider blocks added.
// A block for an existing entry replaces only the arguments, and the kinds of
// nested block, that it sets. Blocks with errors are left out.
func (t *Table) Extend(blocks hclsyntax.Blocks) (*Table, hcl.Diagnostics) {
	extended := &Table{extensions: map[key]*entry{}}
	maps.Copy(extended.extensions, t.extensions)
	seen := map[key]hcl.Range{}
	var diags hcl.Diagnostics
	for _, block := range blocks {
		if !slices.Contains([]string{resourceBlock, dataBlock, providerBlock}, block.Type) || len(block.Labels) != 1 {
			diags = append(diags, problem(block.DefRange(), "Invalid provider table entry",
				`An entry is a resource_type, data_source or provider block with one label, such as resource_type "aws_vpc".`))
			continue
		}
		k := key{block.Type, block.Labels[0]}
		if first, ok := seen[k]; ok {
			diags = append(diags, problem(block.DefRange(), "Duplicate provider table entry",
				fmt.Sprintf("%s %q is already described at %s.", k.kind, k.name, first)))
			continue
		}
		seen[k] = block.DefRange()
		e, more := decode(k.kind, override(t.entry(k.kind, k.name).body, block.Body))
		diags = append(diags, more...)
		if !more.HasErrors() {
			extended.extensions[k] = e
		}
	}
	return extended, diags
}

// override merges two bodies as Terraform merges an override file.
func override(base, over *hclsyntax.Body) *hclsyntax.Body {
	merged := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}, SrcRange: over.SrcRange, EndRange: over.EndRange}
	maps.Copy(merged.Attributes, base.Attributes)
	maps.Copy(merged.Attributes, over.Attributes)
	for _, block := range base.Blocks {
		if !slices.ContainsFunc(over.Blocks, func(b *hclsyntax.Block) bool { return b.Type == block.Type }) {
			merged.Blocks = append(merged.Blocks, block)
		}
	}
	merged.Blocks = append(merged.Blocks, over.Blocks...)
	return merged
}

// Attribute returns the type of an attribute, and whether the provider marks it
// sensitive. The type is cty.DynamicPseudoType if the attribute is not known.
func (t *Table) Attribute(mode addr.Mode, resourceType, name string) (ty cty.Type, sensitive, known bool) {
	kind := resourceBlock
	switch mode {
	case addr.Managed:
	case addr.Data:
		kind = dataBlock
	case addr.Ephemeral:
		return cty.DynamicPseudoType, false, false
	}
	own := t.entry(kind, resourceType)
	sensitive = slices.Contains(own.sensitive, name)
	ty, known = own.attributes[name]
	if known {
		return ty, sensitive, true
	}
	ty, known = t.providerOf(resourceType).attributes[name]
	if known {
		return ty, sensitive, true
	}
	return cty.DynamicPseudoType, sensitive, false
}

// SchemaTyped reports whether the provider surely converts an argument to a
// fixed type, so that 1 and "1", or a tuple and a list, are alike.
func (t *Table) SchemaTyped(resourceType, argument string) bool {
	own := t.entry(resourceBlock, resourceType)
	typed := own.schemaTyped
	if typed == nil {
		typed = t.providerOf(resourceType).schemaTyped
	}
	return typed != nil && *typed && !slices.Contains(own.dynamic, argument)
}

// Verbatim reports whether the provider stores an argument just as it is given,
// so that no other value can plan as unchanged.
func (t *Table) Verbatim(resourceType, argument string) bool {
	return slices.Contains(t.providerOf(resourceType).verbatim, argument)
}

// PlansDefaults reports whether a plan shows the value of every argument that
// is not set, so that what it leaves to the provider is never an argument.
func (t *Table) PlansDefaults(resourceType string) bool {
	return t.providerOf(resourceType).plansDefaults
}

// Type returns the entry of a managed resource type, or nil if there is none.
func (t *Table) Type(resourceType string) *Type {
	own := t.entry(resourceBlock, resourceType).resource
	suffix := t.providerOf(resourceType).idSuffix
	if own == nil || own.Import == nil || own.Global || suffix == nil {
		return own
	}
	regional, how := *own, *own.Import
	how.Suffix = suffix
	regional.Import = &how
	return &regional
}

// Scope returns the arguments and nested blocks of a provider configuration
// that say where its objects live. It is nil for a provider that is not known,
// and empty for one whose objects live nowhere but in the state.
func (t *Table) Scope(providerName string) []string {
	return t.entry(providerBlock, providerName).scope
}
