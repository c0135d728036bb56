package deploy

import (
	"path"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/deploy/varfile"
	"github.com/tfshift/tfshift/refactor/internal/engine"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/internal/terragrunt"
)

// markTemplates finds the Terragrunt files that others include, and that are not
// run themselves. Only the old tree can have a state, so it decides for both.
func (d *discovery) markTemplates(units [2][]*unit) {
	old, oldIncluders := byFolder(units[oldSide]), includersOf(units[oldSide])
	for dir, includers := range oldIncluders {
		d.old.templates[dir] = old[dir] == nil || d.isTemplate(old[dir], includers)
	}
	for dir := range includersOf(units[newSide]) {
		d.new.templates[dir] = old[dir] == nil || d.old.templates[dir] || !d.old.hasCodeToRun(old[dir])
	}
}

// includersOf returns, for each folder, the units that include its terragrunt.hcl.
func includersOf(units []*unit) map[string][]*unit {
	includers := map[string][]*unit{}
	for _, u := range units {
		for _, name := range u.Includes {
			if strings.TrimSuffix(path.Base(name), ".json") == terragrunt.UnitFile && slices.Contains(u.Files, name) {
				includers[path.Dir(name)] = append(includers[path.Dir(name)], u)
			}
		}
	}
	return includers
}

// isTemplate reports whether an included file of the old tree shows that it is not run itself.
func (d *discovery) isTemplate(u *unit, includers []*unit) bool {
	if u.diags.HasErrors() || u.Skipped || u.Source == nil && d.old.Configs[u.home] == nil {
		return true
	}
	return slices.ContainsFunc(includers, u.lendsSourceMadeFor) || d.needsIncluders(u, includers)
}

// lendsSourceMadeFor reports whether u's source leads elsewhere for a unit that
// includes it, as one does that is made with path_relative_to_include.
func (u *unit) lendsSourceMadeFor(includer *unit) bool {
	if u.Source == nil || includer.SourceAt != u.SourceAt {
		return false
	}
	if own, isLocal := u.LocalSource(); isLocal {
		theirs, _ := includer.LocalSource()
		return own != theirs
	}
	return !term.Same(u.Source, includer.Source)
}

// needsIncluders reports whether a unit's local module is missing, or requires
// a variable that only the units which include it set.
func (d *discovery) needsIncluders(u *unit, includers []*unit) bool {
	dir, isLocal := u.LocalSource()
	if !isLocal {
		return false
	}
	module, _ := d.env.Loader.Load(d.old.Tree, dir, engine.OpenTofu)
	if module == nil {
		return len(d.old.ConfigFiles(dir)) == 0
	}
	given := map[string]*term.Term{}
	layers := slices.Concat(varfile.FileLayers(varfile.Automatic(d.old.Tree, u.home)), layersOf(u.Unit, d.old.Tree, dir))
	if _, diags := d.varFiles.Assign(given, d.old.Tree, module, layers); diags.HasErrors() {
		return true
	}
	for name, variable := range module.Variables {
		lacks := variable.Required && given[name] == nil && u.Input(variable) == nil
		if lacks && slices.ContainsFunc(includers, func(includer *unit) bool { return includer.Sets(name) }) {
			return true
		}
	}
	return false
}
