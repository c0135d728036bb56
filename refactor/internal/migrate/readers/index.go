package readers

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/refs"
)

// Index holds the references in some files.
type Index struct {
	uses []refs.Use
	// named holds the same, and oldNamed those of the old files.
	named, oldNamed refs.UsesByName
	// steps holds each step of a chain by where it starts.
	steps map[place]step
	// lookups holds the steps that are written as the key of a lookup call.
	lookups map[place]bool
	// orderless holds the expressions that are given to a function for which a set is as good as a list.
	orderless map[hcl.Range]bool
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
	// whole is its chain, and inSplat says that a splat comes before it there.
	whole   hcl.Range
	inSplat bool
	// dependency says that it stands in depends_on.
	dependency bool
	// legacySplat says that its argument may have a .* splat, after which an index picks an instance.
	legacySplat bool
}

var ignoresOrder = []string{"toset", "contains", "sort"}

// NewIndex indexes files, given what they were in the old tree.
func NewIndex(files, old []*config.File) *Index {
	index := &Index{steps: map[place]step{}, orderless: map[hcl.Range]bool{}}
	files, index.lookups = withLookupsAsSteps(files)
	old, _ = withLookupsAsSteps(old)
	isUnchanged := unchangedIn(argumentsOf(old), argumentsOf(files))
	for _, argument := range argumentsOf(files) {
		unchanged := isUnchanged(argument)
		_ = hclsyntax.VisitAll(argument.Expr, func(node hclsyntax.Node) hcl.Diagnostics {
			if call, ok := node.(*hclsyntax.FunctionCallExpr); ok && len(call.Args) > 0 && slices.Contains(ignoresOrder, call.Name) {
				index.orderless[call.Args[0].Range()] = true
			}
			if expr, ok := node.(hclsyntax.Expression); ok {
				chain := refs.Chain(expr)
				for i, each := range chain {
					if at := placeOf(each); len(chain[i:]) > len(index.steps[at].rest) {
						inSplat := slices.ContainsFunc(chain[:i], func(s refs.Step) bool { return s.Kind == refs.Splat })
						index.steps[at] = step{chain[i:], unchanged, expr.Range(), inSplat, argument.Name == "depends_on", strings.Contains(argument.text, ".*")}
					}
				}
			}
			return nil
		})
	}
	index.uses = usesOf(files)
	index.named, index.oldNamed = refs.ByName(index.uses), refs.ByName(usesOf(old))
	return index
}

func usesOf(files []*config.File) (uses []refs.Use) {
	for _, file := range files {
		uses = append(uses, refs.Uses(file.Body)...)
	}
	return uses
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
