package draft

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/config"
)

// Comments returns the comments within a range, one to a line, to stand in for a block that is deleted.
func Comments(file *config.File, at hcl.Range) string {
	tokens, _ := hclsyntax.LexConfig(at.SliceBytes(file.Bytes), "", hcl.InitialPos)
	var comments []string
	for _, token := range tokens {
		if token.Type == hclsyntax.TokenComment {
			comments = append(comments, strings.TrimSpace(string(token.Bytes)))
		}
	}
	return strings.Join(comments, "\n")
}
