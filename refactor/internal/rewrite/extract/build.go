package extract

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/rewrite"
)

// builder makes one extraction, with a given choice of niceties.
type builder struct {
	*plan
	allows          func(nicety) bool
	edits           *rewrite.Edits
	inputs, outputs *ports
}

func (p *plan) build(allows func(nicety) bool) (*rewrite.Rewrite, error) {
	b := &builder{plan: p, allows: allows, edits: p.Tree.NewEdits(), inputs: newPorts(""), outputs: newPorts(p.call.Name)}
	if err := b.crossBoundary(); err != nil {
		return nil, err
	}
	dependsOn := b.dependencies()
	providers, err := b.providers()
	if err != nil {
		return nil, err
	}
	if err := b.rebaseSources(); err != nil {
		return nil, err
	}
	b.retarget()
	call := b.callBlock(providers.argument(), dependsOn)
	files := map[string]string{
		"main.tf": p.Lift(b.edits, p.declarations, call), "variables.tf": b.variableBlocks(),
		"outputs.tf": b.outputBlocks(), "versions.tf": b.requirements(providers),
	}
	result, err := p.Begin(b.edits)
	if err != nil {
		return nil, err
	}
	for base, text := range files {
		if text != "" {
			result.Draft.Put(path.Join(p.dir, base), hclwrite.NewFile(hclwrite.Format(text), p.Tree.Holding(p.declarations[0].Range()).Bytes))
		}
	}
	return result, p.AddMoves(result, b.moves(result), "extracted")
}

func (b *builder) moves(result *rewrite.Rewrite) []rewrite.Move {
	var moves []rewrite.Move
	for _, name := range rewrite.Sorted(b.moved) {
		result.Log(b.Declarations[name][0].NameRange(), "moved %s into %s", name, b.call)
		if from := name.Address(); name.Stateful() {
			moves = append(moves, rewrite.Move{From: from, To: from.In(b.call.Address().Module)})
		}
	}
	return moves
}

func (b *builder) callBlock(providers, dependsOn string) string {
	var arguments strings.Builder
	for _, input := range b.inputs.sorted() {
		fmt.Fprintf(&arguments, "%s = %s\n", input.label, input.expression())
	}
	text := block("module", b.call.Name, "source = "+hclwrite.Quote(b.source)+"\n", providers, arguments.String(), dependsOn)
	return strings.TrimSpace(hclwrite.Format(text))
}

// block returns a block with a blank line between those of its sections that are not empty.
func block(blockType, label string, sections ...string) string {
	var present []string
	for _, section := range sections {
		if section != "" {
			present = append(present, section)
		}
	}
	return blockType + " " + hclwrite.Quote(label) + " {\n" + strings.Join(present, "\n") + "}\n"
}

// rebaseSources keeps the calls that move pointing at their folders.
func (b *builder) rebaseSources() error {
	for name, call := range b.Config.Calls {
		source, _ := call.LiteralSource()
		if !b.moved[refs.Name{Kind: refs.Call, Name: name}] || !config.IsLocalSource(source) {
			continue
		}
		relative, err := filepath.Rel(filepath.FromSlash(b.dir), filepath.FromSlash(path.Join(b.Dir, source)))
		if err != nil {
			return rewrite.Refuse(call.Source.Range(), "This source cannot be spelled from the new folder.", "Choose a folder below this module's with --dir.")
		}
		relative = filepath.ToSlash(relative)
		if relative == ".." {
			relative += "/"
		} else if !config.IsLocalSource(relative) {
			relative = "./" + relative
		}
		b.edits.Replace(call.Source.Range(), hclwrite.Quote(relative))
	}
	return nil
}

// retarget aims imports and the overrides of tests at the new addresses.
func (b *builder) retarget() {
	for _, target := range b.Targets() {
		if !b.moved[target.Name] {
			continue
		}
		if first := target.Head[0].Range; strings.HasPrefix(b.Tree.Text(first), ".") {
			b.edits.Prepend(first, "."+b.call.String())
		} else {
			b.edits.Prepend(first, b.call.String()+".")
		}
		// The engine takes no provider for a target within a module, and uses the resource's own.
		if provider := target.Block.Body.Attributes["provider"]; provider != nil {
			b.edits.Remove(provider.SrcRange)
		}
	}
}
