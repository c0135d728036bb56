package deploy

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/deploy/impact"
	"github.com/tfshift/tfshift/refactor/internal/parallel"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/terragrunt"
	"github.com/tfshift/tfshift/refactor/internal/treepath"
	"github.com/tfshift/tfshift/refactor/report"
)

// site is where a unit or stack is run.
type site struct {
	// dir is its folder, and home the one that it is written in. A stack copies the latter to the former.
	dir, home string
	handed    terragrunt.Handed
	// touched says that something differs that its evaluation read.
	touched bool
}

// unit is a Terragrunt unit as discovery found it.
type unit struct {
	site
	*terragrunt.Unit
	diags hcl.Diagnostics
}

func (d *discovery) placeOf(at site, tree source.Tree) terragrunt.Place {
	if at.dir != at.home {
		tree = terragrunt.Mount(tree, at.dir, tree, at.home)
	}
	return terragrunt.Place{Tree: tree, Dir: at.dir, Handed: at.handed, Repository: repositoryName(d.pair)}
}

// repositoryName returns the name of the repository's top, or of the top where there is none.
func repositoryName(pair *source.Pair) string {
	name, err := filepath.Rel(pair.Top, cmp.Or(pair.Repository, pair.Top))
	if err != nil {
		return "."
	}
	return filepath.ToSlash(name)
}

// findUnits evaluates every unit of the new tree, since nothing else tells what
// it runs, and those of the old tree that may differ.
func (d *discovery) findUnits() error {
	remote := [2]map[string]terragrunt.Member{{}, {}}
	var units [2][]*unit
	for i, v := range slices.Backward(d.views()) {
		sites, diags := d.sitesOf(v, remote[i])
		if !v.isNew {
			diags = InOldTree(diags)
		}
		if diags.HasErrors() {
			return diags
		}
		current := byFolder(units[newSide])
		units[i] = parallel.Map(sites, func(at site) *unit {
			if same := current[at.dir]; same != nil && !same.touched && !at.touched {
				return same
			}
			return d.loadUnit(v, at)
		})
	}
	d.markTemplates(units)
	for i, v := range d.views() {
		for _, u := range units[i] {
			if !v.templates[u.dir] && v.hasCodeToRun(u) {
				d.addUnit(v, u)
			}
		}
	}
	d.compareRemoteMembers(remote[oldSide], remote[newSide])
	return nil
}

func byFolder(units []*unit) map[string]*unit {
	found := make(map[string]*unit, len(units))
	for _, u := range units {
		found[u.dir] = u
	}
	return found
}

// hasCodeToRun errs towards true for a unit that does not load.
func (v *view) hasCodeToRun(u *unit) bool {
	return u.Source != nil || v.Configs[u.home] != nil || u.diags.HasErrors() || u.GeneratesConfiguration()
}

func (d *discovery) loadUnit(v *view, at site) *unit {
	tree := d.change.Watch(v.Tree)
	u := &unit{site: at}
	u.Unit, u.diags = terragrunt.Load(d.env, d.placeOf(at, tree))
	// Terragrunt copies what lies in the unit's folder over the module.
	u.touched = at.touched || tree.Touched() || slices.ContainsFunc(d.change.Under(at.home), func(name string) bool {
		owner, _ := v.OwnerOf(name)
		return path.Ext(name) != ".md" && (owner == at.home || !v.UnitFiles[owner])
	})
	return u
}

func (d *discovery) addUnit(v *view, u *unit) {
	v.units[u.dir] = u
	if dir, isLocal := u.LocalSource(); isLocal && dir != u.dir && !slices.Contains(d.unitSources[dir], u.dir) {
		d.unitSources[dir] = append(d.unitSources[dir], u.dir)
	}
	for _, output := range u.Outputs {
		if v.isNew && !d.opts.Settings.Ignores(u.dir) {
			d.readers[output.Unit] = append(d.readers[output.Unit], reader{u.dir, output})
		}
	}
}

// isSuspectUnit reports whether a folder is a unit that may be affected.
func (d *discovery) isSuspectUnit(dir string) bool {
	return slices.ContainsFunc(d.views(), func(v *view) bool { return v.units[dir] != nil && d.mayAffect(v, v.units[dir]) })
}

func (d *discovery) mayAffect(v *view, u *unit) bool {
	module, isLocal := u.LocalSource()
	_, isRemote := u.RemoteSource()
	reachesAnywhere := !isLocal && !isRemote || v.Configs[u.home] != nil || u.GeneratesReferences()
	switch {
	case u.touched, u.diags.HasErrors(), reachesAnywhere && d.change.Any():
		return true
	case isLocal && (d.calls.Suspected(module) || d.touchesSurroundings(module)):
		return true
	}
	return slices.ContainsFunc(u.Arguments, func(argument terragrunt.Argument) bool {
		return argument.File != "" && d.change.Differs(argument.File) ||
			argument.Relative != "" && isLocal && d.change.Differs(path.Join(module, argument.Relative))
	})
}

// isBeyondEvaluation reports whether a unit that the change bears on fails on
// both sides though it parses, which may be for want of something outside the tree.
func (d *discovery) isBeyondEvaluation(f *folder) bool {
	u := d.new.units[f.dir]
	return u != nil && u.diags.HasErrors() && f.diags[oldSide].HasErrors() && f.impact == impact.Certain && len(u.Files) > 0 && !d.new.IsSample(".", f.dir)
}

func notCovered(dir string, diags hcl.Diagnostics) report.Finding {
	finding := skipped(dir, diags)
	finding.Rule, finding.Address = report.NotCovered, dir
	finding.Message = fmt.Sprintf("cannot be evaluated, before or after the change. %s: %s", diags[0].Summary, diags[0].Detail)
	finding.Help = "If it is only a template and is never run, list it under ignore in .tfshift.hcl."
	return finding
}

// readersOf returns the references that may be to the outputs of the deployment in dir:
// those to its folder, to a stack that holds it, and to a unit that is not known.
func (d *discovery) readersOf(dir string) []reader {
	if d.new.units[dir] == nil {
		return d.readers[dir]
	}
	readers := slices.Concat(d.readers[dir], d.readers[""])
	for above := range treepath.UpFrom(path.Dir(dir)) {
		for _, r := range d.readers[above] {
			if d.new.units[above] == nil {
				r.output.Name = "" // a stack's outputs are named after its units
				readers = append(readers, r)
			}
		}
	}
	return slices.DeleteFunc(readers, func(r reader) bool { return r.dir == dir })
}
