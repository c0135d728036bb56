package config

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// File returns the module's file with that [File.Name], or nil.
func (m *Module) File(name string) *File {
	if i := slices.IndexFunc(m.Files, func(file *File) bool { return file.Name == name }); i >= 0 {
		return m.Files[i]
	}
	return nil
}

// ReadsFiles reports whether other files than its own may affect the module:
// it calls a function that can read one, or has a data block.
func (m *Module) ReadsFiles() bool {
	m.readsFilesOnce.Do(func() { m.readsFiles = slices.ContainsFunc(m.Files, readsFiles) })
	return m.readsFiles
}

func readsFiles(file *File) bool {
	isData := func(block *hclsyntax.Block) bool { return block.Type == "data" }
	found := slices.ContainsFunc(file.Body.Blocks, func(block *hclsyntax.Block) bool {
		return isData(block) || block.Type == "check" && slices.ContainsFunc(block.Body.Blocks, isData)
	})
	if found {
		return true
	}
	_ = hclsyntax.VisitAll(file.Body, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, ok := node.(*hclsyntax.FunctionCallExpr); ok {
			name := strings.TrimPrefix(call.Name, "core::")
			found = found || strings.HasPrefix(name, "file") || name == "templatefile" || name == "templatestring"
		}
		return nil
	})
	return found
}
