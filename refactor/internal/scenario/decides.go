package scenario

import (
	"regexp"
)

// exampleFolder matches the folders that show or test a module, and deploy nothing that matters.
var exampleFolder = regexp.MustCompile(`(^|/)(examples?|samples?|tests?|testdata|fixtures?|wrappers)(/|$)`)

// Decides reports whether the scenario has a say in the verdict. A module that
// a judged deployment reaches is judged by its callers. Any other is judged for
// any inputs: one that only examples and tests call has its real callers
// elsewhere, and one whose callers are ignored, broken or outside DIR has none here.
func (s *Scenario) Decides() bool { return s.Judged && (!s.Called || s.standsAlone) }

// markStandingAlone finds the called libraries that no judged deployment answers for.
func (s *Set) markStandingAlone() {
	answered := map[string]bool{}
	for _, scenario := range s.Scenarios {
		if scenario.After == nil || scenario.Called || !scenario.Judged {
			continue
		}
		isExample := exampleFolder.MatchString(scenario.New.Home)
		for _, module := range scenario.After.Sources {
			dir := module.Config.Dir
			if answered[dir] || module.Remote || isExample && !exampleFolder.MatchString(dir) {
				continue
			}
			answered[dir] = true
			if resolved, err := s.New.Resolve(dir); err == nil {
				answered[resolved] = true
			}
		}
	}
	for _, scenario := range s.Scenarios {
		if scenario.Called && scenario.After != nil {
			scenario.standsAlone = !answered[scenario.New.Module]
		}
	}
}
