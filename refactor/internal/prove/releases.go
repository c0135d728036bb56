package prove

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/go-version"
	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/report"
)

// selection is what decides the release of one provider that init installs.
type selection struct {
	locked string
	// Of the allowed releases, init takes the newest.
	allowed engine.Releases
	at      hcl.Range
}

func (s selection) String() string {
	ceiling := s.allowed.Ceiling
	switch {
	case s.locked != "":
		return s.locked
	case s.allowed.Empty():
		return "constraints that no release meets"
	case ceiling.Version == nil:
		return "the newest release"
	case ceiling.Inclusive:
		return ceiling.Version.String()
	}
	return "the newest below " + ceiling.Version.String()
}

// compareProviders doubts each provider that both sides use at another release.
func (o *Outcome) compareProviders() {
	before, after := o.selections(o.Old), o.selections(o.New)
	for _, source := range slices.Sorted(maps.Keys(after)) {
		old, used := before[source]
		current := after[source]
		if old.locked == "" || current.locked == "" { // a lock file on one side alone says nothing of the other
			old.locked, current.locked = "", ""
		}
		if used && old.String() != current.String() {
			o.add(report.Finding{
				Rule: report.ProviderChange, Address: "provider." + source, Position: report.PositionOf(current.at),
				Message: fmt.Sprintf("goes from %s to %s", old, current),
				Help:    "Check a plan with --plan, or waive this finding.",
			})
		}
	}
}

func (o *Outcome) selections(g *graph.Graph) map[string]selection {
	selections := map[string]selection{}
	if len(g.Sources) == 0 {
		return selections
	}
	for _, instance := range g.Instances {
		selections[instance.Provider.Source] = selection{}
	}
	locked, _ := config.LockedVersions(o.env.Loader, g.Root.Tree, g.Root.Dir) // a broken lock file locks nothing
	for source, release := range locked {
		selections[source] = selection{locked: release}
	}
	for _, source := range g.Sources {
		for _, name := range slices.Sorted(maps.Keys(source.Config.Requirements)) {
			requirement := source.Config.Requirements[name]
			selections[requirement.Source] = selections[requirement.Source].narrowed(requirement)
		}
	}
	return selections
}

func (s selection) narrowed(requirement config.Requirement) selection {
	constraints, err := version.NewConstraint(requirement.Version)
	if err != nil {
		return s
	}
	if s.at.Filename == "" {
		s.at = requirement.Range
	}
	if locked, err := version.NewVersion(s.locked); err == nil && !constraints.Check(locked) {
		s.locked, s.at = fmt.Sprintf("a release that meets %q", requirement.Version), requirement.Range
	}
	before := s.allowed
	s.allowed = before.Narrowed(constraints)
	if s.allowed.Ceiling != before.Ceiling || s.allowed.Empty() != before.Empty() {
		s.at = requirement.Range
	}
	return s
}
