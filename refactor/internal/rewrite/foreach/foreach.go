// Package foreach turns count into for_each.
//
// References by position go through the list that was counted, so whatever is
// read from the block keeps its order. It refuses keys that are not known,
// distinct and public in every deployment, since no moved block could name them.
package foreach

import (
	"context"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/rewrite"
)

// conversion is one block on its way from count to for_each.
type conversion struct {
	*rewrite.Workspace
	name  refs.Name
	count *hclsyntax.Attribute
	// positions are the block's uses of count.index.
	positions []refs.Use
	list      list
	key       key
	keys      keys
	edits     *rewrite.Edits
}

// Apply converts a block. keyText is "" to take the element, or its name, key or id.
func Apply(ctx context.Context, w *rewrite.Workspace, name refs.Name, keyText string) (*rewrite.Rewrite, error) {
	if repetition, _ := w.Repetition(name); repetition.Count == nil {
		return nil, rewrite.Problem(w.Declarations[name][0].NameRange(), name.String()+" has no count", "Only a block with count can be turned into for_each.")
	}
	declaration, err := w.Movable(name)
	if err != nil {
		return nil, err
	}
	c := &conversion{Workspace: w, name: name, count: declaration.Block.Body.Attributes["count"], edits: w.Tree.NewEdits()}
	c.positions = slices.DeleteFunc(refs.Uses(declaration.Block), func(use refs.Use) bool { return use.Name != countIndex })
	if c.list, err = c.countedList(keyText != ""); err != nil {
		return nil, err
	}
	if err := c.chooseKey(keyText); err != nil {
		return nil, err
	}
	if err := c.rewriteBlock(); err != nil {
		return nil, err
	}
	if err := c.rewriteReferences(); err != nil {
		return nil, err
	}
	result, err := w.Begin(c.edits)
	if err != nil {
		return nil, err
	}
	result.Log(c.count.NameRange, "turned the count of %s into for_each", name)
	return result, c.addMoves(ctx, result)
}

var countIndex = refs.Name{Kind: refs.Builtin, Name: "count.index"}

// rewriteBlock writes the plainest for_each that gives the block all that it
// reads. Where it needs its position, that becomes each.value.
func (c *conversion) rewriteBlock() error {
	elements := map[int]hcl.Range{}
	for i, use := range c.positions {
		if argument, _ := use.Argument(); argument.Name == "replace_triggered_by" || rewrite.RunsAtDestroy(use) {
			return rewrite.Refuse(use.Range(), "Only a key can be read here, and this needs the position.", "Make this block's change by hand; `tfshift patch` then writes its moved blocks.")
		}
		if collection, whole := indexed(use); collection != nil && c.list.is(c.Tree.Text(collection.Range())) {
			elements[i] = whole.Range()
		}
	}
	needsPosition, selfKeyed := len(elements) < len(c.positions), c.key.isElement() && c.keys.ofStrings
	for i, use := range c.positions {
		switch element, isElement := elements[i]; {
		case isElement && !needsPosition:
			c.edits.Replace(element, "each.value")
		case isElement && selfKeyed:
			c.edits.Replace(element, "each.key")
		default:
			c.edits.Replace(use.Range(), "each.value")
		}
	}
	loop := c.loop(nil)
	collection := fmt.Sprintf("{ %s : %s => %s }", loop.head(false), loop.key(), loop.element)
	if needsPosition {
		collection = fmt.Sprintf("{ %s : %s => %s }", loop.head(true), loop.key(), loop.position)
	} else if selfKeyed {
		collection = "toset(" + c.list.guarded() + ")"
	}
	c.edits.Rename(c.count.NameRange, "for_each")
	c.edits.Replace(c.count.Expr.Range(), collection)
	return nil
}

// indexed returns the collection that a reference picks an element of, as in
// LIST[count.index] and element(LIST, count.index), and that whole expression.
func indexed(use refs.Use) (collection, whole hclsyntax.Expression) {
	if len(use.Parents) == 0 {
		return nil, nil
	}
	switch parent := use.Parents[len(use.Parents)-1].(type) {
	case *hclsyntax.IndexExpr:
		if parent.Key == use.Expr {
			return parent.Collection, parent
		}
	case *hclsyntax.FunctionCallExpr:
		if parent.Name == "element" && len(parent.Args) == 2 && parent.Args[1] == use.Expr {
			return parent.Args[0], parent
		}
	}
	return nil, nil
}
