package prove

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/config"
)

// spelling returns a part of a file without its comments and layout.
func spelling(file *config.File, at hcl.Range) string {
	return spellingWithout(file, at, func(hclsyntax.Token) bool { return false })
}

func spellingWithout(file *config.File, at hcl.Range, skip func(hclsyntax.Token) bool) string {
	if file == nil {
		return ""
	}
	text := at.SliceBytes(file.Bytes)
	if file.JSON {
		return string(text)
	}
	tokens, _ := hclsyntax.LexConfig(text, "", hcl.InitialPos)
	var words []string
	for _, token := range tokens {
		if token.Type != hclsyntax.TokenComment && token.Type != hclsyntax.TokenNewline && !skip(token) {
			words = append(words, string(token.Bytes))
		}
	}
	return strings.Join(words, "\x00")
}
