// Package extract moves blocks into a new module.
//
// What they read from outside becomes a variable, and what is read from them an
// output. A variable gets a type, and a value is narrowed to the attribute that
// is read, only where the prover finds that this changes nothing for any inputs.
// It refuses blocks that are tied to the rest in a way that no module boundary can carry.
package extract

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/rewrite"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
)

// plan is what is to be extracted, and where to.
type plan struct {
	*rewrite.Workspace
	call refs.Name
	// source is the new folder as the call names it, and dir its name in the tree.
	source, dir string
	generic     *scenario.Scenario

	moved        map[refs.Name]bool
	declarations []rewrite.Declaration // of moved, in the order of the source
	uses         []refs.Use
	// reads holds the names that each declaration refers to.
	reads map[refs.Name][]refs.Name
}

// Apply moves declarations into a new module. folder is relative to the
// module's, and "" means modules/NAME.
func Apply(ctx context.Context, w *rewrite.Workspace, names []refs.Name, call refs.Name, folder string) (*rewrite.Rewrite, error) {
	p := &plan{Workspace: w, call: call, moved: map[refs.Name]bool{}, uses: w.AllUses(w.Module), reads: map[refs.Name][]refs.Name{}}
	for _, use := range p.uses {
		p.reads[rewrite.Owner(use)] = append(p.reads[rewrite.Owner(use)], use.Name)
	}
	err := cmp.Or(w.Vacant(call), p.locate(folder), p.choose(names)) // the first mistake
	if err != nil {
		return nil, err
	}
	if p.generic, err = w.Generic(ctx); err != nil {
		return nil, err
	}
	return p.finest(ctx)
}

func (p *plan) locate(folder string) error {
	if filepath.IsAbs(folder) || path.IsAbs(folder) {
		return errors.New("the new module's folder must be a relative path, from this module's")
	}
	p.source = path.Clean(filepath.ToSlash(cmp.Or(folder, "modules/"+p.call.Name)))
	p.dir = path.Join(p.Dir, p.source)
	if !strings.HasPrefix(p.source+"/", "../") {
		p.source = "./" + p.source
	}
	existing, err := p.Tree.In(p.dir, config.IsConfigFile)
	if err != nil || len(existing) > 0 {
		return fmt.Errorf("%s holds a module already\nName another folder with --dir", p.source)
	}
	return nil
}

// choose settles what moves: the given names, and the locals that nothing else reads.
func (p *plan) choose(names []refs.Name) error {
	for _, name := range names {
		if name.Kind == refs.Variable || name.Kind == refs.Output {
			return fmt.Errorf("%s cannot be extracted\nThe new module's variables and outputs are made for the blocks that move", name)
		}
		p.moved[name] = true
	}
	if !slices.ContainsFunc(names, func(name refs.Name) bool { return name.Kind != refs.Local }) {
		return errors.New("name at least one resource, data source or module call to extract")
	}
	p.takeLocals(names)
	for _, name := range rewrite.Sorted(p.moved) {
		declaration, err := p.Movable(name)
		if err != nil {
			return err
		}
		p.declarations = append(p.declarations, declaration)
	}
	slices.SortFunc(p.declarations, func(a, b rewrite.Declaration) int {
		return cmp.Or(cmp.Compare(a.Range().Filename, b.Range().Filename), cmp.Compare(a.Range().Start.Byte, b.Range().Start.Byte))
	})
	return nil
}

func (p *plan) takeLocals(queue []refs.Name) {
	readers := map[refs.Name][]refs.Name{}
	for reader, names := range p.reads {
		for _, name := range names {
			readers[name] = append(readers[name], reader)
		}
	}
	stays := func(name refs.Name) bool { return !p.moved[name] }
	for queue = slices.Clone(queue); len(queue) > 0; queue = queue[1:] {
		for _, name := range p.reads[queue[0]] {
			if name.Kind != refs.Local || p.moved[name] || p.Declarations[name] == nil || slices.ContainsFunc(readers[name], stays) {
				continue
			}
			if _, err := p.Movable(name); err == nil {
				p.moved[name], queue = true, append(queue, name)
			}
		}
	}
}

// reaches reports whether a name is wanted, or reads one that is, by way of the names that through accepts.
func (p *plan) reaches(from refs.Name, wanted, through func(refs.Name) bool) bool {
	seen := map[refs.Name]bool{}
	for queue := []refs.Name{from}; len(queue) > 0; queue = queue[1:] {
		name := queue[0]
		if wanted(name) {
			return true
		}
		if !seen[name] && through(name) {
			seen[name], queue = true, append(queue, p.reads[name]...)
		}
	}
	return false
}
