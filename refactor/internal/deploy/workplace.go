package deploy

import (
	"errors"
	"path"

	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/source"
	"github.com/tfshift/tfshift/refactor/internal/terragrunt"
)

// cacheFolder is where, within a unit, a source from outside the tree is made to appear.
const cacheFolder = ".terragrunt-cache/source"

var (
	errUnknownSource = errors.New("its source depends on a value that is not known")
	errRemoteSource  = errors.New("its source is not in the tree")
)

// workplace is the module that a unit runs.
type workplace struct {
	dir string
	pkg source.Tree // holds it if the source is remote
	// unavailable says why the unit stands as one opaque module call.
	unavailable error
}

// ownWorkplace finds the module. A remote one may be closed at first, and open when asked for again.
func (r *run) ownWorkplace() workplace {
	if dir, isLocal := r.LocalSource(); isLocal {
		return workplace{dir: dir}
	}
	w := workplace{dir: path.Join(r.dir, cacheFolder)}
	switch remote, isKnown := r.RemoteSource(); {
	case !isKnown:
		w.unavailable = errUnknownSource
	case r.locate == nil:
		w.unavailable = errRemoteSource
	default:
		var pkg graph.Package
		pkg, w.unavailable = r.locate(remote)
		if w.unavailable == nil {
			w.pkg, w.dir = pkg.Tree, path.Join(w.dir, pkg.Dir)
		}
	}
	return w
}

// workplace is closed unless both sides are open, or all that one holds would seem to come or go.
func (r *run) workplace() workplace {
	w := r.ownWorkplace()
	if r.other != nil && w.unavailable == nil {
		if err := r.other.ownWorkplace().unavailable; err != nil {
			return workplace{dir: path.Join(r.dir, cacheFolder), unavailable: err}
		}
	}
	return w
}

// working returns the tree that the engine sees.
func (d *discovery) working(r *run, w workplace, u *terragrunt.Unit, tree source.Tree) source.Tree {
	tree = d.placeOf(r.site, tree).Tree
	switch {
	case w.unavailable != nil:
		return terragrunt.Mount(tree, w.dir, source.Memory(map[string]string{standInFile: standIn(d.givenBy(u, tree))}), ".")
	case w.pkg != nil:
		tree = terragrunt.Mount(tree, path.Join(r.dir, cacheFolder), w.pkg, ".")
	}
	return u.Over(tree, w.dir)
}
