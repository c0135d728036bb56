package infer

import (
	"strings"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/differ"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

const outputPrefix = "output."

// blockOf names the block that declares an instance.
func blockOf(address addr.Instance) string {
	return addr.Instance{Module: address.Module.Static(), Resource: address.Resource}.String()
}

// nameIn returns the name that a block of either module has in the new one.
func (p *pair) nameIn(v version, block string) string {
	if renamed := p.renamed[block]; v == before && renamed != "" {
		return renamed
	}
	return block
}

// outline is what a block looks like whatever its inputs.
type outline struct {
	kind   string
	leaves map[string]outlineLeaf // by path
}

type outlineLeaf struct {
	digest   term.Digest
	constant bool
}

func (p *pair) outlines(g *graph.Graph) map[string]*outline {
	hasher := term.NewLooseHasher(func(ref *term.Term) term.Digest { return term.DigestOf(ref.Target().Addr.Resource.Type) })
	outlines := map[string]*outline{}
	add := func(block, kind string, value *term.Term) {
		if outlines[block] != nil {
			return
		}
		outlines[block] = &outline{kind, map[string]outlineLeaf{}}
		differ.Leaves(value, func(path differ.Path, leaf *term.Term) {
			outlines[block].leaves[path.String()] = outlineLeaf{hasher.Digest(leaf), leaf.Known()}
		})
	}
	for _, instance := range g.Instances {
		add(blockOf(instance.Addr), instance.Addr.Resource.Type, instance.Args)
	}
	for name, value := range g.Outputs {
		add(outputPrefix+name, outputPrefix, value)
	}
	return outlines
}

// likeness scores two outlines, and says whether a constant differs. It is 0 where too few arguments are shared.
func likeness(a, b *outline) (score float64, conflict bool) {
	shared, equal := 0, 0
	for path, leaf := range a.leaves {
		other, ok := b.leaves[path]
		switch {
		case !ok:
			continue
		case leaf.digest == other.digest:
			equal++
		case leaf.constant && other.constant:
			conflict = true
		}
		shared++
	}
	const leastShared = 0.6
	total := float64(len(a.leaves) + len(b.leaves) - shared)
	if total == 0 || float64(shared)/total < leastShared {
		return 0, conflict
	}
	return float64(shared+equal) / total, conflict
}

// pairBlocks finds the blocks that have been renamed: by the module's moved
// blocks, or else as each other's only best likeness. A block with another
// constant is another thing, such as a feature that replaces one that is gone.
func (p *pair) pairBlocks(graphs [2]*graph.Graph) {
	old, current := p.outlines(graphs[before]), p.outlines(graphs[after])
	p.renamed, p.edited = map[string]string{}, map[string]bool{}
	for _, block := range sortedKeys(old) {
		name := block
		if current[name] == nil {
			name = movedTo(graphs[after], block)
		}
		if current[name] != nil {
			_, p.edited[name] = likeness(old[block], current[name])
			p.renamed[block] = name
			delete(old, block)
			delete(current, name)
		}
	}
	for _, block := range sortedKeys(old) {
		if name := mostAlike(old[block], current); name != "" && mostAlike(current[name], old) == block {
			p.renamed[block] = name
		}
	}
}

// movedTo follows the moved blocks of a graph from a block.
func movedTo(g *graph.Graph, block string) string {
	statements := g.Statements()
	for range statements {
		start := block
		for _, statement := range statements {
			from, to := statement.From, statement.To
			from.Module, to.Module = statement.Scope.Join(from.Module), statement.Scope.Join(to.Module)
			if rest, ok := strings.CutPrefix(block, blockOf(from)); ok && (rest == "" || rest[0] == '.') {
				block = blockOf(to) + rest
			}
		}
		if block == start {
			break
		}
	}
	return block
}

func mostAlike(block *outline, among map[string]*outline) string {
	best, highest := "", 0.0
	for name, other := range among {
		if other.kind != block.kind {
			continue
		}
		switch score, conflict := likeness(block, other); {
		case conflict:
		case score > highest:
			best, highest = name, score
		case score == highest:
			best = ""
		}
	}
	return best
}
