package transfer

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/eval"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Import is one instance of an import block.
type Import struct {
	Block *config.Import
	// To is the target. Where Unknown is set, it has no keys.
	To addr.Instance
	// Unknown says that the block's for_each, or a key of its target, is not known.
	Unknown bool
	// ID or Identity is its value, unless that is not to be had.
	ID, Identity *term.Term
	// Failure is the error that evaluating the block gives, or nil.
	Failure *ops.Failure
}

// Imports expands the import blocks of a graph's top module.
func Imports(g *graph.Graph) []Import {
	if len(g.Sources) == 0 {
		return nil
	}
	var imports []Import
	for _, block := range g.Sources[0].Config.Imports {
		imports = append(imports, Expand(g, block)...)
	}
	return imports
}

// Targets holds the imports of a graph by what they are aimed at.
type Targets struct {
	exact map[addr.Instance]Import
	// vague holds, by resource block, those whose keys are not known.
	vague map[addr.Instance]Import
}

// TargetsOf indexes the result of [Imports].
func TargetsOf(g *graph.Graph) Targets {
	t := Targets{map[addr.Instance]Import{}, map[addr.Instance]Import{}}
	for _, i := range Imports(g) {
		if i.Unknown {
			t.vague[i.To] = Import{Block: i.Block, To: i.To, Unknown: true}
		} else {
			t.exact[i.To] = i
		}
	}
	return t
}

// Of returns the import that is aimed at an instance, or else one that may be, which has no ID.
func (t Targets) Of(address addr.Instance) (i Import, found bool) {
	i, found = t.exact[address]
	if !found {
		i, found = t.vague[address.Static()]
	}
	return i, found
}

// Expand returns the instances that an import block has, or would have, in the top module.
func Expand(g *graph.Graph, block *config.Import) (imports []Import) {
	unknown := Import{Block: block, To: StaticTarget(block), Unknown: true}
	defer ops.CatchLimit(func(*ops.LimitError) { imports = []Import{unknown} })
	if block.ForEach == nil {
		return []Import{instantiate(g, block)}
	}
	collection := g.Top.Evaluate(block.ForEach)
	members := g.Machine.Folding().Rewrite(collection.Value).Members()
	if members == nil || collection.Failure != nil {
		unknown.Failure = collection.Failure
		return []Import{unknown}
	}
	for i, value := range members.Args() {
		key := term.Int(i)
		switch {
		case members.IsMapping():
			key = term.String(members.Keys()[i])
		case members.Op() == term.OpSet:
			key = value
		}
		imports = append(imports, instantiate(g, block, eval.Binding{Name: "each", Value: term.Object(map[string]*term.Term{"key": key, "value": value})}))
	}
	return imports
}

func instantiate(g *graph.Graph, block *config.Import, each ...eval.Binding) Import {
	result := Import{Block: block}
	value := func(expr hclsyntax.Expression) *term.Term {
		if expr == nil {
			return nil
		}
		outcome := g.Top.Evaluate(expr, each...)
		if outcome.Failure != nil {
			result.Failure = outcome.Failure
			return nil
		}
		return outcome.Value
	}
	result.ID, result.Identity = value(block.ID), value(block.Identity)
	traversal := traversalOf(block.To, func(expr hclsyntax.Expression) *term.Term {
		key := value(expr)
		if key == nil || !key.IsPrimitive() {
			result.Unknown = true
			return term.Int(0)
		}
		return key
	})
	to, err := addr.FromTraversal(traversal)
	if err != nil || result.Unknown {
		to, result.Unknown = StaticTarget(block), true
	}
	result.To = to
	return result
}

// StaticTarget returns the resource block that an import is aimed at.
func StaticTarget(block *config.Import) addr.Instance {
	address, _ := addr.FromTraversal(traversalOf(block.To, func(hclsyntax.Expression) *term.Term { return term.Int(0) })) // loading checked it
	return address.Static()
}

func traversalOf(expr hclsyntax.Expression, key func(hclsyntax.Expression) *term.Term) hcl.Traversal {
	switch expr := expr.(type) {
	case *hclsyntax.IndexExpr:
		return append(slices.Clip(traversalOf(expr.Collection, key)), hcl.TraverseIndex{Key: key(expr.Key).Value()})
	case *hclsyntax.RelativeTraversalExpr:
		return slices.Concat(traversalOf(expr.Source, key), expr.Traversal)
	}
	traversal, _ := hcl.AbsTraversalForExpr(expr)
	return traversal
}
