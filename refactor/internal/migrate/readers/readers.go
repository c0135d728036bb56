// Package readers points the references to a module's outputs at where their values now are.
//
// It changes only the steps that name an output. A reference that the new
// module can answer too is changed only if its argument is as it was in the old
// tree, since otherwise its author, or an earlier run, has seen to it.
package readers

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/migrate/infer"
	"github.com/tfshift/tfshift/refactor/internal/refs"
)

// Edit replaces the steps of a reference.
type Edit struct {
	Range hcl.Range
	// Old and New are paths that start with an output's name, joined by dots.
	Old, New string
}

// Index holds the references in some files.
type Index struct {
	uses []refs.Use
	// steps holds each step of a chain by where it starts.
	steps map[place]step
}

type place struct {
	file   string
	offset int
}

type step struct {
	// rest is the step and those that follow it.
	rest []refs.Step
	// unchanged says that the old files have an argument with the same text.
	unchanged bool
}

// NewIndex indexes files, given what they were in the old tree.
func NewIndex(files, old []*config.File) *Index {
	index := &Index{steps: map[place]step{}}
	was := map[string]bool{}
	eachArgument(old, func(text string, _ *hclsyntax.Attribute) { was[text] = true })
	eachArgument(files, func(text string, argument *hclsyntax.Attribute) {
		_ = hclsyntax.VisitAll(argument.Expr, func(node hclsyntax.Node) hcl.Diagnostics {
			if expr, ok := node.(hclsyntax.Expression); ok {
				chain := refs.Chain(expr)
				for i, each := range chain {
					if at := placeOf(each); len(chain[i:]) > len(index.steps[at].rest) {
						index.steps[at] = step{chain[i:], was[text]}
					}
				}
			}
			return nil
		})
	})
	for _, file := range files {
		index.uses = append(index.uses, refs.Uses(file.Body)...)
	}
	return index
}

func placeOf(s refs.Step) place { return place{s.Range.Filename, s.Range.Start.Byte} }

// eachArgument visits each argument with a text that stands for it and its block.
func eachArgument(files []*config.File, visit func(text string, argument *hclsyntax.Attribute)) {
	for _, file := range files {
		for _, block := range file.Body.Blocks {
			_ = hclsyntax.VisitAll(block, func(node hclsyntax.Node) hcl.Diagnostics {
				if argument, ok := node.(*hclsyntax.Attribute); ok {
					value := strings.Join(strings.Fields(string(argument.Expr.Range().SliceBytes(file.Bytes))), "")
					visit(strings.Join(slices.Concat([]string{block.Type}, block.Labels, []string{argument.Name, value}), " "), argument)
				}
				return nil
			})
		}
	}
}

// OfCall returns the edits for what reads the outputs of a call: directly, by
// key or splat, or through a local, a loop or for_each.
func (x *Index) OfCall(call *config.Call, migration *infer.Migration) []Edit {
	selections, _ := refs.Selections(x.uses, refs.Name{Kind: refs.Call, Name: call.Name}, call.Count != nil || call.ForEach != nil)
	return x.edits(selections, migration)
}

// OfTests returns the edits for the references to output.NAME in the blocks of a test file that run the module.
func (x *Index) OfTests(runs func(*hclsyntax.Block) bool, migration *infer.Migration) []Edit {
	var selections []refs.Step
	for _, use := range x.uses {
		if _, blocks := use.Argument(); len(blocks) > 0 && runs(blocks[0]) && use.Head[0].Name == "output" && len(use.Head) == 2 {
			selections = append(selections, use.Head[1])
		}
	}
	return x.edits(selections, migration)
}

func (x *Index) edits(selections []refs.Step, migration *infer.Migration) []Edit {
	var edits []Edit
	done := map[place]bool{}
	for _, selection := range selections {
		found := x.steps[placeOf(selection)]
		if done[placeOf(selection)] || migration.New.Outputs[selection.Name] != nil && !found.unchanged {
			continue
		}
		done[placeOf(selection)] = true
		path := make([]string, len(found.rest))
		for i, each := range found.rest {
			path[i] = each.Name
		}
		if i := slices.IndexFunc(migration.Outputs, func(o infer.Output) bool { return infer.HasPrefix(path, o.Old) }); i >= 0 {
			output := migration.Outputs[i]
			at := hcl.RangeBetween(selection.Range, found.rest[len(output.Old)-1].Range)
			edits = append(edits, Edit{at, strings.Join(output.Old, "."), strings.Join(output.New, ".")})
		}
	}
	return edits
}
