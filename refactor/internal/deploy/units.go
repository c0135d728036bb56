package deploy

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"sync/atomic"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/terragrunt"
	"github.com/tfshift/tfshift/refactor/report"
)

// site is where a unit or stack is run.
type site struct {
	// dir is its folder, and home the one that it is written in. A stack copies the latter to the former.
	dir, home string
	values    *term.Term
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
	pair := d.change.pair
	return terragrunt.Place{Tree: tree, Dir: at.dir, Values: at.values, Repository: repositoryName(pair)}
}

// repositoryName returns the name of the repository's top, or of the top where there is none.
func repositoryName(pair *source.Pair) string {
	name, err := filepath.Rel(pair.Top, cmp.Or(pair.Repository, pair.Top))
	if err != nil {
		return "."
	}
	return filepath.ToSlash(name)
}

// watched is a tree that notes whether anything read from it differs between the sides.
type watched struct {
	source.Tree
	change  *change
	differs atomic.Bool
}

func (w *watched) note(differs bool) {
	if differs {
		w.differs.Store(true)
	}
}

func (w *watched) ReadFile(name string) ([]byte, error) {
	w.note(w.change.differs(name))
	return w.Tree.ReadFile(name)
}

func (w *watched) ReadDir(name string) ([]source.Entry, error) {
	w.note(w.change.differsBelow(name))
	return w.Tree.ReadDir(name)
}

func (w *watched) Resolve(name string) (string, error) {
	resolved, err := w.Tree.Resolve(name)
	w.note(w.change.differs(name) || err == nil && resolved != name && w.change.differs(resolved))
	return resolved, err
}

// findUnits evaluates every unit of the new tree, since nothing else tells what
// it runs, and those of the old tree that may differ.
func (d *discovery) findUnits() error {
	remote := [2]map[string]terragrunt.Member{{}, {}}
	for i, v := range slices.Backward(d.views()) {
		sites, diags := d.sitesOf(v, remote[i])
		if diags.HasErrors() && !v.isNew {
			return inOldTree(diags, nil)
		} else if diags.HasErrors() {
			return diags
		}
		units := inParallel(sites, func(at site) *unit {
			if same := d.new.units[at.dir]; !v.isNew && same != nil && !same.touched && !at.touched {
				return same
			}
			return d.loadUnit(v, at)
		})
		for _, u := range units {
			for _, name := range u.Includes {
				v.included[path.Dir(name)] = v.included[path.Dir(name)] || path.Base(name) == terragrunt.UnitFile && slices.Contains(u.Files, name)
			}
		}
		for _, u := range units {
			if !v.included[u.dir] && (u.Source != nil || v.configs[u.home] != nil || u.diags.HasErrors() || u.GeneratesConfiguration()) {
				d.addUnit(v, u)
			}
		}
	}
	d.compareRemoteMembers(remote[0], remote[1])
	return nil
}

func (d *discovery) loadUnit(v *view, at site) *unit {
	tree := &watched{Tree: v.tree, change: d.change}
	u := &unit{site: at}
	u.Unit, u.diags = terragrunt.Load(d.env, d.placeOf(at, tree))
	// Terragrunt copies what lies in the unit's folder over the module.
	u.touched = at.touched || tree.differs.Load() || slices.ContainsFunc(d.change.under(at.home), func(name string) bool {
		owner, _ := v.ownerOf(name)
		return path.Ext(name) != ".md" && (owner == at.home || !v.unitFiles[owner])
	})
	return u
}

func (d *discovery) addUnit(v *view, u *unit) {
	v.units[u.dir] = u
	if dir, isLocal := u.LocalSource(); isLocal && dir != u.dir {
		d.unitSources[dir] = true
	}
	for _, output := range u.Outputs {
		if v.isNew && within(d.change.pair.Scope, u.dir) && !d.opts.Settings.Ignores(u.dir) {
			d.readers[output.Unit] = append(d.readers[output.Unit], reader{u.dir, output})
		}
	}
}

// maxStackDepth ends a stack that holds itself.
const maxStackDepth = 8

// sitesOf lists a side's units: those that stacks generate, and the others that
// are no template for a stack. Members from other repositories go into remote.
func (d *discovery) sitesOf(v *view, remote map[string]terragrunt.Member) ([]site, hcl.Diagnostics) {
	templates := map[string]bool{}
	byStack := map[string]*expansion{}
	for _, dir := range v.stacks {
		byStack[dir] = &expansion{remote: map[string]terragrunt.Member{}, templates: templates}
		d.expand(v, site{dir: dir, home: dir}, byStack[dir], 0)
	}
	sites := map[string]site{}
	for dir := range v.unitFiles {
		if !templates[dir] {
			sites[dir] = site{dir: dir, home: dir}
		}
	}
	for _, dir := range v.stacks {
		switch e := byStack[dir]; {
		case templates[dir] || d.opts.Settings.Ignores(dir):
		case e.diags.HasErrors() && e.touched && within(d.change.pair.Scope, dir):
			return nil, e.diags
		case e.diags.HasErrors():
			if v.isNew && within(d.change.pair.Scope, dir) {
				d.findings = append(d.findings, skipped(dir, e.diags))
			}
		default:
			maps.Copy(remote, e.remote)
			for _, at := range e.sites {
				sites[at.dir] = at
			}
		}
	}
	return slices.SortedFunc(maps.Values(sites), func(a, b site) int { return cmp.Compare(a.dir, b.dir) }), nil
}

// expansion is what a stack generates.
type expansion struct {
	sites     []site
	remote    map[string]terragrunt.Member
	templates map[string]bool
	touched   bool
	diags     hcl.Diagnostics
}

func (d *discovery) expand(v *view, at site, into *expansion, depth int) {
	tree := &watched{Tree: v.tree, change: d.change}
	members, diags := terragrunt.LoadStack(d.env, d.placeOf(at, tree))
	at.touched = at.touched || tree.differs.Load()
	into.touched, into.diags = into.touched || at.touched, append(into.diags, diags...)
	for _, member := range members {
		child := site{dir: member.Dir, home: member.Template, values: member.Values, touched: at.touched}
		switch into.templates[member.Template] = true; {
		case member.Template == "":
			into.remote[member.Dir] = member
		case !member.IsStack:
			into.sites = append(into.sites, child)
		case depth == maxStackDepth:
			into.diags = append(into.diags, problem(member.Range, "Input is past a limit", "Stacks are nested more than %d deep.", maxStackDepth)...)
		case !into.diags.HasErrors():
			d.expand(v, child, into, depth+1)
		}
	}
}

// compareRemoteMembers reports the members of stacks that differ and whose template is not in the tree.
func (d *discovery) compareRemoteMembers(before, after map[string]terragrunt.Member) {
	all := maps.Clone(before)
	maps.Copy(all, after)
	for _, dir := range sortedKeys(all) {
		was, is := before[dir], after[dir]
		if !within(d.change.pair.Scope, dir) || was.Source != nil && is.Source != nil && term.Same(was.Source, is.Source) && term.Same(was.Values, is.Values) {
			continue
		}
		d.findings = append(d.findings, report.Finding{
			Rule: report.NotCovered, Address: dir, Position: report.PositionOf(all[dir].Range),
			Message: "changes, and the stack takes it from a source that is not in the tree",
			Help:    "Plan it, or compare two folders in which terragrunt stack generate has been run.",
		})
	}
}

// isSuspectUnit reports whether a folder is a unit that may be affected.
func (d *discovery) isSuspectUnit(dir string) bool {
	return slices.ContainsFunc(d.views(), func(v *view) bool {
		u := v.units[dir]
		if u == nil {
			return false
		}
		module, isLocal := u.LocalSource()
		_, isRemote := u.RemoteSource()
		reachesAnywhere := !isLocal && !isRemote || v.configs[u.home] != nil || u.GeneratesReferences()
		return u.touched || u.diags.HasErrors() || isLocal && (d.suspected[module] || d.touchesSurroundings(module)) || reachesAnywhere && len(d.change.names) > 0 ||
			slices.ContainsFunc(u.Arguments, func(argument terragrunt.Argument) bool { return argument.File != "" && d.change.differs(argument.File) })
	})
}

// isBeyondEvaluation reports whether a unit that the change bears on fails on
// both sides though it parses, which may be for want of something outside the tree.
func (d *discovery) isBeyondEvaluation(f *folder) bool {
	u := d.new.units[f.dir]
	return u != nil && u.diags.HasErrors() && f.diags[0].HasErrors() && f.impact == certain && len(u.Files) > 0 && !isFixture(f.dir)
}

func notCovered(dir string, diags hcl.Diagnostics) report.Finding {
	finding := skipped(dir, diags)
	finding.Rule, finding.Address = report.NotCovered, dir
	finding.Message = fmt.Sprintf("cannot be evaluated, before or after the change. %s: %s", diags[0].Summary, diags[0].Detail)
	finding.Help = "If it is only a template and is never run, list it under ignore in .tfshift.hcl."
	return finding
}
