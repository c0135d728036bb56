package remote

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/remote/fetch"
	"github.com/tfshift/tfshift/refactor/internal/source"
)

// Override is a folder that stands in for a source on the new side.
type Override struct{ Source, Dir string }

// standIn is an [Override] that has been checked.
type standIn struct {
	Override
	release fetch.Release
	// tree is the package, and dir the folder in it that the release's is.
	tree source.Tree
	dir  string
}

func newStandIn(override Override) (*standIn, error) {
	r, err := fetch.Parse(override.Source, "")
	if err != nil {
		return nil, fmt.Errorf("--module %s: %w", config.PrintableSource(override.Source), err)
	}
	top, err := filepath.Abs(override.Dir)
	if info, statErr := os.Stat(top); err != nil || statErr != nil || !info.IsDir() {
		return nil, fmt.Errorf("--module %s: %s is not a folder", r, override.Dir)
	}
	s := &standIn{Override: override, release: r.Release, dir: "."}
	// A folder within a checkout of the whole package may call the modules beside it.
	if checkout, within := strings.CutSuffix(top, filepath.FromSlash("/"+r.Subdir())); within {
		top, s.dir = checkout, r.Subdir()
	}
	s.tree = source.Dir(top)
	return s, nil
}

// serve returns the module for a release, if it is one that s stands in for:
// any version unless s names one, and any folder at or below its own.
func (s *standIn) serve(r fetch.Release) (graph.Package, bool) {
	below, matches := s.release.Covers(r)
	return graph.Package{Tree: s.tree, Dir: path.Join(s.dir, below), Name: r.Folder("local")}, matches
}
