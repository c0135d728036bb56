package migrate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/graph"
)

// lineage finds what each module call of a new graph was in the old one.
type lineage struct {
	before *graph.Graph
	// calls holds, by new path, those that the old tree has under any name.
	calls    map[addr.Module]*graph.Source
	byFolder map[string]*graph.Source // the first call of each local module
	byPlace  map[callPlace]*graph.Source
	renames  map[[2]*config.Module]*renames
}

// callPlace is a call of a local module, wherever its caller is called from.
type callPlace struct{ caller, name, called string }

func placeOf(s *graph.Source) callPlace {
	return callPlace{s.Parent.Config.Dir, s.Call.Name, s.Config.Dir}
}

func newLineage(before *graph.Graph) *lineage {
	l := &lineage{
		before: before, calls: map[addr.Module]*graph.Source{addr.Root: before.Source(addr.Root)},
		byFolder: map[string]*graph.Source{}, byPlace: map[callPlace]*graph.Source{}, renames: map[[2]*config.Module]*renames{},
	}
	for _, old := range slices.Backward(before.Sources) {
		if old.Call != nil && !old.Remote {
			l.byFolder[old.Config.Dir], l.byPlace[placeOf(old)] = old, old
		}
	}
	return l
}

// oldSource returns the old version of the module behind a call, or nil. Its caller must have been asked for first.
func (l *lineage) oldSource(current *graph.Source) *graph.Source {
	if parent := l.calls[current.Parent.Path]; parent != nil {
		if name := l.oldName(parent.Config, current.Parent.Config, current.Call); name != "" {
			l.calls[current.Path] = l.before.Source(parent.Path.Child(name, addr.NoKey))
			return l.calls[current.Path]
		}
	}
	if current.Remote {
		return nil
	}
	l.calls[current.Path] = l.byPlace[placeOf(current)]
	return cmp.Or(l.calls[current.Path], l.byFolder[current.Config.Dir])
}

// oldName returns the name that a call had: its own, the one that a moved block
// gives, or that of the only vanished call that is most like it. It is "" if there is none.
func (l *lineage) oldName(old, current *config.Module, block *config.Call) string {
	if old.Calls[block.Name] != nil {
		return block.Name
	}
	key := [2]*config.Module{old, current}
	if l.renames[key] == nil {
		l.renames[key] = newRenames(old, current)
	}
	if name := l.renames[key].moved[block.Name]; name != "" {
		return name
	}
	return l.renames[key].likest(argumentTexts(current, block))
}

// renames indexes the calls that one module may have renamed.
type renames struct {
	moved   map[string]string   // old names by new
	texts   map[string][]string // of each vanished call
	holders map[string][]string // the vanished calls that have each text
}

func newRenames(old, current *config.Module) *renames {
	r := &renames{moved: map[string]string{}, texts: map[string][]string{}, holders: map[string][]string{}}
	for _, moved := range slices.Backward(current.Moved) {
		from, to := moved.From.Module, moved.To.Module
		if moved.From.IsModule() && from.Depth() == 1 && to.Depth() == 1 && old.Calls[from.Last().Name] != nil {
			r.moved[to.Last().Name] = from.Last().Name
		}
	}
	for name, call := range old.Calls {
		if current.Calls[name] == nil {
			r.texts[name] = argumentTexts(old, call)
			for _, text := range r.texts[name] {
				r.holders[text] = append(r.holders[text], name)
			}
		}
	}
	return r
}

// maxHolders is the most calls that may share a text for it to suggest them.
const maxHolders = 64

// likest returns the only vanished call that shares the most texts, if it shares enough, or "".
func (r *renames) likest(texts []string) string {
	var candidates []string
	for _, text := range texts {
		if len(r.holders[text]) <= maxHolders {
			candidates = append(candidates, r.holders[text]...)
		}
	}
	slices.Sort(candidates)
	best, highest := "", 0
	for _, name := range slices.Compact(candidates) {
		theirs, score := r.texts[name], 0
		for _, text := range texts {
			if slices.Contains(theirs, text) {
				score++
			}
		}
		total, sharesSource := max(len(texts), len(theirs)), texts[0] == theirs[0]
		switch {
		case 2*score < total, 2*score == total && sharesSource: // half will do only without the source, which says little
		case score > highest:
			best, highest = name, score
		case score == highest:
			best = ""
		}
	}
	return best
}

// argumentTexts returns a call's source without its version, and then its values as they are written.
func argumentTexts(module *config.Module, block *config.Call) []string {
	source, _ := block.LiteralSource()
	source, _, _ = strings.Cut(source, "?")
	texts := []string{source}
	for _, argument := range block.Arguments {
		at := argument.Expr.Range()
		texts = append(texts, string(at.SliceBytes(module.File(at.Filename).Bytes)))
	}
	return texts
}
