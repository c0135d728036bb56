package rewrite

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/refs"
)

// Target is an address that leads to a block of the module, from it or from a
// caller: the to of an import block, or what a test overrides or plans alone.
type Target struct {
	// Name is that block. Its kind is [refs.Invalid] if the address ends at the module itself.
	Name refs.Name
	// Head holds the steps that spell the name, and Tail those that follow it.
	Head, Tail []refs.Step
	// Block holds the address.
	Block *hclsyntax.Block
}

// Targets returns the addresses in the tree that lead into the module.
func (w *Workspace) Targets() []Target {
	var targets []Target
	for _, caller := range w.Callers {
		add := func(block *hclsyntax.Block, address hclsyntax.Expression) {
			if steps, ok := beyond(refs.Chain(address), caller.Path); ok && len(steps) > 0 {
				name, length := refs.NameOf(steps)
				targets = append(targets, Target{name, steps[:length], steps[length:], block})
			} else if ok {
				targets = append(targets, Target{Block: block})
			}
		}
		for _, block := range caller.Blocks("import") {
			if to := block.Body.Attributes["to"]; to != nil {
				add(block, to.Expr)
			}
		}
		for _, part := range w.testsOf(caller.Module) {
			for _, use := range refs.Uses(part.Block) {
				if argument, blocks := use.Argument(); isTarget(argument, blocks) {
					add(blocks[len(blocks)-1], use.Expr)
				}
			}
		}
	}
	return targets
}

func isTarget(argument *hclsyntax.Attribute, blocks []*hclsyntax.Block) bool {
	kind := blocks[len(blocks)-1].Type
	return (strings.HasPrefix(kind, "override_") || kind == "plan_options") && slices.Contains([]string{"target", "replace"}, argument.Name)
}

// beyond returns the steps that follow a path of calls, whatever its keys.
func beyond(steps []refs.Step, path []string) ([]refs.Step, bool) {
	for _, call := range path {
		if len(steps) < 2 || steps[0].Name != "module" || steps[1].Name != call {
			return nil, false
		}
		steps = steps[2:]
		if len(steps) > 0 && steps[0].Kind == refs.Index {
			steps = steps[1:]
		}
	}
	return steps, true
}
