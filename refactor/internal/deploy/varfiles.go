package deploy

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// varFile is a file that a root may be given with -var-file or -backend-config.
type varFile struct {
	name string
	// environment is what its path says besides that it holds values; "" if nothing.
	environment string
	// alias is the environment if the twofold words in its path name one too.
	alias  string
	shared bool // its own name says that others build on it
	staged bool // its path names a stage, such as prod
	values map[string]*term.Term
}

func describe(name, root string) *varFile {
	f := &varFile{name: name}
	relative := below(commonFolder(root, name), name)
	relative = strings.TrimSuffix(relative, path.Ext(relative))
	isFiller := func(word string) bool {
		return containerWords[word] || sharedWords[word] || word == path.Base(root) && !stageWords[word]
	}
	var plain, aliased []string
	for segment := range strings.SplitSeq(relative, "/") {
		kept := slices.DeleteFunc(words(segment), isFiller)
		f.shared = len(kept) == 0 && !slices.Contains(words(segment), path.Base(root))
		f.staged = f.staged || slices.ContainsFunc(kept, func(word string) bool { return stageWords[strings.TrimRight(word, "0123456789")] })
		if !strings.EqualFold(segment, path.Base(root)) {
			wider := slices.DeleteFunc(words(segment), func(word string) bool { return isFiller(word) && !twofoldWords[word] })
			plain, aliased = append(plain, strings.Join(kept, "-")), append(aliased, strings.Join(wider, "-"))
		}
	}
	f.environment, f.alias = path.Join(slices.Compact(plain)...), path.Join(slices.Compact(aliased)...)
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
	for _, segment := range namesInPath(below(common, name), own) {
		switch {
		case containerWords[segment]:
		case slices.Contains(own, segment):
			named = true
		case stageWords[segment] && !hasWord(below(common, dir), stageWords):
		case d.places[segment]:
			return false // it is named after another root
		}
	}
	folder, _, _ := strings.Cut(below(common, name), "/")
	return named || len(own) <= 2 || containerWords[folder]
}

// namesInPath returns what the path of a file may call a folder: app for
// dev.app.tfvars and app-dev.tfvars, unless the whole is among known.
func namesInPath(name string, known []string) []string {
	var names []string
	for _, part := range strings.FieldsFunc(strings.TrimSuffix(name, path.Ext(name)), func(r rune) bool { return r == '/' || r == '.' }) {
		if slices.Contains(known, part) {
			names = append(names, part)
		} else if i := strings.LastIndexAny(part, "-_"); i > 0 && stageWords[part[i+1:]] {
			names = append(names, part, part[:i])
		} else if i := strings.IndexAny(part, "-_"); i > 0 && stageWords[part[:i]] {
			names = append(names, part, part[i+1:])
		} else {
			names = append(names, part)
		}
	}
	return names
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
		if path.Dir(name) == dir && automaticRank(name) > 0 || v.isSample(commonFolder(dir, name), name) {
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
		_, hasOwner := v.ownerOf(name)
		// A file for many roots sets few variables of each.
		servesMany := f.shared || f.staged && !hasOwner || strings.Contains(name, "/"+path.Base(dir)+".")
		conventional := within(dir, name) && (path.Dir(name) == dir || containerWords[words(below(dir, name))[0]])
		switch {
		case diags.HasErrors():
			if conventional && (config.IsVarFile(name) || path.Ext(name) == ".tfbackend") {
				b.diags = append(b.diags, diags...)
			}
		case !config.IsVarFile(name) && !isBackendFile(name):
			if isRoot && known > 0 && known == len(values) {
				b.vars = append(b.vars, f)
			} else if module.Backend != nil && path.Ext(name) != ".json" && locatesState(values) {
				b.backends = append(b.backends, f)
			}
		case isBackendFile(name) && (!config.IsVarFile(name) || locatesState(values)):
			b.backends = append(b.backends, f)
		case conventional && (known > 0 || len(values) == 0), 2*known > len(values), isRoot && known > 0 && servesMany:
			b.vars = append(b.vars, f)
		case conventional && locatesState(values):
			b.backends = append(b.backends, f)
		}
	}
	return b
}
