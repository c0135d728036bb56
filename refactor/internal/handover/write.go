package handover

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/draft"
	"github.com/tfshift/tfshift/refactor/report"
)

// addition is a block to append to a folder.
type addition struct {
	home *root
	// beside is the kind of block whose file takes it.
	beside report.BlockKind
	block  report.Block
	text   string
}

// write appends the blocks, file by file.
func (p *planner) write(patch *draft.Draft, additions []addition) error {
	tree := patch.Tree()
	for len(additions) > 0 {
		first := additions[0]
		count := slices.IndexFunc(additions, func(a addition) bool { return a.home != first.home || a.beside != first.beside })
		if count < 0 {
			count = len(additions)
		}
		texts := make([]string, count)
		for i, a := range additions[:count] {
			texts[i] = a.text
		}
		file, err := patch.AddBlocks(p.set.Home(first.home.Scenario, tree), first.beside, texts)
		if err != nil {
			return err
		}
		for _, a := range additions[:count] {
			a.block.File = file
			p.Blocks = append(p.Blocks, a.block)
		}
		additions = additions[count:]
	}
	return nil
}
