package config

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// This file holds the facts of the language that whatever edits a tree needs too.

// IsVarFile reports whether a file is named like one that holds values of variables.
func IsVarFile(name string) bool { return path.Ext(strings.TrimSuffix(name, ".json")) == ".tfvars" }

// IsTestFile reports whether a file is named like a test of either engine, in native syntax.
func IsTestFile(name string) bool {
	return strings.HasSuffix(name, ".tftest.hcl") || strings.HasSuffix(name, ".tofutest.hcl")
}

// IsReservedVariable reports whether a word has a meaning of its own in a module block.
func IsReservedVariable(name string) bool { return slices.Contains(reservedVariables, name) }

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

// QuoteJSON returns text as a JSON string. Operators such as && stay readable.
func QuoteJSON(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(out.String(), "\n")
}
