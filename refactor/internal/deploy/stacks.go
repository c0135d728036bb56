package deploy

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/terragrunt"
	"github.com/tfshift/tfshift/refactor/internal/treepath"
	"github.com/tfshift/tfshift/refactor/report"
)

// maxStackDepth ends a stack that holds itself.
const maxStackDepth = 8

// sitesOf lists a side's units: those that stacks generate, and the others that
// are no template for a stack. Members from other repositories go into remote.
func (d *discovery) sitesOf(v *view, remote map[string]terragrunt.Member) ([]site, hcl.Diagnostics) {
	templates := map[string]bool{}
	byStack := map[string]*expansion{}
	for _, dir := range v.Stacks {
		byStack[dir] = &expansion{remote: map[string]terragrunt.Member{}, templates: templates}
		d.expand(v, site{dir: dir, home: dir}, byStack[dir], 0)
	}
	sites := map[string]site{}
	for dir := range v.UnitFiles {
		if !templates[dir] {
			sites[dir] = site{dir: dir, home: dir}
		}
	}
	for _, dir := range v.Stacks {
		switch e := byStack[dir]; {
		case templates[dir] || d.opts.Settings.Ignores(dir):
		case e.diags.HasErrors() && e.touched && treepath.Within(d.pair.Scope, dir):
			return nil, e.diags
		case e.diags.HasErrors():
			if v.isNew && treepath.Within(d.pair.Scope, dir) {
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
	tree := d.change.Watch(v.Tree)
	members, diags := terragrunt.LoadStack(d.env, d.placeOf(at, tree))
	at.touched = at.touched || tree.Touched()
	into.touched, into.diags = into.touched || at.touched, append(into.diags, diags...)
	for _, member := range members {
		child := site{dir: member.Dir, home: member.Template, handed: member.Handed, touched: at.touched}
		into.templates[member.Template] = true
		switch {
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
	for _, dir := range slices.Sorted(maps.Keys(all)) {
		if !treepath.Within(d.pair.Scope, dir) || before[dir].Same(after[dir]) {
			continue
		}
		d.findings = append(d.findings, report.Finding{
			Rule: report.NotCovered, Address: dir, Position: report.PositionOf(all[dir].Range),
			Message: "changes, and the stack takes it from a source that is not in the tree",
			Help:    "Plan it, and waive this finding if the plan is as meant.",
		})
	}
}
