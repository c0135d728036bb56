package deploy

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// What the words in the path of a var file say about it.
var (
	// containerWords name a place or kind of file, and no environment.
	containerWords = wordSet(`env envs environment environments vars var variables tfvars values inputs params parameters config configs
		configuration conf settings stages workspace workspaces deploy deployments live account accounts region regions terraform tf tofu auto json
		backend backends tfbackend hcl s3 gcs azurerm`)
	sharedWords = wordSet("common commons shared global globals base default defaults all secret secrets credentials")
	stageWords  = wordSet("dev develop development test testing tst qa uat int integration stage staging stg preprod nonprod prod production prd sandbox sbx demo perf dr")
	sampleWords = wordSet("example examples sample samples template tmpl dist")
)

func words(name string) []string {
	return strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("/.-_ ", r) })
}

// varFile is a file that a root may be given with -var-file or -backend-config.
type varFile struct {
	name string
	// environment is what its path says besides that it holds values; "" if nothing.
	environment string
	shared      bool // its own name says that others build on it
	staged      bool // its path names a stage, such as prod
	values      map[string]*term.Term
}

func describe(name, root string) *varFile {
	f := &varFile{name: name}
	relative := below(commonFolder(root, name), name)
	relative = strings.TrimSuffix(relative, path.Ext(relative))
	var segments []string
	for segment := range strings.SplitSeq(relative, "/") {
		kept := slices.DeleteFunc(words(segment), func(word string) bool { return containerWords[word] || sharedWords[word] })
		if f.shared = len(kept) == 0; !f.shared && !strings.EqualFold(segment, path.Base(root)) {
			segments = append(segments, strings.Join(kept, "-"))
		}
		f.staged = f.staged || slices.ContainsFunc(kept, func(word string) bool { return stageWords[strings.TrimRight(word, "0123456789")] })
	}
	f.environment = strings.Join(segments, "/")
	return f
}

// specificity orders the files of one environment: those that others build on come first.
func (f *varFile) specificity() int {
	depth := 2 * strings.Count(f.name, "/")
	if f.shared {
		return depth
	}
	return depth + 1
}

// isSample reports whether a file is there to be copied or to be tested with.
func isSample(name, root string) bool {
	relative := below(commonFolder(root, name), name)
	return isFixture(path.Dir(relative)) || slices.ContainsFunc(words(relative), func(word string) bool { return sampleWords[word] })
}

// mayServe reports whether, by its path, a file that lies outside a folder may be meant for it.
func (d *discovery) mayServe(name, dir string) bool {
	stem, _, _ := strings.Cut(path.Base(name), ".")
	if d.places[stem] && !containerWords[stem] && !stageWords[stem] && !strings.Contains(dir, stem) {
		return false // as below, but cheaply: each root asks this of each file
	}
	if within(dir, name) || len(d.callers[dir]) > 0 && d.isCalled(dir) {
		return false
	}
	common := commonFolder(dir, name)
	own := strings.Split(below(common, dir), "/")
	named := false
	for segment := range strings.SplitSeq(below(common, name), "/") {
		segment, _, _ = strings.Cut(segment, ".")
		switch {
		case containerWords[segment]:
		case slices.Contains(own, segment):
			named = true
		case stageWords[segment] && !slices.ContainsFunc(words(below(common, dir)), func(word string) bool { return stageWords[word] }):
		case d.places[segment]:
			return false // it is named after another root
		}
	}
	return named || len(own) <= 2
}

// belongings are the files, besides the automatic ones, that a root may be given.
type belongings struct {
	vars, backends []*varFile
	diags          hcl.Diagnostics // of files that are plainly the root's, and broken
}

// belongingsOf sorts the files near a root by the variables that it declares on either side.
func (d *discovery) belongingsOf(v *view, module *config.Module, declares func(string) bool) belongings {
	var b belongings
	dir, isRoot := module.Dir, module.Backend != nil || len(module.Providers) > 0
	// A module does not become a root by a file that another owns, or that happens to fit it.
	nearby := slices.DeleteFunc(slices.Clone(v.loose), func(name string) bool {
		if !d.mayServe(name, dir) {
			return true
		}
		_, owned := v.ownerOf(name)
		return !isRoot && (owned || slices.Contains(words(dir), "modules"))
	})
	for _, name := range slices.Concat(v.owned[dir], nearby) {
		if path.Dir(name) == dir && automaticRank(name) > 0 || isSample(name, dir) {
			continue
		}
		f := describe(name, dir)
		values, diags := d.valuesIn(v.tree, name)
		f.values = values
		known := 0
		for key := range values {
			if declares(key) {
				known++
			}
		}
		conventional := within(dir, name) && (path.Dir(name) == dir || containerWords[words(below(dir, name))[0]])
		switch {
		case diags.HasErrors():
			if conventional && (isVarFile(name) || path.Ext(name) == ".tfbackend") {
				b.diags = append(b.diags, diags...)
			}
		case isBackendFile(name) && (!isVarFile(name) || locatesState(values)):
			b.backends = append(b.backends, f)
		case conventional && (known > 0 || len(values) == 0), 2*known > len(values), isRoot && known > 0 && (f.shared || strings.Contains(name, "/"+path.Base(dir)+".")):
			b.vars = append(b.vars, f)
		case conventional && locatesState(values):
			b.backends = append(b.backends, f)
		}
	}
	return b
}
