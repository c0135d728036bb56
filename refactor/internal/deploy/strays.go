package deploy

import (
	"maps"
	"path"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/deploy/layout"
	"github.com/tfshift/tfshift/refactor/internal/deploy/static"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/treepath"
	"github.com/tfshift/tfshift/refactor/report"
)

// strayVarFiles reports the var and backend files whose values change, and that no root is known to be given.
func (d *discovery) strayVarFiles(folders []*folder) []report.Finding {
	var findings []report.Finding
	for _, name := range d.surroundings {
		_, isLoose := slices.BinarySearch(d.new.Loose, name)
		isNamed := layout.IsVarFile(name) || path.Ext(name) == ".tfbackend"
		if !isLoose || !isNamed || !treepath.Within(d.pair.Scope, name) || d.new.IsPlainSample(d.pair.Scope, name) {
			continue
		}
		if d.valuesDiffer(name) && !slices.ContainsFunc(folders, func(f *folder) bool { return d.mayRead(f, name) }) {
			findings = append(findings, report.Finding{
				Rule: report.NotCovered, Address: name, Position: report.Position{File: name, Line: 1, Column: 1},
				Message: "changes, and no root is known to be given it",
				Help:    "Declare its deployment in .tfshift.hcl, or list it under ignore there.",
			})
		}
	}
	return findings
}

// valuesDiffer is false for a var file that is new, or does not load.
func (d *discovery) valuesDiffer(name string) bool {
	before, oldDiags := d.varFiles.Values(d.old.Tree, name)
	after, newDiags := d.varFiles.Values(d.new.Tree, name)
	return !oldDiags.HasErrors() && !newDiags.HasErrors() && !maps.EqualFunc(before, after, term.Same)
}

// mayRead reports whether a folder is given a var file, or may read it as data.
func (d *discovery) mayRead(f *folder, name string) bool {
	if u := d.new.units[f.dir]; u != nil && u.touched {
		return true
	}
	return slices.Contains(f.claims, name) || slices.ContainsFunc(f.halves[newSide], func(h *half) bool {
		return slices.Contains(h.VarFiles, name) || slices.Contains(h.backends, name) ||
			slices.ContainsFunc(h.closure.Modules, func(module *config.Module) bool { return static.Mentions(module, path.Base(name)+`"`) })
	})
}
