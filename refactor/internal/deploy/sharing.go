package deploy

import (
	"bytes"
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/parallel"
)

// addSharers adds the deployments that share a var file with a root whose
// variables change. The patch may edit that file, and must keep what they read in it.
func (d *discovery) addSharers(folders []*folder) {
	atStake := map[string]bool{} // by real name
	for _, f := range folders {
		for _, name := range d.varFilesAtStake(f) {
			atStake[d.realName(name)] = true
		}
	}
	if len(atStake) == 0 {
		return
	}
	isAtStake := func(name string) bool { return atStake[d.realName(name)] }
	loose := slices.DeleteFunc(slices.Clone(d.new.Loose), func(name string) bool { return !isAtStake(name) })
	names := slices.Concat(loose, slices.Collect(maps.Keys(atStake)))
	copy(folders, parallel.Map(folders, func(f *folder) *folder {
		if !f.examined && !d.isPassedOver(f.dir) && (slices.ContainsFunc(d.possibleVarFiles(f.dir, loose), isAtStake) || d.mayBeGivenAny(f.dir, names)) {
			f = d.examine(f.dir)
		}
		f.shares = slices.ContainsFunc(f.halves[newSide], func(h *half) bool { return slices.ContainsFunc(h.VarFiles, isAtStake) })
		return f
	}))
}

// varFilesAtStake lists a folder's var files that set a variable whose declaration goes or changes.
func (d *discovery) varFilesAtStake(f *folder) []string {
	if len(f.halves[oldSide]) == 0 || len(f.halves[newSide]) == 0 {
		return nil
	}
	before, after := f.halves[oldSide][0].closure.Top(), f.halves[newSide][0].closure.Top()
	if before == nil || after == nil || before == after {
		return nil
	}
	var names []string
	for _, h := range f.halves[newSide] {
		for _, name := range h.VarFiles {
			values, _ := d.varFiles.Values(d.new.Tree, name) // it has been read
			for variable := range values {
				if was := declaration(before, variable); was != nil && !bytes.Equal(was, declaration(after, variable)) {
					names = append(names, name)
					break
				}
			}
		}
	}
	return names
}

// declaration returns the text of a variable's block, or nil.
func declaration(module *config.Module, name string) []byte {
	variable := module.Variables[name]
	if variable == nil {
		return nil
	}
	at := variable.Block.Range()
	i := slices.IndexFunc(module.Files, func(file *config.File) bool { return file.Name == at.Filename })
	if i < 0 {
		return nil
	}
	return at.SliceBytes(module.Files[i].Bytes)
}

// possibleVarFiles lists, without parsing a folder, the files that it may be given. Of the loose ones it considers only some.
func (d *discovery) possibleVarFiles(dir string, loose []string) []string {
	names := slices.Clone(d.new.Owned[dir])
	for _, name := range loose {
		if d.varFiles.MayServe(name, dir) {
			names = append(names, name)
		}
	}
	for _, declared := range d.opts.Settings.Deployments {
		if declared.Root == dir {
			names = append(names, declared.VarFiles...)
		}
	}
	if u := d.new.units[dir]; u != nil {
		for _, argument := range u.Arguments {
			if argument.File != "" {
				names = append(names, argument.File)
			}
		}
	}
	return names
}

// realName returns the name in the new tree of the file behind any symlinks.
func (d *discovery) realName(name string) string {
	if resolved, err := d.new.Tree.Resolve(name); err == nil {
		return resolved
	}
	return name
}
