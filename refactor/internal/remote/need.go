package remote

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/prove"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// link joins the targets of what is, or may be, one call on the two sides.
// With only one of them open, all that it holds would seem to come or go.
type link struct{ old, new target }

// linkage is what one scenario asks of remote modules.
type linkage struct {
	*scenario.Scenario
	links  map[link]bool
	needed map[target]bool
	// byPath holds the targets of the old and of the new calls. A source that is
	// computed can give a path one target for each environment.
	oldByPath, newByPath map[addr.Module][]target
}

func (l *linkage) side(isNew bool) side { return sideOf(l.Scenario, isNew) }

func sideOf(s *scenario.Scenario, isNew bool) side {
	switch {
	case isNew && s.New != nil:
		return side{s.New.Home, true}
	case !isNew && s.Old != nil:
		return side{s.Old.Home, false}
	}
	return side{isNew: isNew}
}

func (o *Opener) byPath(at side) map[addr.Module][]target {
	targets := map[addr.Module][]target{}
	for c := range o.calls[at] {
		targets[c.path] = append(targets[c.path], c.target)
	}
	return targets
}

func (l *linkage) join(before, after []target) {
	for _, old := range before {
		for _, current := range after {
			l.links[link{old, current}] = true
		}
	}
}

// examine finds a scenario's links, and the closed modules that its verdict depends on.
func (o *Opener) examine(env *graph.Environment, l *linkage) {
	l.oldByPath, l.newByPath, l.needed = o.byPath(l.side(false)), o.byPath(l.side(true)), map[target]bool{}
	l.joinCalls()
	untried := false
	for _, isNew := range []bool{false, true} {
		for c := range o.calls[l.side(isNew)] {
			untried = untried || errors.Is(o.closed(l.side(isNew), c.target), errUntouched)
			if c.standIn != nil {
				l.needed[c.target] = true
			}
		}
	}
	if untried && l.Decides() {
		l.weigh(prove.Compare(env, l.Before, l.After))
	}
}

// joinCalls links the calls at one path, and those of one module that are gone and new.
func (l *linkage) joinCalls() {
	gone, added := map[target]bool{}, map[target]bool{}
	for path, before := range l.oldByPath {
		l.join(before, l.newByPath[path])
		for _, t := range before {
			gone[t] = gone[t] || l.newByPath[path] == nil
		}
	}
	for path, after := range l.newByPath {
		for _, t := range after {
			added[t] = added[t] || l.oldByPath[path] == nil
		}
	}
	for old, isGone := range gone {
		for current, isNew := range added {
			if isGone && isNew && old.SameModule(current.Release) && (old == current || !added[old] || !gone[current]) {
				l.links[link{old, current}] = true
			}
		}
	}
}

// weigh needs each closed module whose call is not proved to be as it was, or
// whose outputs stand in the way of another proof.
func (l *linkage) weigh(outcome *prove.Outcome) {
	needOld := func(address addr.Instance) { l.need(l.oldByPath, address) }
	needNew := func(address addr.Instance) { l.need(l.newByPath, address) }
	for _, kept := range outcome.Kept {
		from, to := kept.Old.Addr, kept.New.Addr
		if from.IsModule() {
			l.join(l.oldByPath[from.Static().Module], l.newByPath[to.Static().Module])
		}
		// A renamed call is unpacked in another folder, which path.module shows.
		if kept.Change != nil || from.Static() != to.Static() {
			needOld(from)
			needNew(to)
		}
		if kept.Change == nil {
			continue
		}
		if len(kept.Change.Doubts) > 0 {
			outputsIn(needOld, kept.Old.Exists, kept.Old.Families, kept.Old.Provider.Settings)
			outputsIn(needNew, kept.New.Exists, kept.New.Families, kept.New.Provider.Settings)
		}
		for _, part := range kept.Change.Parts {
			outputsIn(needOld, part.Old)
			outputsIn(needNew, part.New)
		}
	}
	for _, destroyed := range outcome.Destroyed {
		needOld(destroyed.Old.Addr)
		outputsIn(needOld, destroyed.Old.Exists, destroyed.Old.Families)
	}
	for _, created := range outcome.Created {
		needNew(created.Addr)
		outputsIn(needNew, created.Exists, created.Families)
	}
	l.needEnds(outcome)
	if !outcome.Clean() { // a Terragrunt unit's own source
		for _, t := range slices.Concat(l.oldByPath[addr.Root], l.newByPath[addr.Root]) {
			l.needed[t] = true
		}
	}
}

// needEnds needs the modules that a new moved block reaches into.
func (l *linkage) needEnds(outcome *prove.Outcome) {
	for _, statement := range outcome.New.StatementsBeyond(outcome.Old) {
		for _, end := range []addr.Instance{statement.From, statement.To} {
			inside := end.In(statement.Scope).Static().Module
			if end.IsModule() {
				inside = inside.Parent()
			}
			for ; !inside.IsRoot(); inside = inside.Parent() {
				l.need(l.oldByPath, addr.Instance{Module: inside})
				l.need(l.newByPath, addr.Instance{Module: inside})
			}
		}
	}
}

// need marks the targets of the call at an address, if it is one.
func (l *linkage) need(byPath map[addr.Module][]target, address addr.Instance) {
	if address.IsModule() {
		for _, t := range byPath[address.Static().Module] {
			l.needed[t] = true
		}
	}
}

// outputsIn visits what some values refer to. A closed module's outputs are a reference to the module.
func outputsIn(visit func(addr.Instance), values ...*term.Term) {
	for _, value := range values {
		if value != nil {
			term.Walk(value, term.Refers, func(t *term.Term) bool {
				if t.Op() == term.OpRef {
					visit(t.Target().Addr)
				}
				return true
			})
		}
	}
}

// withhold closes what a scenario must not open: an old release that cannot be
// known, and one side of a call whose other side is closed for good. It reports
// whether that closes anything more.
func (o *Opener) withhold(l *linkage) (changed bool) {
	before, after := l.side(false), l.side(true)
	shut := func(at side, t target, why error) {
		if why == nil || errors.Is(why, errUntouched) || o.withheld[at][t] != nil || o.fetched[t].Err != nil {
			return
		}
		if o.withheld[at] == nil {
			o.withheld[at] = map[target]error{}
		}
		o.withheld[at][t], changed = why, true
	}
	links := slices.SortedFunc(maps.Keys(l.links), func(a, b link) int { return cmp.Or(a.old.Compare(b.old.Release), a.new.Compare(b.new.Release)) })
	stays := map[target]bool{}
	for _, link := range links {
		same, linked := stays[link.old]
		stays[link.old] = (same || !linked) && link.old.Release == link.new.Release
	}
	for c := range o.calls[before] {
		found, tried := o.fetched[c.target]
		floating := found.Floating || c.Floats()
		if floating && !stays[c.target] && (tried || l.needed[c.target]) {
			shut(before, c.target, fmt.Errorf("the old tree asks for %s, so its old version cannot be known", c.Moving()))
		}
	}
	for _, link := range links {
		shut(after, link.new, o.closed(before, link.old))
		shut(before, link.old, o.closed(after, link.new))
	}
	return changed
}
