package migrate

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/migrate/restate"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// call is a module block whose module has changed.
type call struct {
	*caller
	// block is the call, and oldBlock what it was, or nil.
	block, oldBlock *config.Call
	// files are those of the module that holds it, under their real names, and oldFiles those that it had.
	files, oldFiles []*config.File
	// shownAs gives the real name of a file in the block's ranges.
	shownAs func(name string) string
}

// calls gathers the calls of all scenarios, each once.
type calls struct {
	list  []*call
	known map[[2]string]*call // by file and name
}

func (cs *calls) add(s *scenario.Scenario) {
	if s.After.Top == nil || s.Before.Top == nil {
		return
	}
	pairs := map[addr.Module]*graph.Source{addr.Root: s.Before.Source(addr.Root)}
	var instances, oldInstances map[addr.Module][]scope
	census := censusOf(s)
	for _, current := range s.After.Sources {
		if current.Call == nil {
			continue
		}
		old := oldSource(s.Before, pairs, current)
		if old == nil {
			continue
		}
		was := pairs[current.Path]
		if old.Config == current.Config || current.Parent.Remote || s.New.Module == "" {
			continue
		}
		if instances == nil {
			instances, oldInstances = scopesByPath(s.After), scopesByPath(s.Before)
		}
		c := cs.find(s, old, was, current)
		c.scopes, c.private = append(c.scopes, instances[current.Path]...), c.private || s.After.Private
		if s.Decides() {
			c.keepsObjects = append(c.keepsObjects, func() bool {
				return len(s.After.Instances) > 0 && !census().current[current.Path] && (was == nil || !census().old[was.Path])
			})
		}
		if was != nil {
			c.oldScopes = append(c.oldScopes, oldInstances[was.Path]...)
		}
	}
}

func scopesByPath(g *graph.Graph) map[addr.Module][]scope {
	scopes := map[addr.Module][]scope{}
	for _, address := range slices.SortedFunc(maps.Keys(g.Modules), addr.Module.Compare) {
		module := g.Modules[address]
		scopes[module.Source.Path] = append(scopes[module.Source.Path], func(expr hclsyntax.Expression) *term.Term {
			return valueOf(module.EvaluateInCaller(expr))
		})
	}
	return scopes
}

func (cs *calls) find(s *scenario.Scenario, old, was, current *graph.Source) *call {
	block := current.Call
	key := [2]string{s.New.Origin(block.Block.TypeRange.Filename), block.Name}
	if cs.known[key] != nil {
		return cs.known[key]
	}
	c := &call{
		caller: &caller{modules: modulesAt(s.Before, s.After, old, current), address: "module." + block.Name, at: block.Block.DefRange(), isNew: was == nil},
		block:  block, shownAs: s.New.Origin, files: current.Parent.Config.Files,
	}
	c.at.Filename = key[0]
	for i, each := range append([]*hclsyntax.Block{block.Block}, block.Overrides...) {
		l := &layer{now: restate.InBlock(renamed(current.Parent.Config.File(each.TypeRange.Filename), s.New.Origin), each)}
		if was != nil {
			c.oldBlock, c.oldFiles, l.was = was.Call, was.Parent.Config.Files, oldSite(was, i == 0, each)
		}
		c.layers = append(c.layers, l)
	}
	for name := range block.Arguments {
		if !slices.ContainsFunc(c.layers, func(l *layer) bool { return l.now.Entry(name) != nil }) {
			c.hidden = append(c.hidden, name)
		}
	}
	cs.known[key], cs.list = c, append(cs.list, c)
	return c
}

// renamed returns a file under its real name.
func renamed(file *config.File, origin func(string) string) *config.File {
	if origin(file.Name) == file.Name {
		return file
	}
	named := *file
	named.Name = origin(file.Name)
	return &named
}

// oldSite returns the old call's own block, or its override in the file of the same name, or nil.
func oldSite(was *graph.Source, isBase bool, like *hclsyntax.Block) *restate.Site {
	for i, block := range append([]*hclsyntax.Block{was.Call.Block}, was.Call.Overrides...) {
		if name := block.TypeRange.Filename; isBase && i == 0 || !isBase && i > 0 && path.Base(name) == path.Base(like.TypeRange.Filename) {
			return restate.InBlock(was.Parent.Config.File(name), block)
		}
	}
	return nil
}

// oldSource returns the old version of the module behind a call, or nil. If the
// old tree has the call itself, under any name, that is noted in pairs.
func oldSource(before *graph.Graph, pairs map[addr.Module]*graph.Source, current *graph.Source) *graph.Source {
	if parent := pairs[current.Parent.Path]; parent != nil {
		if name := oldName(parent.Config, current.Parent.Config, current.Call); name != "" {
			pairs[current.Path] = before.Source(parent.Path.Child(name, addr.NoKey))
			return pairs[current.Path]
		}
	}
	var found *graph.Source
	for _, old := range before.Sources {
		if old.Call == nil || old.Remote || current.Remote || old.Config.Dir != current.Config.Dir {
			continue
		}
		if old.Call.Name == current.Call.Name && old.Parent.Config.Dir == current.Parent.Config.Dir {
			pairs[current.Path] = old
			return old
		}
		found = cmp.Or(found, old)
	}
	return found
}

// oldName returns the name that a call had: its own, the one that a moved block
// gives, or that of the only vanished call that is most like it. It is "" if there is none.
func oldName(old, current *config.Module, block *config.Call) string {
	if old.Calls[block.Name] != nil {
		return block.Name
	}
	for _, moved := range current.Moved {
		from, to := moved.From.Module.Steps(), moved.To.Module.Steps()
		if moved.From.IsModule() && len(from) == 1 && len(to) == 1 && to[0].Name == block.Name && old.Calls[from[0].Name] != nil {
			return from[0].Name
		}
	}
	best, highest := "", 0
	texts := argumentTexts(current, block)
	for name, other := range old.Calls {
		if current.Calls[name] != nil {
			continue
		}
		theirs, score := argumentTexts(old, other), 0
		for _, text := range texts {
			if slices.Contains(theirs, text) {
				score++
			}
		}
		switch {
		case 2*score < max(len(texts), len(theirs)), 2*score == max(len(texts), len(theirs)) && texts[0] == theirs[0]:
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
