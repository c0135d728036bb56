package relocate

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/draft"
	"github.com/tfshift/tfshift/refactor/report"
)

// write carries the plan out on the draft.
func (p *planner) write(patch *draft.Draft) error {
	if err := p.rewriteDropped(patch); err != nil {
		return err
	}
	// Modules come before units, so that a unit's new file can avoid the name of its module's.
	for _, units := range []bool{false, true} {
		tree := patch.Tree()
		for _, dir := range slices.Sorted(maps.Keys(p.added)) {
			if s := p.homes[dir]; len(p.added[dir]) > 0 && units == (s.New.Module != dir) {
				if err := p.writeBlocks(patch, p.set.Home(s, tree), p.added[dir]); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (p *planner) writeBlocks(patch *draft.Draft, home draft.Home, blocks []block) error {
	slices.SortFunc(blocks, func(a, b block) int { return a.From.Compare(b.From) })
	texts := make([]string, len(blocks))
	for i, b := range blocks {
		texts[i] = draft.MovedBlock(b.From, b.To)
	}
	file, err := patch.AddBlocks(home, report.Moved, texts)
	if errors.Is(err, draft.ErrGenerated) {
		p.Findings = append(p.Findings, report.Finding{
			Rule: report.NotEdited, Position: report.Position{File: home.Files[0].Name, Line: 1, Column: 1},
			Message: "This module needs moved blocks, but " + err.Error() + ".",
			Help:    "Make these moves in the program that generates it.", Snippet: strings.Join(texts, "\n"),
		})
		return nil
	}
	for _, b := range blocks {
		p.record(b, file)
	}
	return err
}

func (p *planner) record(b block, file string) {
	p.Blocks = append(p.Blocks, report.Block{Kind: report.Moved, From: b.From.String(), To: b.To.String(), File: file, Evidence: b.evidence})
}

// rewriteDropped turns each wrong block into a right one where it stands, so
// that its comments stay, and deletes those that are left over.
func (p *planner) rewriteDropped(patch *draft.Draft) error {
	byFile := map[string][]hcl.Range{}
	for at := range p.dropped {
		byFile[at.Filename] = append(byFile[at.Filename], at)
	}
	tree := patch.Tree()
	for _, name := range slices.Sorted(maps.Keys(byFile)) {
		module, diags := p.set.Env.Loader.Load(tree, path.Dir(name), p.dropped[byFile[name][0]].After.Root.Target.Kind)
		if diags.HasErrors() {
			return diags
		}
		file := module.File(name)
		var edits []hclwrite.Edit
		var surplus []hcl.Range
		for _, moved := range module.Moved {
			if p.dropped[moved.Block.Range()] == nil || moved.Block.Range().Filename != name {
				continue
			}
			if replacement, found := p.takeReplacement(module.Dir, moved); found {
				replacement.evidence += "; corrects the block"
				p.record(replacement, name)
				edits = append(edits, retarget(moved.Block, "from", replacement.From.String()), retarget(moved.Block, "to", replacement.To.String()))
				continue
			}
			p.Edits = append(p.Edits, report.Edit{Position: report.PositionOf(moved.Block.Range()), Summary: "deleted the wrong moved block from " + moved.From.String()})
			surplus = append(surplus, moved.Block.Range())
		}
		if err := patch.Edit(file, append(edits, hclwrite.RemoveKeepingComments(file.Bytes, surplus...)...)); err != nil {
			return err
		}
	}
	return nil
}

// takeReplacement removes from the plan the block that shares an end with a wrong one.
func (p *planner) takeReplacement(dir string, wrong *config.Moved) (block, bool) {
	for _, shares := range []func(block) bool{
		func(b block) bool { return b.From == wrong.From },
		func(b block) bool { return b.To == wrong.To },
		func(b block) bool { return b.From.Block() == wrong.From },
	} {
		if i := slices.IndexFunc(p.added[dir], shares); i >= 0 {
			replacement := p.added[dir][i]
			p.added[dir] = slices.Delete(p.added[dir], i, i+1)
			return replacement, true
		}
	}
	return block{}, false
}

func retarget(moved *hclsyntax.Block, end, address string) hclwrite.Edit {
	at := moved.Body.Attributes[end].Expr.Range()
	return hclwrite.Edit{Start: at.Start.Byte, End: at.End.Byte, Text: address}
}
