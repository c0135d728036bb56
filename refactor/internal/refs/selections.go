package refs

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// Selections returns the steps that select an attribute of an instance of a
// block, such as an output of a module call. Among the uses of one module, it
// follows the instances through locals, for_each, loops, splats and the functions
// that only regroup them. It misses what takes any other way. exported says that
// an output holds whole instances.
func Selections(uses []Use, block Name, repeated bool) (steps []Step, exported bool) {
	f := &flow{uses: uses, followed: map[Name]bool{}}
	depth := 0
	if repeated {
		depth = 1
	}
	f.name(block, depth)
	return f.found, f.exported
}

// flow follows values. A depth counts the collections around the instances in one.
type flow struct {
	uses     []Use
	followed map[Name]bool
	found    []Step
	exported bool
}

func (f *flow) name(name Name, depth int) {
	if f.followed[name] {
		return
	}
	f.followed[name] = true
	for _, use := range f.uses {
		if use.Name == name {
			f.chain(use.Expr, use.Tail, use.Parents, depth)
		}
	}
}

// chain follows a value through the steps that end an expression.
func (f *flow) chain(expr hclsyntax.Expression, steps []Step, parents []hclsyntax.Node, depth int) {
	var splats []*hclsyntax.SplatExpr
	for _, step := range steps {
		for len(splats) > 0 && splats[len(splats)-1].SrcRange.End.Byte <= step.Range.Start.Byte {
			splats, depth = splats[:len(splats)-1], depth+1
		}
		switch {
		case step.Kind == Splat:
			splats, depth = append(splats, step.Splat), max(depth-1, 0)
		case depth > 0:
			depth--
		default:
			f.found = append(f.found, step)
			return
		}
	}
	f.outward(expr, parents, depth+len(splats))
}

// regrouping holds the functions that pass instances on, and the depth that each takes away.
var regrouping = map[string]int{
	"values": 0, "try": 0, "coalesce": 0, "concat": 0, "merge": 0, "tolist": 0, "tomap": 0, "one": 1, "element": 1, "lookup": 1,
}

// outward follows a value into the expression or argument around it.
func (f *flow) outward(expr hclsyntax.Expression, parents []hclsyntax.Node, depth int) {
	if len(parents) == 0 {
		return
	}
	around := parents[:len(parents)-1]
	onward := func(operand hclsyntax.Expression, depth int) {
		whole, outer := Complete(operand, around)
		f.chain(whole, Chain(whole), outer, depth)
	}
	switch parent := parents[len(parents)-1].(type) {
	case *hclsyntax.ParenthesesExpr, *hclsyntax.TemplateWrapExpr, *hclsyntax.ConditionalExpr:
		onward(parent.(hclsyntax.Expression), depth)
	case *hclsyntax.TupleConsExpr:
		onward(parent, depth+1)
	case *hclsyntax.FunctionCallExpr:
		if less, passes := regrouping[parent.Name]; passes && less <= depth {
			onward(parent, depth-less)
		}
	case *hclsyntax.ForExpr:
		if parent.CollExpr == expr && depth > 0 {
			f.loop(parent, parents, depth)
		}
	case hclsyntax.ChildScope:
		if loop := around[len(around)-1].(*hclsyntax.ForExpr); loop.ValExpr == expr {
			around = around[:len(around)-1]
			onward(loop, depth+1)
		}
	case *hclsyntax.Attribute:
		f.argument(Use{Parents: parents}, depth)
	}
}

func (f *flow) loop(loop *hclsyntax.ForExpr, parents []hclsyntax.Node, depth int) {
	for _, part := range []hclsyntax.Expression{loop.KeyExpr, loop.ValExpr, loop.CondExpr} {
		if part == nil {
			continue
		}
		for _, use := range Uses(part) {
			if use.Head[0].Name == loop.ValVar {
				around := slices.Concat(parents, []hclsyntax.Node{hclsyntax.ChildScope{Expr: part}}, use.Parents)
				f.chain(use.Expr, Chain(use.Expr)[1:], around, depth-1)
			}
		}
	}
}

func (f *flow) argument(in Use, depth int) {
	argument, blocks := in.Argument()
	if len(blocks) == 0 {
		return
	}
	block := blocks[len(blocks)-1]
	f.exported = f.exported || block.Type == "output" && argument.Name == "value"
	if block.Type == "locals" {
		f.name(Name{Kind: Local, Name: argument.Name}, depth)
		return
	}
	if argument.Name != "for_each" || depth == 0 {
		return
	}
	iterator := "each"
	if block.Type == "dynamic" && len(block.Labels) == 1 {
		iterator = Iterator(block)
	}
	for _, use := range Uses(block.Body) {
		steps := Chain(use.Expr)
		if inner, _ := use.Argument(); inner != argument && len(steps) > 1 && steps[0].Name == iterator && steps[1].Name == "value" {
			f.chain(use.Expr, steps[2:], use.Parents, depth-1)
		}
	}
}
