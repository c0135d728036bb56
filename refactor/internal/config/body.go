package config

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// without returns a copy of body that lacks the given arguments and block types.
func without(body *hclsyntax.Body, arguments, blocks []string) *hclsyntax.Body {
	rest := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}, SrcRange: body.SrcRange, EndRange: body.EndRange}
	for name, attr := range body.Attributes {
		if !slices.Contains(arguments, name) {
			rest.Attributes[name] = attr
		}
	}
	for _, block := range body.Blocks {
		if !slices.Contains(blocks, block.Type) {
			rest.Blocks = append(rest.Blocks, block)
		}
	}
	return rest
}

// ownBody returns what a block holds besides the language's meta-arguments and
// meta-blocks. A "_" block adds to it, which is how those names are escaped.
func (d *decoder) ownBody(block *hclsyntax.Block, arguments []string, blocks ...string) *hclsyntax.Body {
	isMeta := func(name string) bool { return block.Body.Attributes[name] != nil }
	if len(block.Body.Blocks) == 0 && !slices.ContainsFunc(arguments, isMeta) {
		return block.Body
	}
	body := without(block.Body, arguments, append(blocks, "_"))
	escape := d.single(block, "_")
	if escape == nil {
		return body
	}
	for _, attr := range inOrder(escape.Body.Attributes) {
		if first := body.Attributes[attr.Name]; first != nil {
			d.errorf(attr.NameRange, "Duplicate argument", "%q was already set at %s.", attr.Name, first.NameRange)
		}
		body.Attributes[attr.Name] = attr
	}
	body.Blocks = append(body.Blocks, escape.Body.Blocks...)
	return body
}

// single returns the nested block of a type that may occur once, or nil.
func (d *decoder) single(block *hclsyntax.Block, blockType string) *hclsyntax.Block {
	var found *hclsyntax.Block
	for _, nested := range block.Body.Blocks {
		if nested.Type != blockType {
			continue
		}
		if found != nil {
			d.errorf(headerOf(nested), "Duplicate block", "There is already a %s block at %s.", blockType, headerOf(found))
		}
		found = nested
	}
	return found
}

// overridden returns base, which may be nil, with each argument and each type
// of nested block replaced whole. One replaces the other of the same name, since
// JSON spells both alike.
func overridden(base, override *hclsyntax.Body) *hclsyntax.Body {
	if base == nil {
		return override
	}
	names := slices.Collect(maps.Keys(override.Attributes))
	for _, block := range override.Blocks {
		names = append(names, EffectiveType(block))
	}
	merged := without(base, names, nil)
	merged.Blocks = slices.DeleteFunc(merged.Blocks, func(block *hclsyntax.Block) bool {
		return slices.Contains(names, EffectiveType(block))
	})
	maps.Copy(merged.Attributes, override.Attributes)
	merged.Blocks = append(merged.Blocks, override.Blocks...)
	return merged
}

// EffectiveType is a block's type, or the type that a dynamic block generates.
func EffectiveType(block *hclsyntax.Block) string {
	if block.Type == "dynamic" && len(block.Labels) == 1 {
		return block.Labels[0]
	}
	return block.Type
}

// BlocksOf returns a body's blocks of one type.
func BlocksOf(body *hclsyntax.Body, blockType string) []*hclsyntax.Block {
	var blocks []*hclsyntax.Block
	for _, block := range body.Blocks {
		if block.Type == blockType {
			blocks = append(blocks, block)
		}
	}
	return blocks
}
