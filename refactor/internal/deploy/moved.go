package deploy

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"github.com/tfshift/tfshift/refactor/internal/config"
	"github.com/tfshift/tfshift/refactor/internal/deploy/static"
)

// movedFolders maps each folder that is gone to the new one that took its place:
// where the same calls now lead, or else the one that declares the same things.
func (d *discovery) movedFolders(p *pairing) map[string]string {
	gone, come := map[string]*half{}, map[string]*half{}
	for _, h := range p.old {
		if len(d.new.ConfigFiles(h.dir)) == 0 && d.new.units[h.dir] == nil {
			gone[h.dir] = h
		}
	}
	for _, h := range p.new {
		if len(d.old.ConfigFiles(h.dir)) == 0 && d.old.units[h.dir] == nil {
			come[h.dir] = h
		}
	}
	links := &links{to: map[string]map[string]bool{}, from: map[string]map[string]bool{}}
	if len(gone) == 0 || len(come) == 0 {
		return nil
	}
	for _, c := range p.couples {
		followCalls(c, map[[2]string]bool{}, c.old.closure.Top(), c.new.closure.Top(), func(before, after string) {
			if gone[before] != nil && come[after] != nil {
				links.add(before, after)
			}
		})
		if gone[c.old.Module] != nil && come[c.new.Module] != nil {
			links.add(c.old.Module, c.new.Module)
		}
	}
	for _, evidence := range []func(*half) string{
		func(h *half) string { return path.Base(h.dir) + declarations(h) }, declarations, func(h *half) string { return path.Base(h.dir) },
	} {
		links.addAlike(gone, come, evidence)
	}
	return links.unique()
}

// links relates old folders to new ones.
type links struct{ to, from map[string]map[string]bool }

func (l *links) add(before, after string) {
	if l.to[before] == nil {
		l.to[before] = map[string]bool{}
	}
	if l.from[after] == nil {
		l.from[after] = map[string]bool{}
	}
	l.to[before][after], l.from[after][before] = true, true
}

// addAlike links the folders, among those not yet linked, that alone have some evidence in common.
func (l *links) addAlike(gone, come map[string]*half, evidence func(*half) string) {
	alike := &pairing{}
	for _, dir := range slices.Sorted(maps.Keys(gone)) {
		if l.to[dir] == nil {
			alike.old = append(alike.old, gone[dir])
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(come)) {
		if l.from[dir] == nil {
			alike.new = append(alike.new, come[dir])
		}
	}
	alike.by(func(h *half) string { return fmt.Sprint(h.library, evidence(h)) })
	for _, c := range alike.couples {
		l.add(c.old.dir, c.new.dir)
	}
}

func (l *links) unique() map[string]string {
	moved := map[string]string{}
	for before, afters := range l.to {
		if after := slices.Sorted(maps.Keys(afters))[0]; len(afters) == 1 && len(l.from[after]) == 1 {
			moved[before] = after
		}
	}
	return moved
}

// declarations lists the resources and calls of a half's top module.
func declarations(h *half) string {
	top := h.closure.Top()
	if top == nil {
		return h.dir
	}
	names := slices.Sorted(maps.Keys(top.Calls))
	for resource := range top.Resources {
		names = append(names, resource.String())
	}
	slices.Sort(names)
	return fmt.Sprint(names)
}

// followCalls reports the folders that calls of the same name reach on each side.
func followCalls(c couple, seen map[[2]string]bool, before, after *config.Module, found func(before, after string)) {
	if before == nil || after == nil || seen[[2]string{before.Dir, after.Dir}] {
		return
	}
	seen[[2]string{before.Dir, after.Dir}] = true
	for name, call := range after.Calls {
		if before.Calls[name] == nil {
			continue
		}
		was, wasLocal := static.CalleeOf(before.Dir, before.Calls[name])
		if is, isLocal := static.CalleeOf(after.Dir, call); wasLocal && isLocal {
			found(was, is)
			followCalls(c, seen, c.old.closure.At(was), c.new.closure.At(is), found)
		}
	}
}
