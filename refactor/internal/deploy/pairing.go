package deploy

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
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
	for _, key := range slices.Sorted(maps.Keys(news)) {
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
		p.old, p.new = append(p.old, f.halves[oldSide]...), append(p.new, f.halves[newSide]...)
	}
	located := func(h *half, rest ...any) string {
		if h.library || h.state.Partial {
			return ""
		}
		return fmt.Sprintf("%s %q", h.state.Key(), rest)
	}
	place := func(h *half) string { return h.dir + "\x00" + h.name }
	p.by(func(h *half) string { return h.state.Key() + place(h) })
	p.by(func(h *half) string { return located(h, h.name) })
	p.by(func(h *half) string { return located(h, h.workspace, h.inputs) })
	p.by(func(h *half) string {
		if h.several && len(h.backends) == 0 {
			return "" // its environments share the block, so the block does not tell them apart
		}
		return located(h)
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
