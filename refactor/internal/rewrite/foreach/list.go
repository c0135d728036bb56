package foreach

import (
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/rewrite"
)

// list is what a count counts, as text.
type list struct {
	text string
	// operand is text in a form that an index can follow.
	operand string
	// condition is "" unless the count is 0 where that fails, or where it holds if negated is set.
	condition string
	negated   bool
	// noun is a name for one element.
	noun string
}

func (l list) is(text string) bool { return slices.Equal(strings.Fields(l.text), strings.Fields(text)) }

// guarded returns the list, or an empty one where the count is 0.
func (l list) guarded() string {
	switch {
	case l.condition == "":
		return l.text
	case l.negated:
		return l.condition + " ? [] : " + l.text
	}
	return l.condition + " ? " + l.text + " : []"
}

// countedList reads length(LIST), perhaps under a condition or by way of
// locals. With a key of the user's, any other count is a range of numbers.
func (c *conversion) countedList(hasKey bool) (list, error) {
	var l list
	expr := c.behindLocals(c.count.Expr)
	if choice, ok := expr.(*hclsyntax.ConditionalExpr); ok && isZero(choice.TrueResult) != isZero(choice.FalseResult) {
		l.condition, l.negated, expr = c.Tree.Text(choice.Condition.Range()), isZero(choice.TrueResult), choice.TrueResult
		if l.negated {
			expr = choice.FalseResult
		}
		expr = c.behindLocals(expr)
	}
	call, ok := expr.(*hclsyntax.FunctionCallExpr)
	if ok && call.Name == "length" && len(call.Args) == 1 && !call.ExpandFinal {
		counted := c.ordered(call.Args[0])
		l.text, l.operand, l.noun = c.Tree.Text(counted.Range()), c.operand(counted), singular(refs.Chain(counted))
		return l, nil
	}
	if !hasKey {
		return l, rewrite.Refuse(c.count.Expr.Range(), "This count is not the length of a list, so there is nothing to take keys from.",
			`Say what each instance's key is, as in --key '"web-${count.index}"'.`)
	}
	numbers := "range(" + c.Tree.Text(c.count.Expr.Range()) + ")"
	return list{text: numbers, operand: numbers, noun: "n"}, nil
}

// behindLocals returns the expression that some parentheses or a local stand for.
func (c *conversion) behindLocals(expr hclsyntax.Expression) hclsyntax.Expression {
	const deepest = 32 // locals may hold a cycle
	for range deepest {
		switch e := expr.(type) {
		case *hclsyntax.ParenthesesExpr:
			expr = e.Expression
		case *hclsyntax.ScopeTraversalExpr:
			name, length := refs.Parse(e.Traversal)
			local := c.Config.Locals[name.Name]
			if name.Kind != refs.Local || length != len(e.Traversal) || local == nil || c.Tree.Holding(local.SrcRange).JSON {
				return expr
			}
			expr = local.Expr
		}
	}
	return expr
}

func isZero(expr hclsyntax.Expression) bool {
	literal, ok := expr.(*hclsyntax.LiteralValueExpr)
	return ok && literal.Val.RawEquals(cty.Zero)
}

// ordered returns the list by which the block reads a set or a map that it
// counts, such as keys(MAP). Otherwise it returns what is counted.
func (c *conversion) ordered(counted hclsyntax.Expression) hclsyntax.Expression {
	same := list{text: c.Tree.Text(counted.Range())}.is
	for _, function := range []string{"keys", "tolist", "sort", "values"} {
		for _, use := range c.positions {
			collection, _ := indexed(use)
			if call, ok := collection.(*hclsyntax.FunctionCallExpr); ok && call.Name == function && len(call.Args) == 1 && same(c.Tree.Text(call.Args[0].Range())) {
				return call
			}
		}
	}
	return counted
}

func (c *conversion) operand(expr hclsyntax.Expression) string {
	text := c.Tree.Text(expr.Range())
	_, isCall := expr.(*hclsyntax.FunctionCallExpr)
	if steps := refs.Chain(expr); isCall || len(steps) > 0 && !slices.ContainsFunc(steps, func(step refs.Step) bool { return step.Kind == refs.Splat }) {
		return text
	}
	return "(" + text + ")"
}

// singular names one element of var.user_names: name.
func singular(steps []refs.Step) string {
	if len(steps) == 0 {
		return "item"
	}
	last := steps[len(steps)-1].Name
	last = last[strings.LastIndexAny(last, "_-")+1:]
	for _, ending := range [][2]string{{"ies", "y"}, {"sses", "ss"}, {"xes", "x"}, {"s", ""}} {
		if stem, plural := strings.CutSuffix(last, ending[0]); plural && len(stem) > 1 && hclsyntax.ValidIdentifier(stem) {
			return stem + ending[1]
		}
	}
	return "item"
}

// loop is a for expression over the list.
type loop struct {
	over              list
	by                key
	element, position string
}

// reservedWords must not be shadowed by the variables of a loop.
var reservedWords = []string{
	"var", "local", "module", "data", "ephemeral", "resource", "each", "count", "self", "path", "terraform", "tofu", "output", "run",
	"for", "in", "if", "true", "false", "null",
}

// loop names variables that hide nothing which the body, unless nil, refers to.
func (c *conversion) loop(body hclsyntax.Expression) loop {
	taken := append(slices.Clone(reservedWords), c.name.Resource.Type)
	if body != nil {
		for _, use := range refs.Uses(body) {
			taken = append(taken, use.Head[0].Name)
		}
	}
	free := func(word string) string {
		name := word
		for n := 2; slices.Contains(taken, name); n++ {
			name = word + strconv.Itoa(n)
		}
		taken = append(taken, name)
		return name
	}
	return loop{c.list, c.key, free(c.list.noun), free("i")}
}

func (l loop) head(withPosition bool) string {
	variables, over := l.element, l.over.guarded()
	if withPosition || l.by.readsPosition() {
		variables = l.position + ", " + l.element
	}
	if l.over.condition != "" {
		over = "(" + over + ")"
	}
	return "for " + variables + " in " + over
}

func (l loop) key() string { return l.by.of(l.element, l.position) }
