package hclwrite

import (
	layout "github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// Literal returns the native syntax for a known, unmarked value. In a string,
// what would start a template sequence is escaped.
func Literal(value cty.Value) string { return string(layout.TokensForValue(value).Bytes()) }
