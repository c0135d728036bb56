package readers

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/migrate/outputs"
	"github.com/tfshift/tfshift/refactor/internal/refs"
)

// withLookupsAsSteps returns files in which lookup(a.b, "c", d) reads as
// try(a.b["c"], d), so that its key is followed like any other step. keys holds those steps.
func withLookupsAsSteps(files []*config.File) (_ []*config.File, keys map[place]bool) {
	files, keys = slices.Clone(files), map[place]bool{}
	for i, file := range files {
		if file.JSON || !bytes.Contains(file.Bytes, []byte("lookup")) {
			continue
		}
		parsed, _ := hclsyntax.ParseConfig(file.Bytes, file.Name, hcl.InitialPos) // again, since the loader's syntax is shared
		own := *file
		own.Body = parsed.Body.(*hclsyntax.Body) //nolint:forcetypeassert // the parser makes no other
		_ = hclsyntax.VisitAll(own.Body, func(node hclsyntax.Node) hcl.Diagnostics {
			if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && isPlainLookup(call, file.Bytes) {
				from, key := call.Args[0], call.Args[1]
				step := key.Range()
				step.Start = from.Range().End
				name, _ := key.Value(nil)
				indexed := &hclsyntax.RelativeTraversalExpr{
					Source: from, Traversal: hcl.Traversal{hcl.TraverseIndex{Key: name, SrcRange: step}}, SrcRange: hcl.RangeBetween(from.Range(), step),
				}
				keys[place{file.Name, step.Start.Byte}] = true
				call.Name, call.Args = "try", append([]hclsyntax.Expression{indexed}, call.Args[2:]...)
			}
			return nil
		})
		files[i] = &own
	}
	return files, keys
}

// isPlainLookup reports whether a call looks a literal key up in a reference, with no comment between them.
func isPlainLookup(call *hclsyntax.FunctionCallExpr, src []byte) bool {
	if call.Name != "lookup" || len(call.Args) < 2 || refs.Chain(call.Args[0]) == nil {
		return false
	}
	key, isTemplate := call.Args[1].(*hclsyntax.TemplateExpr)
	return isTemplate && key.IsStringLiteral() && strings.TrimSpace(string(src[call.Args[0].Range().End.Byte:key.SrcRange.Start.Byte])) == ","
}

// spell writes a path in place of some steps, given the last of them.
func (x *Index) spell(path outputs.Path, last refs.Step) string {
	if !x.lookups[placeOf(last)] {
		return "." + string(path)
	}
	steps := path.Steps()
	outer, key := steps[:len(steps)-1], steps[len(steps)-1]
	return strings.Join(append([]string{""}, outer...), ".") + ", " + strconv.Quote(key)
}
