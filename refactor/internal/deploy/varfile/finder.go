package varfile

import (
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/deploy/layout"
	"github.com/tfshift/tfshift/refactor/internal/deploy/state"
	"github.com/tfshift/tfshift/refactor/internal/deploy/static"
	"github.com/tfshift/tfshift/refactor/internal/treepath"
)

// Finder tells which files are meant for which root.
type Finder struct {
	*Reader
	// Places holds the names of the folders on the way to each module that nothing calls.
	Places map[string]bool
	// SoleRoot says that there is only one such module.
	SoleRoot bool
	// IsCalled reports whether a module calls the one in a folder.
	IsCalled func(dir string) bool
	// Mentions reads the scripts, which many runs never need.
	Mentions func() *Mentions
}

// distance is what the path of a file outside a module's folder says of the two.
type distance uint8

const (
	elsewhere distance = iota // the file is another's, or the module takes none
	far                       // nothing ties them, and nothing parts them
	near
)

// MayServe reports whether, by its path, a file that lies outside a folder may be meant for it.
func (r *Finder) MayServe(name, dir string) bool { return r.distance(name, dir) == near }

func (r *Finder) distance(name, dir string) distance {
	stem, _, _ := strings.Cut(path.Base(name), ".")
	if r.Places[stem] && !layout.Containers[stem] && !layout.Stages[stem] && !strings.Contains(dir, stem) {
		return elsewhere // as below, but cheaply: each root asks this of each file
	}
	if treepath.Within(dir, name) || r.IsCalled(dir) {
		return elsewhere
	}
	common := treepath.CommonFolder(dir, name)
	own := strings.Split(treepath.Below(common, dir), "/")
	named := false
	for _, segment := range namesInPath(treepath.Below(common, name), own) {
		switch {
		case layout.Containers[segment]:
		case slices.Contains(own, segment):
			named = true
		case layout.Stages[segment] && !layout.Stages.In(treepath.Below(common, dir)):
		case r.Places[segment]:
			return elsewhere // it is named after another root
		}
	}
	folder, _, _ := strings.Cut(treepath.Below(common, name), "/")
	if named || r.SoleRoot || len(own) <= 2 || layout.Containers[folder] {
		return near
	}
	return far
}

// namesInPath returns what the path of a file may call a folder: app for
// dev.app.tfvars and app-dev.tfvars, unless the whole is among known.
func namesInPath(name string, known []string) []string {
	var names []string
	for _, part := range strings.FieldsFunc(withoutExtension(name), func(r rune) bool { return r == '/' || r == '.' }) {
		if slices.Contains(known, part) {
			names = append(names, part)
		} else if i := strings.LastIndexAny(part, "-_"); i > 0 && layout.Stages[part[i+1:]] {
			names = append(names, part, part[:i])
		} else if i := strings.IndexAny(part, "-_"); i > 0 && layout.Stages[part[:i]] {
			names = append(names, part, part[i+1:])
		} else {
			names = append(names, part)
		}
	}
	return names
}

// Belongings are the files, besides the automatic ones, that a root may be given.
type Belongings struct {
	Vars, Backends []*File
	// Broken are the errors of files that are plainly the root's.
	Broken hcl.Diagnostics
	// likeSamples would be among Vars, but for a name that may be a sample's.
	likeSamples []*File
}

// BelongingsOf sorts the files near a module by the variables that it declares on either side.
func (r *Finder) BelongingsOf(ix *layout.Index, module *config.Module, variables Variables) Belongings {
	var b Belongings
	dir := module.Dir
	for _, name := range slices.Concat(ix.Owned[dir], r.nearby(ix, module), ix.Unnamed(dir)) {
		common := treepath.CommonFolder(dir, name)
		if path.Dir(name) == dir && IsAutomatic(name) || ix.IsPlainSample(common, name) {
			continue
		}
		isLikeSample := ix.IsSample(common, name)
		values, diags := r.Values(ix.Tree, name)
		if diags.HasErrors() {
			if !isLikeSample && isConventional(dir, name) && (config.IsVarFile(name) || path.Ext(name) == ".tfbackend") {
				b.Broken = append(b.Broken, diags...)
			}
			continue
		}
		f := describe(name, dir)
		f.Values = values
		switch role := roleOf(f, ix, module, variables.setBy(f)); {
		case role == setsVariables && isLikeSample:
			b.likeSamples = append(b.likeSamples, f)
		case role == setsVariables:
			b.Vars = append(b.Vars, f)
		case role == setsBackend && (!isLikeSample || module.Backend != nil):
			b.Backends = append(b.Backends, f)
		}
	}
	return b
}

// nearby lists the files outside a module's folder that may be meant for it. A
// module does not become a root by a file that another owns, or that happens to fit it.
func (r *Finder) nearby(ix *layout.Index, module *config.Module) []string {
	return slices.DeleteFunc(slices.Clone(ix.Loose), func(name string) bool {
		if !r.MayServe(name, module.Dir) {
			return true
		}
		_, owned := ix.OwnerOf(name)
		return !looksLikeRoot(module) && (owned || slices.Contains(layout.Words(module.Dir), "modules"))
	})
}

func looksLikeRoot(module *config.Module) bool {
	return module.Backend != nil || len(module.Providers) > 0
}

// isConventional reports whether a file lies in a module's folder, or in one such as env below it.
func isConventional(dir, name string) bool {
	return treepath.Within(dir, name) && (path.Dir(name) == dir || layout.Containers[layout.Words(treepath.Below(dir, name))[0]])
}

// role is what a file is to a root.
type role uint8

const (
	unrelated role = iota
	setsVariables
	setsBackend
)

// roleOf is for a file of whose values the module declares some number.
func roleOf(f *File, ix *layout.Index, module *config.Module, known int) role {
	_, hasOwner := ix.OwnerOf(f.Name)
	// A file for many roots sets few variables of each.
	servesMany := f.shared || f.staged && !hasOwner || strings.Contains(f.Name, "/"+path.Base(module.Dir)+".")
	conventional, isRoot := isConventional(module.Dir, f.Name), looksLikeRoot(module)
	switch {
	case !layout.IsVarFile(f.Name) && !layout.IsBackendFile(f.Name):
		return roleByContent(f, module, known)
	case layout.IsBackendFile(f.Name) && (!layout.IsVarFile(f.Name) || state.IsLocatedBy(f.Values)):
		return setsBackend
	case conventional && (known > 0 || len(f.Values) == 0), 2*known > len(f.Values), isRoot && known > 0 && servesMany:
		return setsVariables
	case conventional && state.IsLocatedBy(f.Values):
		return setsBackend
	}
	return unrelated
}

// roleByContent is for a file whose name does not say what it is.
func roleByContent(f *File, module *config.Module, known int) role {
	isJSON := path.Ext(f.Name) == ".json" // which much else is written in
	fitsWholly, fitsMostly := known > 0 && known == len(f.Values), 2*known > len(f.Values)
	switch {
	case fitsWholly && looksLikeRoot(module):
		return setsVariables
	case isJSON:
		return unrelated
	case module.Backend != nil && state.IsLocatedBy(f.Values):
		return setsBackend
	case fitsMostly && isConventional(module.Dir, f.Name) && !static.Mentions(module, path.Base(f.Name)+`"`): // or it is data
		return setsVariables
	}
	return unrelated
}
