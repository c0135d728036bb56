// Package readers points the references to a module's outputs at where their values now are.
//
// It changes only the steps that name an output. A reference that the new
// module can answer too is changed only if its argument, and the set of outputs
// that are read, are as they were in the old tree. Otherwise its author, or an
// earlier run, has seen to it.
package readers

import (
	"maps"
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
	// Old and New are what the steps lead to, before and after.
	Old, New infer.Path
	// Text is what to write.
	Text string
}

// Index holds the references in some files.
type Index struct {
	uses, oldUses []refs.Use
	// steps holds each step of a chain by where it starts.
	steps map[place]step
	// lookups holds the steps that are written as the key of a lookup call.
	lookups map[place]bool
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
	// legacySplat says that its argument may have a .* splat, after which an index picks an instance.
	legacySplat bool
}

// NewIndex indexes files, given what they were in the old tree.
func NewIndex(files, old []*config.File) *Index {
	index := &Index{steps: map[place]step{}}
	files, index.lookups = withLookupsAsSteps(files)
	old, _ = withLookupsAsSteps(old)
	isUnchanged := unchangedIn(argumentsOf(old), argumentsOf(files))
	for _, argument := range argumentsOf(files) {
		unchanged := isUnchanged(argument)
		_ = hclsyntax.VisitAll(argument.Expr, func(node hclsyntax.Node) hcl.Diagnostics {
			if expr, ok := node.(hclsyntax.Expression); ok {
				chain := refs.Chain(expr)
				for i, each := range chain {
					if at := placeOf(each); len(chain[i:]) > len(index.steps[at].rest) {
						index.steps[at] = step{chain[i:], unchanged, strings.Contains(argument.text, ".*")}
					}
				}
			}
			return nil
		})
	}
	for _, file := range files {
		index.uses = append(index.uses, refs.Uses(file.Body)...)
	}
	for _, file := range old {
		index.oldUses = append(index.oldUses, refs.Uses(file.Body)...)
	}
	return index
}

func placeOf(s refs.Step) place { return place{s.Range.Filename, s.Range.Start.Byte} }

// argument is an argument with the top-level block that holds it.
type argument struct {
	*hclsyntax.Attribute
	// kind is the block's type, less its own name, and the argument's name. block is all of the block's header.
	kind, block string
	text        string // without white space
}

func argumentsOf(files []*config.File) []argument {
	var arguments []argument
	for _, file := range files {
		for _, block := range file.Body.Blocks {
			header := append([]string{block.Type}, block.Labels...)
			_ = hclsyntax.VisitAll(block, func(node hclsyntax.Node) hcl.Diagnostics {
				if attribute, ok := node.(*hclsyntax.Attribute); ok {
					text := strings.Join(strings.Fields(string(attribute.Expr.Range().SliceBytes(file.Bytes))), "")
					kind := strings.Join(header[:max(1, len(header)-1)], " ") + " " + attribute.Name
					arguments = append(arguments, argument{attribute, kind, strings.Join(header, " "), text})
				}
				return nil
			})
		}
	}
	return arguments
}

// unchangedIn returns a test for whether an argument reads as it did: in the
// same block or, if its own block is new, in the only one of its kind that is gone.
func unchangedIn(old, current []argument) func(argument) bool {
	was, oldBlocks, blocks, gone := map[[3]string]bool{}, map[string]bool{}, map[string]bool{}, map[string][]string{}
	for _, each := range current {
		blocks[each.block] = true
	}
	for _, each := range old {
		was[[3]string{each.block, each.kind, each.text}], oldBlocks[each.block] = true, true
		if !blocks[each.block] && strings.Contains(each.text, ".") {
			gone[each.kind] = append(gone[each.kind], each.text)
		}
	}
	return func(each argument) bool {
		return was[[3]string{each.block, each.kind, each.text}] || !oldBlocks[each.block] && slices.Equal(gone[each.kind], []string{each.text})
	}
}

// OfCall returns the edits for what reads the outputs of a call: directly, by
// key, splat or lookup, or through a local, a loop or for_each.
// was is the call in the old tree, or nil.
func (x *Index) OfCall(call, was *config.Call, migration *infer.Migration) []Edit {
	selections := selectionsOf(x.uses, call)
	return x.edits(selections, was != nil && slices.Equal(namesOf(selections), namesOf(selectionsOf(x.oldUses, was))), migration)
}

func selectionsOf(uses []refs.Use, call *config.Call) []refs.Step {
	selections, _ := refs.Selections(uses, refs.Name{Kind: refs.Call, Name: call.Name}, call.Count != nil || call.ForEach != nil)
	return selections
}

func namesOf(selections []refs.Step) []string {
	names := make([]string, len(selections))
	for i, selection := range selections {
		names[i] = selection.Name
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// OfTests returns the edits for the blocks of a test file that run the module:
// for their references to its outputs, and to its variables that are only renamed.
func (x *Index) OfTests(runs func(*hclsyntax.Block) bool, migration *infer.Migration) []Edit {
	var selections []refs.Step
	var edits []Edit
	for _, use := range x.uses {
		_, blocks := use.Argument()
		switch {
		case len(blocks) == 0 || !runs(blocks[0]) || len(use.Head) != 2:
		case use.Head[0].Name == "output":
			selections = append(selections, use.Head[1])
		case use.Name.Kind == refs.Variable && migration.New.Variables[use.Name.Name] == nil && blocks[len(blocks)-1].Type != "variables":
			for _, name := range slices.Sorted(maps.Keys(migration.Formulas)) {
				if migration.Formulas[name].Text == use.Name.String() {
					edits = append(edits, Edit{use.Head[1].Range, infer.Path(use.Name.Name), infer.Path(name), "." + name})
					break
				}
			}
		}
	}
	return append(edits, x.edits(selections, true, migration)...)
}

// edits takes untouched to say that the same outputs are read as in the old tree.
func (x *Index) edits(selections []refs.Step, untouched bool, migration *infer.Migration) []Edit {
	var edits []Edit
	done := map[place]bool{}
	for _, selection := range selections {
		found := x.steps[placeOf(selection)]
		if done[placeOf(selection)] || migration.New.Outputs[selection.Name] != nil && (!untouched || !found.unchanged) {
			continue
		}
		done[placeOf(selection)] = true
		path := make([]string, len(found.rest))
		for i, each := range found.rest {
			path[i] = each.Name
		}
		if i := slices.IndexFunc(migration.Outputs, func(o infer.Output) bool { return o.Old.Leads(path) }); i >= 0 {
			output := migration.Outputs[i]
			last := found.rest[len(output.Old.Steps())-1]
			if output.New.HasIndex() && (found.legacySplat || x.lookups[placeOf(last)]) {
				continue
			}
			edits = append(edits, Edit{hcl.RangeBetween(selection.Range, last.Range), output.Old, output.New, x.spell(output.New, last)})
		}
	}
	return edits
}
