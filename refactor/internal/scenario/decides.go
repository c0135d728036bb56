package scenario

import (
	"regexp"
)

// exampleFolder matches the folders that show or test a module, and deploy nothing that matters.
var exampleFolder = regexp.MustCompile(`(^|/)(examples?|samples?|tests?|testdata|fixtures?|wrappers)(/|$)`)

// Decides reports whether the scenario has a say in the verdict. A module that
// the tree deploys is judged by those callers. One that only examples and tests
// call has its real callers elsewhere, and is judged for any inputs.
func (s *Scenario) Decides() bool { return s.Judged && (!s.Called || s.published) }

// markPublished finds the called libraries that nothing but examples and tests reach.
func (s *Set) markPublished() {
	deployed := map[string]bool{}
	for _, scenario := range s.Scenarios {
		if scenario.After == nil || scenario.Called {
			continue
		}
		for _, module := range scenario.After.Sources {
			dir := module.Config.Dir
			deployed[dir] = deployed[dir] || !exampleFolder.MatchString(scenario.New.Home) || exampleFolder.MatchString(dir)
		}
	}
	for _, scenario := range s.Scenarios {
		if scenario.Called && scenario.After != nil {
			isDeployed, reached := deployed[scenario.New.Module]
			scenario.published = reached && !isDeployed
		}
	}
}
