package sink

import (
	"maps"
	"slices"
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

// Blocks holds the blocks of both modules, each under its name in the new one.
type Blocks struct {
	// renamed gives an old block's new name, and edited the blocks whose constants have changed.
	renamed map[string]string
	edited  map[string]bool
	sinks   map[string]*Sink
	// GathersFactors has x * 24 * 60 and x * 1440 read alike, which is slow.
	GathersFactors bool
}

// NameOf returns the new name of the block that declares an instance of either module.
func (b *Blocks) NameOf(v Version, address addr.Instance) string {
	return b.nameIn(v, blockOf(address))
}

// ExistenceOf returns the sink that decides whether an instance exists, or nil if its block has not been traced.
func (b *Blocks) ExistenceOf(v Version, address addr.Instance) *Sink {
	if block := b.sinks[b.NameOf(v, address)]; block != nil {
		return block.Existence()
	}
	return nil
}

// IsEdited reports whether a sink's block has another constant than it had.
func (b *Blocks) IsEdited(at *Sink) bool { return b.edited[at.Block().Name] }

// Computed returns, by its new name, what the first instance of each block and each output computes.
func (b *Blocks) Computed(v Version, g *graph.Graph) map[string]*term.Term {
	blocks := map[string]*term.Term{}
	for _, instance := range g.Instances {
		if name := b.NameOf(v, instance.Addr); blocks[name] == nil {
			blocks[name] = term.Tuple(instance.Args, instance.Exists, instance.Families, instance.Provider.Settings, KeyOf(instance))
		}
	}
	for name, value := range g.Outputs {
		blocks[b.nameIn(v, outputPrefix+name)] = value
	}
	return blocks
}

// nameIn returns the name that a block of either module has in the new one.
func (b *Blocks) nameIn(v Version, block string) string {
	if renamed := b.renamed[block]; v == Before && renamed != "" {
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

func outlines(g *graph.Graph) map[string]*outline {
	hasher := term.NewTypeHasher()
	found := map[string]*outline{}
	add := func(block, kind string, value *term.Term) {
		if found[block] != nil {
			return
		}
		found[block] = &outline{kind, map[string]outlineLeaf{}}
		differ.Leaves(value, func(path differ.Path, leaf *term.Term) {
			found[block].leaves[path.String()] = outlineLeaf{hasher.Digest(leaf), leaf.Known()}
		})
	}
	for _, instance := range g.Instances {
		add(blockOf(instance.Addr), instance.Addr.Resource.Type, instance.Args)
	}
	for name, value := range g.Outputs {
		add(outputPrefix+name, outputPrefix, value)
	}
	return found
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

// Pair finds the blocks that have been renamed: by the module's moved
// blocks, or else as each other's only best likeness. A block with another
// constant is another thing, such as a feature that replaces one that is gone.
func Pair(graphs [2]*graph.Graph) *Blocks {
	old, current := outlines(graphs[Before]), outlines(graphs[After])
	b := &Blocks{renamed: map[string]string{}, edited: map[string]bool{}, sinks: map[string]*Sink{}}
	for _, block := range slices.Sorted(maps.Keys(old)) {
		name := block
		if current[name] == nil {
			name = movedTo(graphs[After], block)
		}
		if current[name] != nil {
			_, b.edited[name] = likeness(old[block], current[name])
			b.renamed[block] = name
			delete(old, block)
			delete(current, name)
		}
	}
	for _, block := range slices.Sorted(maps.Keys(old)) {
		if name := mostAlike(old[block], current); name != "" && mostAlike(current[name], old) == block {
			b.renamed[block] = name
		}
	}
	return b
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
