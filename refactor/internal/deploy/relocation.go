package deploy

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/deploy/state"
	"github.com/tfshift/tfshift/refactor/report"
)

// completedState completes a partial location from the root's only backend file, whatever that is named.
func (h *half) completedState() state.Location {
	if names := slices.Sorted(maps.Keys(h.others)); h.state.Partial && !h.several && len(names) == 1 {
		return h.others[names[0]]
	}
	return h.state
}

// relocationOf returns a finding if a deployment may not find its state again.
func (d *discovery) relocationOf(c couple) *report.Finding {
	if c.old == nil || c.new == nil || c.new.library || c.old.library {
		return nil
	}
	if was, is := c.old.workspace, c.new.workspace; was != is && was != "" && is != "" {
		return &report.Finding{
			Rule: report.StateRelocated, Position: report.PositionOf(c.new.state.At),
			Message: fmt.Sprintf("was in the workspace %q and is looked for in %q, so a plan would create everything again", was, is),
			Help:    "Keep the old name, or copy the state to the new workspace and waive this finding.",
		}
	}
	if file := c.new.state.Args["path"]; c.new.state.Backend == "local" && c.old.state.Backend == "local" && c.old.dir != c.new.dir && d.new.Marks[file.Text()] {
		return nil // the state file has come along
	}
	before, after := c.old.state, c.new.state
	if before.Partial != after.Partial { // part of the location has gone into a backend file, or come out of one
		before, after = c.old.completedState(), c.new.completedState()
	}
	for _, name := range slices.Sorted(maps.Keys(c.new.others)) {
		if was, ok := c.old.others[name]; ok && state.Relocation(before, after) == nil {
			before, after = was, c.new.others[name]
		}
	}
	finding := state.Relocation(before, after)
	if finding == nil && after.Partial && c.old.dir != c.new.dir {
		return &report.Finding{
			Rule: report.StateRelocated, Position: report.PositionOf(after.At), Was: report.PositionOf(before.At),
			Message: fmt.Sprintf("may be looked for in another place: the root has moved from %s, and part of the location comes from outside the tree", c.old.dir),
			Help:    "If the pipeline passes the same -backend-config as before, waive this finding.",
		}
	}
	return finding
}
