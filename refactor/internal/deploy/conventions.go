package deploy

import (
	"path"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/source"
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// What the words in the path of a file or folder say about it.
var (
	// containerWords name a place or kind of file, and no environment.
	containerWords = wordSet(`env envs environment environments vars var variables tfvars values inputs params parameters config configs
		configuration conf settings stages workspace workspaces deploy deployments live account accounts region regions terraform tf tofu auto json
		backend backends tfbackend hcl s3 gcs azurerm`)
	sharedWords = wordSet("common commons shared global globals base default defaults all secret secrets credentials")
	stageWords  = wordSet("dev develop development test testing tst qa uat int integration stage staging stg preprod nonprod prod production prd sandbox sbx demo perf dr")
	// twofoldWords are those of the above that people also name an environment with.
	twofoldWords   = wordSet("live shared global default")
	sampleWords    = wordSet("example examples sample samples template tmpl dist")
	fixtureFolders = wordSet("test tests testdata test-data test_data fixture fixtures test-fixtures test_fixtures __fixtures__ __tests__ spec")
)

func words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("/.-_ ", r) })
}

// hasWord reports whether any word of a name is in a set.
func hasWord(name string, set map[string]bool) bool {
	return slices.ContainsFunc(words(name), func(word string) bool { return set[word] })
}

// isSample reports whether a file or folder below top is there to be copied or to be tested with.
func (v *view) isSample(top, name string) bool {
	for above := range upFrom(name) {
		if above == top {
			break
		}
		base := path.Base(above)
		if namesSample(base) || fixtureFolders[base] && !v.isTestStage(above, name) {
			return true
		}
	}
	return false
}

// namesSample is true of example.tfvars and prod-sample.tfvars, and false of example-corp.tfvars.
func namesSample(base string) bool {
	return slices.ContainsFunc(strings.Split(base, "."), func(part string) bool {
		all := words(part)
		return len(all) > 0 && sampleWords[all[len(all)-1]]
	})
}

// isTestStage reports whether the folder dir, which holds name, is the environment
// called test: it lies in envs, or beside prod, or beside a folder with the same var file.
func (v *view) isTestStage(dir, name string) bool {
	if path.Base(dir) != "test" {
		return false
	}
	parent := path.Dir(dir)
	entries, _ := v.tree.ReadDir(parent) // it holds dir
	return containerWords[path.Base(parent)] || slices.ContainsFunc(entries, func(sibling source.Entry) bool {
		if !sibling.IsDir || fixtureFolders[sibling.Name] || namesSample(sibling.Name) {
			return false
		}
		_, err := v.tree.Resolve(path.Join(parent, sibling.Name, below(dir, name)))
		return stageWords[sibling.Name] || config.IsVarFile(name) && err == nil
	})
}
