package refs

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Use is one reference, with what an edit has to know of its surroundings.
type Use struct {
	Name Name
	// Head holds the steps that spell the name, and Tail those that follow it.
	Head, Tail []Step
	// Expr is the whole chain, and Parents are the blocks, arguments and
	// expressions around it, outermost first.
	Expr    hclsyntax.Expression
	Parents []hclsyntax.Node
}

// Range returns where the name is spelled.
func (u Use) Range() hcl.Range { return hcl.RangeBetween(u.Head[0].Range, u.Head[len(u.Head)-1].Range) }

// Argument returns the argument that holds the reference, and the blocks around
// that, outermost first. They are nil if the search began within an expression.
func (u Use) Argument() (*hclsyntax.Attribute, []*hclsyntax.Block) {
	var blocks []*hclsyntax.Block
	for _, parent := range u.Parents {
		switch node := parent.(type) {
		case *hclsyntax.Block:
			blocks = append(blocks, node)
		case *hclsyntax.Attribute:
			return node, blocks
		}
	}
	return nil, nil
}

// Uses returns the references in a file's body, a top-level block or an
// expression, in the order of the source. The addresses in moved, removed and
// import blocks are not references, though the keys of an import's may hold some.
func Uses(node hclsyntax.Node) []Use {
	var finder useFinder
	_ = hclsyntax.Walk(node, &finder) // the finder reports nothing
	slices.SortFunc(finder.uses, func(a, b Use) int { return cmp.Compare(a.Head[0].Range.Start.Byte, b.Head[0].Range.Start.Byte) })
	return finder.uses
}

type useFinder struct {
	parents []hclsyntax.Node
	uses    []Use
}

func (f *useFinder) Enter(node hclsyntax.Node) hcl.Diagnostics {
	switch expr := node.(type) {
	case *hclsyntax.ScopeTraversalExpr:
		f.add(Complete(expr, f.parents))
	case *hclsyntax.TemplateExpr:
		if reference := f.quotedDependency(expr); reference != nil {
			f.add(reference, f.parents)
		}
	}
	f.parents = append(f.parents, node)
	return nil
}

func (f *useFinder) Exit(hclsyntax.Node) hcl.Diagnostics {
	f.parents = f.parents[:len(f.parents)-1]
	return nil
}

func (f *useFinder) add(chain hclsyntax.Expression, parents []hclsyntax.Node) {
	steps := Chain(chain)
	name, length := NameOf(steps)
	use := Use{Name: name, Head: steps[:length], Tail: steps[length:], Expr: chain, Parents: slices.Clone(parents)}
	if !use.isShadowed() && !use.isKeyword() {
		f.uses = append(f.uses, use)
	}
}

// quotedDependency reads an element of depends_on that is written as a string, as it was in Terraform 0.11.
func (f *useFinder) quotedDependency(template *hclsyntax.TemplateExpr) hclsyntax.Expression {
	if len(f.parents) < 2 || !template.IsStringLiteral() {
		return nil
	}
	argument, ok := f.parents[len(f.parents)-2].(*hclsyntax.Attribute)
	literal := template.Parts[0].(*hclsyntax.LiteralValueExpr)
	if !ok || argument.Name != "depends_on" || literal.Val.Type() != cty.String {
		return nil
	}
	traversal, diags := hclsyntax.ParseTraversalAbs([]byte(literal.Val.AsString()), literal.SrcRange.Filename, literal.SrcRange.Start)
	if diags.HasErrors() {
		return nil
	}
	return &hclsyntax.ScopeTraversalExpr{Traversal: traversal, SrcRange: template.SrcRange}
}

func (u Use) isShadowed() bool {
	word := u.Head[0].Name
	for _, parent := range u.Parents {
		if scope, ok := parent.(hclsyntax.ChildScope); ok {
			if _, bound := scope.LocalNames[word]; bound {
				return true
			}
		}
	}
	argument, blocks := u.Argument()
	for i, block := range blocks {
		if block.Type == "dynamic" && len(block.Labels) == 1 && Iterator(block) == word && (i < len(blocks)-1 || argument.Name != "for_each") {
			return true
		}
	}
	return false
}

// addresses lists the arguments that hold an address and no value.
var addresses = map[string][]string{"moved": {"from", "to"}, "removed": {"from"}, "import": {"to"}}

// isKeyword reports whether the words are a type, a provider, an address or the like.
func (u Use) isKeyword() bool {
	argument, blocks := u.Argument()
	if len(blocks) == 0 {
		return false
	}
	for _, parent := range u.Parents {
		if index, ok := parent.(*hclsyntax.IndexExpr); ok && index.BracketRange.ContainsOffset(u.Head[0].Range.Start.Byte) {
			return false
		}
	}
	kind := blocks[len(blocks)-1].Type
	if !isLanguageBlock(blocks) {
		return false
	}
	return slices.Contains(notExpressions[kind], argument.Name) || slices.Contains(addresses[kind], argument.Name)
}

// isLanguageBlock tells the innermost of some nested blocks from one that a
// provider defines, which may be called output or variable too.
func isLanguageBlock(blocks []*hclsyntax.Block) bool {
	return len(blocks) == 1 || blocks[0].Type == "check" && len(blocks) == 2 ||
		slices.Contains([]string{"lifecycle", "provisioner", "dynamic", "action_trigger"}, blocks[len(blocks)-1].Type)
}
