package deploy

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/deploy/state"
	"github.com/tfshift/tfshift/refactor/internal/deploy/static"
	"github.com/tfshift/tfshift/refactor/internal/deploy/varfile"
	"github.com/tfshift/tfshift/refactor/internal/treepath"
)

// isRunBesideUnits reports whether the source of Terragrunt units is a root too:
// its backend block names a state that none of them uses, or it holds var files
// and none of them is given any.
func (d *discovery) isRunBesideUnits(l *loaded) bool {
	top := l.Top()
	if top.Backend == nil {
		return false
	}
	block := state.OfBlock(top.Backend, static.NewScope(d.env, l.Tree, top, nil))
	files := slices.DeleteFunc(slices.Clone(l.Vars), func(file *varfile.File) bool { return !treepath.Within(l.dir, file.Name) })
	hasOwnState, hasOwnFiles := len(block.Args) > 0, len(files) > 0
	for _, dir := range d.unitSources[l.dir] {
		if !hasOwnState && !hasOwnFiles {
			break
		}
		f := &folder{dir: dir}
		d.examineUnit(f)
		for _, h := range slices.Concat(f.halves[:]...) {
			hasOwnState = hasOwnState && !h.state.Keeps(block, l.dir)
			hasOwnFiles = hasOwnFiles && !slices.ContainsFunc(files, func(file *varfile.File) bool { return slices.Contains(h.VarFiles, file.Name) })
		}
	}
	return hasOwnState || hasOwnFiles
}
