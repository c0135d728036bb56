package hclwrite

import (
	"slices"

	layout "github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// Format returns new text laid out as by terraform fmt.
func Format(text string) string { return string(format([]byte(text))) }

// format changes only the spaces between tokens.
func format(src []byte) []byte {
	start := textStart(src)
	return slices.Concat(src[:start], layout.Format(src[start:]))
}

// Literal returns the native syntax for a known, unmarked value. In a string,
// what would start a template sequence is escaped.
func Literal(value cty.Value) string { return string(layout.TokensForValue(value).Bytes()) }

// Quote is [Literal] for a string.
func Quote(text string) string { return Literal(cty.StringVal(text)) }
