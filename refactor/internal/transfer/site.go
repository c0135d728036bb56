package transfer

import (
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/words"
)

// Site is what a deployment's name says of where its objects live. Credentials
// usually come from outside the tree, so two provider blocks that read alike
// may still lead to different accounts.
type Site struct {
	environment   string
	words, stages []string
}

// stages gives the usual names of environments one spelling each.
var stages = map[string]string{
	"dev": "dev", "devel": "dev", "develop": "dev", "development": "dev",
	"stage": "staging", "staging": "staging", "stg": "staging",
	"prod": "prod", "production": "prod", "prd": "prod",
	"nonprod": "nonprod", "preprod": "preprod", "qa": "qa", "uat": "uat", "test": "test", "sandbox": "sandbox",
}

// SiteOf returns the site of a folder and, if it has several, one of its environments.
func SiteOf(dir, environment string) Site {
	site := Site{environment: strings.ToLower(environment), words: words.Split(dir + " " + environment)}
	if stage := stages[site.environment]; stage != "" {
		site.environment = stage
	}
	for _, word := range site.words {
		if stage := stages[word]; stage != "" {
			site.stages = append(site.stages, stage)
		}
	}
	return site
}

// Apart reports whether two sites are different stages, such as dev and prod.
func (s Site) Apart(other Site) bool {
	return len(s.stages) > 0 && len(other.stages) > 0 && shared(s.stages, other.stages) == 0
}

// OtherEnvironment reports whether both sites are environments, of different names.
func (s Site) OtherEnvironment(other Site) bool {
	return s.environment != "" && other.environment != "" && s.environment != other.environment
}

// Affinity is greater the more two sites' names have in common.
func (s Site) Affinity(other Site) int {
	const environment = 100
	affinity := shared(s.words, other.words) + shared(s.stages, other.stages)
	if s.environment != "" && s.environment == other.environment {
		affinity += environment
	}
	return affinity
}

func shared(a, b []string) (count int) {
	for _, word := range a {
		if slices.Contains(b, word) {
			count++
		}
	}
	return count
}
