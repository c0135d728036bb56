package restate

import (
	"bytes"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/internal/config"
)

// AfterInputs returns the object that is merged over a Terragrunt file's inputs if anything
// is written to it. It is nil if the file has no inputs, or they end with an object already.
func AfterInputs(file *config.File) *Site {
	inputs := file.Body.Attributes["inputs"]
	if inputs == nil {
		return nil
	}
	last, _ := lastOperand(inputs.Expr)
	if _, ok := last.(*hclsyntax.ObjectConsExpr); ok {
		return nil
	}
	return &Site{File: file, Range: inputs.Expr.Range(), kind: afterInputs}
}

// lastOperand returns the last argument of a call of merge, or else the expression itself.
func lastOperand(expr hclsyntax.Expression) (last hclsyntax.Expression, isMerge bool) {
	if call, ok := expr.(*hclsyntax.FunctionCallExpr); ok && call.Name == "merge" && !call.ExpandFinal && len(call.Args) > 0 {
		return call.Args[len(call.Args)-1], true
	}
	return expr, false
}

// mergeOver returns the edit that merges an object with some lines over the file's inputs.
func (w *writer) mergeOver(lines string) hclwrite.Edit {
	last, isMerge := lastOperand(w.File.Body.Attributes["inputs"].Expr)
	at := last.Range()
	indent, startsLine := w.indentAt(at.Start.Byte)
	object := indented("{\n"+lines+"\n}", indent)
	switch {
	case !isMerge:
		return hclwrite.Edit{Start: at.Start.Byte, End: at.End.Byte, Text: "merge(" + string(at.SliceBytes(w.File.Bytes)) + ", " + object + ")"}
	case !startsLine:
		return hclwrite.Edit{Start: at.End.Byte, End: at.End.Byte, Text: ", " + object}
	}
	rest := w.File.Bytes[at.End.Byte:w.Range.End.Byte]
	if i := bytes.IndexAny(rest, "\r\n"); i >= 0 && rest[0] == ',' && !bytes.Contains(rest[:i], []byte("/*")) { // a comment stays on its line
		return hclwrite.Edit{Start: at.End.Byte + i, End: at.End.Byte + i, Text: "\n" + indent + object + ","}
	}
	return hclwrite.Edit{Start: at.End.Byte, End: at.End.Byte, Text: ",\n" + indent + object}
}

// Inherit gives a site values that are not written in it, each as the text of an expression
// in its file's scope. They are read like its own entries, and never edited.
func (s *Site) Inherit(texts map[string]string) {
	s.inherited = map[string]*Entry{}
	for name, text := range texts {
		file := &config.File{Name: s.File.Name, Bytes: []byte(text)}
		if expr, diags := config.ParseExpression(file.Bytes, file.Name); !diags.HasErrors() {
			s.inherited[name] = &Entry{name, s.Range, expr, &Site{File: file, kind: object}}
		}
	}
}
