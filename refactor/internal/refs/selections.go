package refs

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Selections returns the steps that select an attribute of an instance of a
// block, such as an output of a module call. Among the uses of one module, it
// follows the instances through locals, for_each, loops, splats and the functions
// that only regroup them. It misses what takes any other way. exported says that
// an output holds whole instances.
func Selections(uses []Use, block Name, repeated bool) (steps []Step, exported bool) {
	f := follow(ByName(uses), block, repeated, nil)
	for _, selection := range f.found {
		steps = append(steps, selection.Step)
	}
	return steps, f.exported
}

// UsesByName holds the uses of one module, so that following one block does not go through all of them.
type UsesByName map[Name][]Use

// ByName sorts uses by what they name.
func ByName(uses []Use) UsesByName {
	byName := UsesByName{}
	for _, use := range uses {
		byName[use.Name] = append(byName[use.Name], use)
	}
	return byName
}

// Selection is a step that selects an attribute.
type Selection struct {
	Step
	// Beside are the values that have joined the instances on the way, and that the step applies to as well.
	Beside []hclsyntax.Expression
}

// SelectionsAt is [Selections] for what a path into the instances leads to, which it follows in the same way.
func SelectionsAt(uses UsesByName, block Name, repeated bool, path []string) []Selection {
	return follow(uses, block, repeated, path).found
}

func follow(uses UsesByName, block Name, repeated bool, path []string) *flow {
	f := &flow{uses: uses, followed: map[[2]string]bool{}}
	ahead := route(path)
	if repeated {
		ahead = ahead.within(1)
	}
	f.name(block, ahead)
	return f
}

// AnyMember is the step of a path to each member of a collection.
const AnyMember = "*"

// unnamedMember is like AnyMember, for a loop or a key that is computed.
const unnamedMember = "*?"

// route holds the steps from a value to the objects whose attributes are sought.
type route []string

// within returns the route from a value that holds this one in so many collections.
func (r route) within(collections int) route {
	return append(slices.Repeat(route{AnyMember}, collections), r...)
}

func (r route) isCollection() bool { return len(r) > 0 && (r[0] == AnyMember || r[0] == unnamedMember) }

// maxRoute ends the flow through locals that hold each other.
const maxRoute = 8

// flow follows values.
type flow struct {
	uses     UsesByName
	followed map[[2]string]bool // by name and route
	found    []Selection
	exported bool
	// beside holds the values that have joined the one that is being followed.
	beside []hclsyntax.Expression
}

func (f *flow) name(name Name, ahead route) {
	key := [2]string{name.String(), strings.Join(ahead, ".")}
	if f.followed[key] || len(ahead) > maxRoute {
		return
	}
	f.followed[key] = true
	for _, use := range f.uses[name] {
		f.chain(use.Expr, use.Tail, use.Parents, ahead)
	}
}

// chain follows a value through the steps that end an expression.
func (f *flow) chain(expr hclsyntax.Expression, steps []Step, parents []hclsyntax.Node, ahead route) {
	var splats []*hclsyntax.SplatExpr
	for _, step := range steps {
		for len(splats) > 0 && splats[len(splats)-1].SrcRange.End.Byte <= step.Range.Start.Byte {
			splats, ahead = splats[:len(splats)-1], ahead.within(1)
		}
		switch {
		case step.Kind == Splat:
			splats = append(splats, step.Splat)
			if ahead.isCollection() {
				ahead = ahead[1:]
			}
		case len(ahead) == 0:
			f.found = append(f.found, Selection{step, slices.Clone(f.beside)})
			return
		case ahead[0] == AnyMember, ahead[0] == unnamedMember && step.Name == "", ahead[0] == step.Name:
			ahead = ahead[1:]
		default:
			return
		}
	}
	f.outward(expr, parents, ahead.within(len(splats)))
}

// The functions that pass on the members of their arguments, and those that pick one.
var (
	regrouping = []string{"values", "try", "coalesce", "concat", "merge", "tolist", "tomap"}
	picking    = []string{"one", "element", "lookup"}
)

// outward follows a value into the expression or argument around it.
func (f *flow) outward(expr hclsyntax.Expression, parents []hclsyntax.Node, ahead route) {
	if len(parents) == 0 {
		return
	}
	around := parents[:len(parents)-1]
	onward := func(operand hclsyntax.Expression, ahead route) {
		whole, outer := Complete(operand, around)
		f.chain(whole, Chain(whole), outer, ahead)
	}
	outer := f.beside
	f.beside = append(slices.Clip(outer), alternativesTo(expr, parents[len(parents)-1])...)
	defer func() { f.beside = outer }()
	switch parent := parents[len(parents)-1].(type) {
	case *hclsyntax.ParenthesesExpr, *hclsyntax.TemplateWrapExpr, *hclsyntax.ConditionalExpr:
		onward(parent.(hclsyntax.Expression), ahead)
	case *hclsyntax.TupleConsExpr:
		onward(parent, ahead.within(1))
	case *hclsyntax.ObjectConsExpr:
		i := slices.IndexFunc(parent.Items, func(item hclsyntax.ObjectConsItem) bool { return item.ValueExpr == expr })
		if i < 0 {
			return
		}
		onward(parent, append(route{unnamedMember}, ahead...))
		if key, diags := parent.Items[i].KeyExpr.Value(nil); !diags.HasErrors() && key.Type() == cty.String && !key.IsNull() {
			f.beside = outer // its own key reads it alone
			onward(parent, append(route{key.AsString()}, ahead...))
		}
	case *hclsyntax.FunctionCallExpr:
		switch {
		case parent.Name == "flatten":
			for len(ahead) > 1 && ahead[0] == AnyMember && ahead[1] == AnyMember {
				ahead = ahead[1:]
			}
			onward(parent, ahead)
		case parent.Name == "values" && len(ahead) > 0 && ahead[0] == unnamedMember:
			onward(parent, ahead[1:].within(1))
		case slices.Contains(regrouping, parent.Name), parent.Name == "lookup" && slices.Index(parent.Args, expr) == 2:
			onward(parent, ahead)
		case slices.Contains(picking, parent.Name) && parent.Args[0] == expr && ahead.isCollection():
			onward(parent, ahead[1:])
		}
	case *hclsyntax.ForExpr:
		if parent.CollExpr == expr && ahead.isCollection() {
			f.loop(parent, parents, ahead)
		}
	case hclsyntax.ChildScope:
		if loop := around[len(around)-1].(*hclsyntax.ForExpr); loop.ValExpr == expr {
			around = around[:len(around)-1]
			if loop.Group {
				ahead = ahead.within(1)
			}
			onward(loop, ahead.within(1))
		}
	case *hclsyntax.Attribute:
		f.argument(Use{Parents: parents}, ahead)
	}
}

// alternativesTo returns the operands of an expression that end up where one of them does.
func alternativesTo(operand hclsyntax.Expression, parent hclsyntax.Node) []hclsyntax.Expression {
	var all []hclsyntax.Expression
	switch parent := parent.(type) {
	case *hclsyntax.ConditionalExpr:
		all = []hclsyntax.Expression{parent.TrueResult, parent.FalseResult}
	case *hclsyntax.TupleConsExpr:
		all = parent.Exprs
	case *hclsyntax.ObjectConsExpr:
		for _, item := range parent.Items {
			all = append(all, item.ValueExpr)
		}
	case *hclsyntax.FunctionCallExpr:
		all = parent.Args
		if slices.Contains(picking, parent.Name) && all[0] == operand {
			all = all[min(len(all), 2):] // only a default, after the collection and the key
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(other hclsyntax.Expression) bool { return other == operand })
}

func (f *flow) loop(loop *hclsyntax.ForExpr, parents []hclsyntax.Node, ahead route) {
	for _, part := range []hclsyntax.Expression{loop.KeyExpr, loop.ValExpr, loop.CondExpr} {
		if part == nil {
			continue
		}
		for _, use := range Uses(part) {
			if use.Head[0].Name == loop.ValVar {
				around := slices.Concat(parents, []hclsyntax.Node{hclsyntax.ChildScope{Expr: part}}, use.Parents)
				f.chain(use.Expr, Chain(use.Expr)[1:], around, ahead[1:])
			}
		}
	}
}

func (f *flow) argument(in Use, ahead route) {
	argument, blocks := in.Argument()
	if len(blocks) == 0 {
		return
	}
	block := blocks[len(blocks)-1]
	f.exported = f.exported || block.Type == "output" && argument.Name == "value"
	if block.Type == "locals" {
		f.name(Name{Kind: Local, Name: argument.Name}, ahead)
		return
	}
	if argument.Name != "for_each" || !ahead.isCollection() {
		return
	}
	iterator := "each"
	if block.Type == "dynamic" && len(block.Labels) == 1 {
		iterator = Iterator(block)
	}
	for _, use := range Uses(block.Body) {
		steps := Chain(use.Expr)
		if inner, _ := use.Argument(); inner != argument && len(steps) > 1 && steps[0].Name == iterator && steps[1].Name == "value" {
			f.chain(use.Expr, steps[2:], use.Parents, ahead[1:])
		}
	}
}
