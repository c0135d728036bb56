package remote

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/source"
)

// Override is a folder that stands in for a source on the new side.
type Override struct{ Source, Dir string }

// standIn is an [Override] that has been checked.
type standIn struct {
	Override
	release release
	// tree is the package, and dir the folder in it that release.subdir is.
	tree source.Tree
	dir  string
}

func newStandIn(override Override) (*standIn, error) {
	r, err := parse(override.Source, "")
	if err != nil {
		return nil, fmt.Errorf("--module %s: %w", config.PrintableSource(override.Source), err)
	}
	top, err := filepath.Abs(override.Dir)
	if info, statErr := os.Stat(top); err != nil || statErr != nil || !info.IsDir() {
		return nil, fmt.Errorf("--module %s: %s is not a folder", r, override.Dir)
	}
	s := &standIn{Override: override, release: r.release, dir: "."}
	// A folder within a checkout of the whole package may call the modules beside it.
	if checkout, within := strings.CutSuffix(top, filepath.FromSlash("/"+r.subdir)); within {
		top, s.dir = checkout, r.subdir
	}
	s.tree = source.Dir(top)
	return s, nil
}

// serve returns the module for a release, if it is one that s stands in for:
// any version unless s names one, and any folder at or below its own.
func (s *standIn) serve(r release) (graph.Package, bool) {
	below, within := r.subdir, s.release.subdir == "."
	if !within {
		below, within = strings.CutPrefix(r.subdir+"/", s.release.subdir+"/")
	}
	matches := within && r.pkg == s.release.pkg && (s.release.version == "" || s.release.version == r.version)
	return graph.Package{Tree: s.tree, Dir: path.Join(s.dir, below), Name: r.folder("local")}, matches
}
