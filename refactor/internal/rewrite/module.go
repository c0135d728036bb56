package rewrite

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/refs"
)

// Module is the syntax of one folder.
type Module struct {
	Dir string
	// Files includes those that only one engine reads.
	Files []*config.File
	// Declarations has several for a name that is overridden, or that each engine has its own file for.
	Declarations map[refs.Name][]Declaration
	// Uses are the references in Files.
	Uses []refs.Use
}

// Declaration is a block, or one argument of a locals block.
type Declaration struct {
	Block *hclsyntax.Block
	Local *hclsyntax.Attribute
	// Scoped says that it is a data source within a check block.
	Scoped bool
}

// Range returns the whole declaration.
func (d Declaration) Range() hcl.Range {
	if d.Local != nil {
		return d.Local.SrcRange
	}
	return d.Block.Range()
}

// Has reports whether it is a block that sets an argument.
func (d Declaration) Has(argument string) bool {
	return d.Local == nil && d.Block.Body.Attributes[argument] != nil
}

// NameRange returns the declared name, with any quotes.
func (d Declaration) NameRange() hcl.Range {
	if d.Local != nil {
		return d.Local.NameRange
	}
	return d.Block.LabelRanges[len(d.Block.LabelRanges)-1]
}

// Module reads the module in a folder.
func (f *Files) Module(dir string) (*Module, error) {
	files, err := f.In(dir, config.IsConfigFile)
	if err != nil {
		return nil, err
	}
	m := &Module{Dir: dir, Files: files, Declarations: map[refs.Name][]Declaration{}}
	for _, file := range files {
		for _, block := range file.Body.Blocks {
			m.declare(block, false)
		}
		m.Uses = append(m.Uses, refs.Uses(file.Body)...)
	}
	return m, nil
}

func (m *Module) declare(block *hclsyntax.Block, scoped bool) {
	add := func(name refs.Name, local *hclsyntax.Attribute) {
		m.Declarations[name] = append(m.Declarations[name], Declaration{block, local, scoped})
	}
	switch name := declaredBy(block); {
	case name.Kind != refs.Invalid:
		add(name, nil)
	case block.Type == "locals":
		for _, local := range block.Body.Attributes {
			add(refs.Name{Kind: refs.Local, Name: local.Name}, local)
		}
	case block.Type == "check":
		for _, nested := range block.Body.Blocks {
			m.declare(nested, true)
		}
	}
}

var blockKinds = map[string]refs.Kind{"variable": refs.Variable, "output": refs.Output, "module": refs.Call}

func declaredBy(block *hclsyntax.Block) refs.Name {
	if resource, ok := config.ResourceAddress(block); ok {
		return refs.Name{Kind: refs.Resource, Resource: resource}
	}
	if kind, ok := blockKinds[block.Type]; ok && len(block.Labels) == 1 {
		return refs.Name{Kind: kind, Name: block.Labels[0]}
	}
	return refs.Name{}
}

// Owner returns the declaration that holds a reference. Its kind is
// [refs.Invalid] in a block that declares no name, such as a provider or a test.
func Owner(use refs.Use) refs.Name {
	argument, blocks := use.Argument()
	switch {
	case len(blocks) == 0:
		return refs.Name{}
	case blocks[0].Type == "locals":
		return refs.Name{Kind: refs.Local, Name: argument.Name}
	}
	return declaredBy(blocks[0])
}

// RunsAtDestroy reports whether a reference is in a provisioner that runs when
// its resource is destroyed, which may read only self, count.index, each.key and paths.
func RunsAtDestroy(use refs.Use) bool {
	_, blocks := use.Argument()
	return slices.ContainsFunc(blocks, func(block *hclsyntax.Block) bool {
		when := block.Body.Attributes["when"]
		return block.Type == "provisioner" && when != nil && hcl.ExprAsKeyword(when.Expr) == "destroy"
	})
}

// Literal returns the value of an expression that is a constant string, or else "".
func Literal(expr hclsyntax.Expression) string {
	if value, _ := expr.Value(nil); value.Type() == cty.String && value.IsKnown() && !value.IsNull() {
		return value.AsString()
	}
	return ""
}

// Blocks returns the top-level blocks of one type.
func (m *Module) Blocks(blockType string) []*hclsyntax.Block {
	var blocks []*hclsyntax.Block
	for _, file := range m.Files {
		blocks = append(blocks, config.BlocksOf(file.Body, blockType)...)
	}
	return blocks
}
