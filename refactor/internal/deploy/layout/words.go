package layout

import (
	"slices"
	"strings"
)

// Vocabulary is a set of words in lower case.
type Vocabulary map[string]bool

// NewVocabulary returns the words of a text, which white space separates.
func NewVocabulary(text string) Vocabulary {
	vocabulary := Vocabulary{}
	for word := range strings.FieldsSeq(text) {
		vocabulary[word] = true
	}
	return vocabulary
}

// What the words in the path of a file or folder say about it.
var (
	// Containers name a place or kind of file, and no environment.
	Containers = NewVocabulary(`env envs environment environments vars var variables tfvar tfvars values inputs params parameters config configs
		configuration conf settings stages workspace workspaces deploy deployments live account accounts region regions terraform tf tofu auto json
		backend backends tfbackend hcl s3 gcs azurerm`)
	Shared = NewVocabulary("common commons shared global globals base default defaults all secret secrets credentials")
	Stages = NewVocabulary("dev develop development test testing tst qa uat int integration stage staging stg preprod nonprod prod production prd sandbox sbx demo perf dr")
	// Twofold are those of the above that people also name an environment with.
	Twofold        = NewVocabulary("live shared global default")
	sampleWords    = NewVocabulary("example examples sample samples template tmpl dist")
	fixtureFolders = NewVocabulary("test tests testdata test-data test_data fixture fixtures test-fixtures test_fixtures __fixtures__ __tests__ spec")
)

// Words splits a path at every separator, in lower case.
func Words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("/.-_ ", r) })
}

// In reports whether any word of a name is in the vocabulary.
func (v Vocabulary) In(name string) bool {
	return slices.ContainsFunc(Words(name), func(word string) bool { return v[word] })
}
