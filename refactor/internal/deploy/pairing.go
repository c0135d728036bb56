package deploy

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tfshift/tfshift/refactor/report"
)

// couple is a deployment's two halves. One may be nil.
type couple struct{ old, new *half }

func (c couple) latest() *half { return cmp.Or(c.new, c.old) }

// pairing holds the halves that are still single.
type pairing struct {
	old, new []*half
	couples  []couple
}

// by pairs the halves whose key is unique on both sides. A key of "" pairs nothing.
func (p *pairing) by(key func(*half) string) {
	p.byEach(key, key)
}

func (p *pairing) byEach(oldKey, newKey func(*half) string) {
	bucket := func(halves []*half, key func(*half) string) map[string][]*half {
		buckets := map[string][]*half{}
		for _, h := range halves {
			if k := key(h); k != "" {
				buckets[k] = append(buckets[k], h)
			}
		}
		return buckets
	}
	olds, news := bucket(p.old, oldKey), bucket(p.new, newKey)
	taken := map[*half]bool{}
	for _, key := range sortedKeys(news) {
		if len(olds[key]) == 1 && len(news[key]) == 1 {
			p.couples = append(p.couples, couple{olds[key][0], news[key][0]})
			taken[olds[key][0]], taken[news[key][0]] = true, true
		}
	}
	p.drop(taken)
}

func (p *pairing) drop(taken map[*half]bool) {
	isTaken := func(h *half) bool { return taken[h] }
	p.old, p.new = slices.DeleteFunc(p.old, isTaken), slices.DeleteFunc(p.new, isTaken)
}

// pairUp pairs old and new halves: by where their state lives, then by folder.
func (d *discovery) pairUp(folders []*folder) []couple {
	p := &pairing{}
	for _, f := range folders {
		p.old, p.new = append(p.old, f.halves[0]...), append(p.new, f.halves[1]...)
	}
	state := func(h *half, rest ...any) string {
		if h.library || h.state.partial {
			return ""
		}
		return fmt.Sprintf("%s %q", h.state.key(), rest)
	}
	place := func(h *half) string { return h.dir + "\x00" + h.name }
	p.by(func(h *half) string { return h.state.key() + place(h) })
	p.by(func(h *half) string { return state(h, h.name) })
	p.by(func(h *half) string { return state(h, h.workspace, h.inputs) })
	p.by(func(h *half) string {
		if h.several && len(h.backends) == 0 {
			return "" // its environments share the block, so the block does not tell them apart
		}
		return state(h)
	})
	p.by(place)
	p.by(func(h *half) string { return fmt.Sprintf("%q %q %x", h.dir, h.workspace, h.inputs) }) // a renamed var file
	p.fanOut()
	moved := d.movedFolders(p)
	p.byEach(func(h *half) string { return moved[h.dir] + "\x00" + h.name }, place)
	p.by(func(h *half) string { return h.dir }) // one environment goes and one comes: it may be a rename
	for _, h := range p.old {
		p.couples = append(p.couples, couple{old: h})
	}
	for _, h := range p.new {
		p.couples = append(p.couples, couple{new: h})
	}
	return p.couples
}

// fanOut pairs a root that has no environments on one side with each that it
// has on the other, since any of them may be the state that exists.
func (p *pairing) fanOut() {
	taken := map[*half]bool{}
	for _, before := range p.old {
		for _, after := range p.new {
			if before.dir == after.dir && before.several != after.several && (before.name == "" && !before.several || after.name == "" && !after.several) {
				p.couples = append(p.couples, couple{before, after})
				taken[before], taken[after] = true, true
			}
		}
	}
	p.drop(taken)
}

// completedState completes a partial location from the root's only backend file, whatever that is named.
func (h *half) completedState() location {
	if names := sortedKeys(h.others); h.state.partial && !h.several && len(names) == 1 {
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
			Rule: report.StateRelocated, Position: report.PositionOf(c.new.state.at),
			Message: fmt.Sprintf("was in the workspace %q and is looked for in %q, so a plan would create everything again", was, is),
			Help:    "Keep the old name, or copy the state to the new workspace and waive this finding.",
		}
	}
	if file := c.new.state.args["path"]; c.new.state.backend == "local" && c.old.state.backend == "local" && c.old.dir != c.new.dir && d.new.marks[file.Text()] {
		return nil // the state file has come along
	}
	before, after := c.old.state, c.new.state
	if before.partial != after.partial { // part of the location has gone into a backend file, or come out of one
		before, after = c.old.completedState(), c.new.completedState()
	}
	for _, name := range sortedKeys(c.new.others) {
		if was, ok := c.old.others[name]; ok && relocation(before, after) == nil {
			before, after = was, c.new.others[name]
		}
	}
	finding := relocation(before, after)
	if finding == nil && after.partial && c.old.dir != c.new.dir {
		return &report.Finding{
			Rule: report.StateRelocated, Position: report.PositionOf(after.at), Was: report.PositionOf(before.at),
			Message: fmt.Sprintf("may be looked for in another place: the root has moved from %s, and part of the location comes from outside the tree", c.old.dir),
			Help:    "If the pipeline passes the same -backend-config as before, waive this finding.",
		}
	}
	return finding
}
