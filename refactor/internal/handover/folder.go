package handover

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/engine"
)

// folder is the environments that share the blocks of one folder.
type folder struct {
	roots     []*root
	handovers []*handover
}

// lacksImport returns the end that lacks an import block, or nil.
func (h *handover) lacksImport() *root {
	if h.imported {
		return nil
	}
	return h.to
}

// lacksRemoved returns the end that lacks a removed block, or nil.
func (h *handover) lacksRemoved() *root {
	if h.forgotten {
		return nil
	}
	return h.from
}

// folders groups the active handovers by the folder of one end, and leaves out those for which that is nil.
func (p *planner) folders(end func(*handover) *root) (folders []*folder) {
	byHome := map[string]*folder{}
	for _, h := range p.active() {
		r := end(h)
		if r == nil {
			continue
		}
		f := byHome[r.New.Home]
		if f == nil {
			f = &folder{}
			byHome[r.New.Home] = f
			folders = append(folders, f)
		}
		f.handovers = append(f.handovers, h)
	}
	for _, r := range p.roots {
		if r.After != nil && byHome[r.New.Home] != nil {
			byHome[r.New.Home].roots = append(byHome[r.New.Home].roots, r)
		}
	}
	return folders
}

// supports reports whether the engine of every environment can read a feature.
func (f *folder) supports(feature engine.Feature) bool {
	return !slices.ContainsFunc(f.roots, func(r *root) bool { return !r.supports(feature) })
}
