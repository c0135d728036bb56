package scenario

import (
	"cmp"

	"github.com/tfshift/tfshift/refactor/internal/transfer"
)

// Site returns what the scenario's name says of where its objects live.
func (s *Scenario) Site() transfer.Site {
	if side := cmp.Or(s.New, s.Old); side != nil {
		return transfer.SiteOf(side.Home, s.Environment)
	}
	return transfer.SiteOf(s.Name, s.Environment)
}

// Sibling returns another deployment of the same root, whose inputs and workspace may be any.
func (s *Scenario) Sibling(name string) *Scenario {
	deployment := *s.Deployment
	deployment.Name, deployment.Environment = name, ""
	deployment.Old, deployment.New = withoutInputs(s.Old), withoutInputs(s.New)
	return &Scenario{Deployment: &deployment, open: true}
}
