package advise

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// literal returns a constant as HCL on one line, if it is short and may be shown.
func literal(value *term.Term) (string, bool) {
	const longest = 120
	if !value.Known() || value.Has(term.Sensitive) || value.Size() > longest {
		return "", false
	}
	text := spell(value)
	return text, len(text) <= longest && !strings.Contains(text, "`")
}

func spell(value *term.Term) string {
	if !value.IsMapping() && !value.IsSequence() {
		return hclwrite.Literal(value.Value())
	}
	parts := make([]string, len(value.Args()))
	for i, member := range value.Args() {
		parts[i] = spell(member)
	}
	if value.IsSequence() {
		return "[" + strings.Join(parts, ", ") + "]"
	}
	if len(parts) == 0 {
		return "{}"
	}
	for i, key := range value.Keys() {
		if !hclsyntax.ValidIdentifier(key) || key == "for" {
			key = hclwrite.Quote(key)
		}
		parts[i] = key + " = " + parts[i]
	}
	return "{ " + strings.Join(parts, ", ") + " }"
}
