package foreach

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/rewrite"
)

// staticArguments take addresses, in which a key cannot be computed.
var staticArguments = []string{"depends_on", "replace_triggered_by", "expect_failures"}

func (c *conversion) rewriteReferences() error {
	// Last to first, so that a reference within another's index is done before it.
	for _, use := range slices.Backward(c.AllUses(c.Module)) {
		if use.Name != c.name {
			continue
		}
		if argument, _ := use.Argument(); !slices.Contains(staticArguments, argument.Name) {
			c.rewriteValue(use)
		} else if err := c.rewriteAddress(use.Tail, argument.Name == "depends_on"); err != nil {
			return err
		}
	}
	for _, target := range c.Targets() {
		if target.Name != c.name {
			continue
		}
		if err := c.rewriteAddress(target.Tail, false); err != nil {
			return err
		}
	}
	return nil
}

// rewriteAddress gives a static address the key that its index becomes. A
// dependency can do without, since the engine waits for the whole block anyway.
func (c *conversion) rewriteAddress(tail []refs.Step, isDependency bool) error {
	if len(tail) == 0 || tail[0].Kind != refs.Index {
		return nil
	}
	position, isLiteral := literalPosition(tail[0])
	key, agreed := c.keys.at(position)
	switch {
	case isDependency:
		c.edits.Replace(hcl.RangeBetween(tail[0].Range, tail[len(tail)-1].Range), "")
	case isLiteral && agreed:
		c.edits.Replace(tail[0].Range, key.String())
	default:
		return rewrite.Refuse(tail[0].Range, fmt.Sprintf("This address of %s needs a literal key, and no one key is right for it everywhere.", c.name),
			"Delete it if it is an import that has been applied, or else make the change by hand.")
	}
	return nil
}

func literalPosition(step refs.Step) (int, bool) {
	literal, ok := step.Key.(*hclsyntax.LiteralValueExpr)
	if !ok {
		return 0, false
	}
	key, ok := addr.KeyOf(literal.Val)
	if position, err := strconv.Atoi(key.Name()); err == nil && position >= 0 {
		return position, true
	}
	return key.Index(), ok && key.Kind() == addr.Count
}

// rewriteValue makes a reference give what it gave when the block was a list.
func (c *conversion) rewriteValue(use refs.Use) {
	call, _ := use.Parents[len(use.Parents)-1].(*hclsyntax.FunctionCallExpr)
	switch {
	case len(use.Tail) == 0 && call != nil && call.Name == "length":
	case len(use.Tail) > 0 && use.Tail[0].Kind == refs.Index:
		c.rewriteIndex(use.Tail[0])
	case len(use.Tail) > 0 && use.Tail[0].Kind == refs.Splat:
		splat := use.Tail[0].Splat
		rest := hcl.Range{Filename: splat.SrcRange.Filename, Start: splat.MarkerRange.End, End: splat.SrcRange.End}
		c.edits.Replace(hcl.RangeBetween(use.Range(), splat.SrcRange), c.inOrder(splat.Each, c.edits.Take(rest)))
	default:
		c.edits.Replace(use.Range(), c.inOrder(nil, ""))
	}
}

func (c *conversion) rewriteIndex(step refs.Step) {
	position := ""
	if literal, isLiteral := literalPosition(step); isLiteral {
		position = strconv.Itoa(literal)
	} else {
		position = c.edits.Take(step.Key.Range())
	}
	operand := position
	if _, isLiteral := step.Key.(*hclsyntax.LiteralValueExpr); !isLiteral && refs.Chain(step.Key) == nil {
		operand = "(" + position + ")"
	}
	c.edits.Replace(step.Range, "["+c.key.of(c.list.operand+"["+position+"]", operand)+"]")
}

// inOrder returns the block's instances as a list, each followed by some steps.
func (c *conversion) inOrder(each hclsyntax.Expression, steps string) string {
	l := c.loop(each)
	return fmt.Sprintf("[%s : %s[%s]%s]", l.head(false), c.name, l.key(), steps)
}
