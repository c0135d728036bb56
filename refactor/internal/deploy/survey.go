package deploy

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/samber/lo"

	"github.com/tfshift/tfshift/refactor/internal/deploy/impact"
	"github.com/tfshift/tfshift/refactor/internal/settings"
	"github.com/tfshift/tfshift/refactor/internal/treepath"
	"github.com/tfshift/tfshift/refactor/report"
)

// survey pairs the folders that matter, and accounts for the others.
func (d *discovery) survey(folders []*folder) (*Survey, error) {
	s := &Survey{Findings: d.findings}
	judged := d.judgedFolders(folders)
	var kept []*folder
	var diags hcl.Diagnostics
	for _, f := range folders {
		broken := f.diags[newSide]
		if !broken.HasErrors() {
			broken = InOldTree(f.diags[oldSide])
		}
		switch {
		case d.opts.Settings.Ignores(f.dir) && !d.isRequested(f.dir):
			if judged[f.dir] && d.calls.Suspected(f.dir) && !slices.Contains(s.Assumptions, ignoredAssumption) {
				s.Assumptions = append(s.Assumptions, ignoredAssumption)
			}
		case !d.isWanted(f):
			if broken := d.calls.Broken(f.dir); broken != nil && judged[f.dir] {
				s.Findings = append(s.Findings, skipped(f.dir, broken))
			} else if treepath.Within(d.pair.Scope, f.dir) && d.standsAlone(f.dir) {
				s.Unaffected++
			}
		case !broken.HasErrors():
			kept = append(kept, f)
		case judged[f.dir] && d.isBeyondEvaluation(f):
			s.Findings = append(s.Findings, notCovered(f.dir, broken))
		case judged[f.dir] && !d.maySkip(f):
			diags = append(diags, broken...)
		case judged[f.dir] || f.impact == impact.Certain && constrains(f.halves[newSide], judged):
			s.Findings = append(s.Findings, skipped(f.dir, broken))
		}
	}
	if diags.HasErrors() {
		return nil, lo.UniqBy(diags, (*hcl.Diagnostic).Error) // a module with many callers repeats its errors
	}
	for _, f := range kept {
		if judged[f.dir] {
			s.Findings, s.Assumptions = append(s.Findings, f.findings...), append(s.Assumptions, f.assumptions...)
		}
	}
	d.addDeployments(s, kept, judged)
	s.Findings = append(s.Findings, d.strayVarFiles(folders)...)
	return s, nil
}

// standsAlone reports whether a folder is a unit, or a module that nothing in the tree calls or runs.
func (d *discovery) standsAlone(dir string) bool {
	return d.new.units[dir] != nil || d.new.Configs[dir] != nil && !d.calls.MayBeCalled(dir) && d.unitSources[dir] == nil
}

const ignoredAssumption = "the folders that " + settings.Name + " ignores are not deployed"

// judgedFolders returns the folders under DIR, and the modules that those reach.
func (d *discovery) judgedFolders(folders []*folder) map[string]bool {
	var seeds []string
	for _, f := range folders {
		if !treepath.Within(d.pair.Scope, f.dir) && !d.isRequested(f.dir) {
			continue
		}
		seeds = append(seeds, f.dir)
		if u := d.new.units[f.dir]; u != nil {
			seeds = append(seeds, u.home)
		}
		for _, h := range slices.Concat(f.halves[:]...) {
			seeds = append(seeds, h.closure.Dirs...)
		}
	}
	judged := make(map[string]bool, len(seeds))
	for _, dir := range seeds {
		judged[dir] = true
	}
	return judged
}

// constrains reports whether any of the halves reaches a module that is judged.
func constrains(halves []*half, judged map[string]bool) bool {
	return slices.ContainsFunc(halves, func(h *half) bool {
		return h != nil && slices.ContainsFunc(h.closure.Dirs, func(dir string) bool { return judged[dir] })
	})
}

// maySkip reports whether a broken folder is none of the change's business: it
// was broken before, and is a test fixture, an example, or nothing that is known to be
// deployed with changed code.
func (d *discovery) maySkip(f *folder) bool {
	if !f.diags[oldSide].HasErrors() || d.isRequested(f.dir) {
		return false
	}
	return f.impact != impact.Certain || d.new.IsSample(d.pair.Scope, f.dir)
}

func (d *discovery) addDeployments(s *Survey, folders []*folder, judged map[string]bool) {
	reached, matters := map[string]bool{}, map[string]bool{}
	for _, f := range folders {
		matters[f.dir] = f.shares || f.impact == impact.Certain && (d.calls.Touched(f.dir) || d.isSuspectUnit(f.dir))
		for _, h := range slices.Concat(f.halves[:]...) {
			for _, dir := range h.closure.Dirs {
				reached[dir] = reached[dir] || dir != h.Home
			}
		}
	}
	names := map[string]bool{}
	for _, c := range d.pairUp(folders) {
		h := c.latest()
		inScope := judged[h.dir] || c.old != nil && judged[c.old.dir]
		// A changed root outside DIR may hold the other half of a move between states, or share a var file.
		if !inScope && !constrains([]*half{c.old, c.new}, judged) && (h.library || !matters[h.dir]) {
			continue
		}
		deployment := d.deploymentOf(c)
		deployment.Judged = inScope && !h.aside
		deployment.Called = h.library && (reached[h.Home] || d.unitSources[h.Home] != nil || d.calls.IsCalled(h.Home))
		for names[deployment.Name] {
			deployment.Name += " (old)" // pairs come first, so this is a state that is left behind
		}
		names[deployment.Name] = true
		if inScope {
			s.account(deployment, c)
		}
		s.Deployments = append(s.Deployments, deployment)
	}
	slices.SortFunc(s.Deployments, func(a, b *Deployment) int { return cmp.Compare(a.Name, b.Name) })
}

func (d *discovery) deploymentOf(c couple) *Deployment {
	h := c.latest()
	deployment := &Deployment{Name: d.nameOf(h), Environment: h.name, Library: h.library, Relocation: d.relocationOf(c), readers: d.readersOf(h.dir)}
	if c.new != nil {
		deployment.New = c.new.Side
	}
	if c.old != nil {
		deployment.Old = c.old.Side
		if c.old.several && !h.several && h.name == "" {
			deployment.Name, deployment.Environment = d.environmentName(h.dir, c.old.name), c.old.name
		}
	}
	if deployment.Relocation != nil {
		deployment.Relocation.Address = "state of " + deployment.Name
	}
	return deployment
}

// account adds what there is to say about how a deployment was paired.
func (s *Survey) account(deployment *Deployment, c couple) {
	if !deployment.Judged {
		s.Assumptions = append(s.Assumptions, deployment.Name+" is not judged, since --var-file picks another environment")
		return
	}
	if c.old == nil || c.new == nil {
		return
	}
	s.Findings = append(s.Findings, unmodelledChanges(c, deployment.Name)...)
	if was, is := c.old.name, c.new.name; was != is && was != "" && is != "" && deployment.Relocation == nil {
		s.Assumptions = append(s.Assumptions, fmt.Sprintf("%s keeps the state of the environment that was named %s", deployment.Name, was))
	}
}

func (d *discovery) nameOf(h *half) string {
	switch {
	case h.declared:
		return h.name
	case h.several && h.name != "":
		return d.environmentName(h.dir, h.name)
	}
	return h.dir
}

// environmentName leaves out the top folder, unless the name could then be taken for another folder.
func (d *discovery) environmentName(dir, environment string) string {
	if dir == "." && !d.calls.Has(environment) {
		return environment
	}
	return dir + ":" + environment
}

func skipped(dir string, diags hcl.Diagnostics) report.Finding {
	finding := report.Finding{Rule: report.Skipped, Message: fmt.Sprintf("%s was skipped, as it did not load before the change either: %s.", dir, diags[0].Summary)}
	if at := diags[0].Subject; at != nil {
		finding.Position = report.PositionOf(*at)
	}
	return finding
}

// InOldTree returns errors that say that they are about the old tree.
func InOldTree(old hcl.Diagnostics) hcl.Diagnostics {
	var marked hcl.Diagnostics
	for _, diag := range old {
		copied := *diag
		copied.Summary += " (in the old tree)"
		marked = append(marked, &copied)
	}
	return marked
}
