package match

import (
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/differ"
)

type moduleMove struct{ from, to addr.Module }

// movedModules returns, for each old module instance, the other new ones that
// its recognisable objects went to.
func (m *matcher) movedModules() map[addr.Module][]addr.Module {
	moved, seen := map[addr.Module][]addr.Module{}, map[moduleMove]bool{}
	for _, old := range m.old.nodes {
		if old.partner == nil || old.Addr.IsModule() {
			continue
		}
		from, to := old.Addr.Module, old.partner.Addr.Module
		if from == to || seen[moduleMove{from, to}] || m.traitsOf(old).anonymous && old.evidence == SameArguments {
			continue
		}
		// A module that moved took along the modules around it that kept their names.
		for !seen[moduleMove{from, to}] {
			seen[moduleMove{from, to}], moved[from] = true, append(moved[from], to)
			if from.IsRoot() || to.IsRoot() || from.Last() != to.Last() || from.Parent() == to.Parent() {
				break
			}
			from, to = from.Parent(), to.Parent()
		}
	}
	return moved
}

// pairByPlace pairs objects that hold the same place in a block or module that moved.
func (m *matcher) pairByPlace() bool {
	before, after := m.old.unpaired(), m.new.unpaired()
	return m.pairOnlyInstances(before, after) || m.pairInMovedModules(before, after)
}

// pairOnlyInstances pairs the one instance of a block with its one instance
// after count or for_each was added, removed or exchanged.
func (m *matcher) pairOnlyInstances(before, after []*node) (found bool) {
	block := func(n *node) (addr.Instance, bool) {
		if n.side.isNew {
			return n.Addr.Block(), true
		}
		return n.At.Block(), true
	}
	for _, c := range group(before, after, block) {
		old, current := c.old[0], c.new[0]
		repeatedAnew := old.At.LastKey().Kind() != current.Addr.LastKey().Kind()
		if c.unique() && repeatedAnew && !old.barredFrom(current) && m.patient().compatible(old, current) {
			m.pair(old, current, SameBlock)
			found = true
		}
	}
	return found
}

func (m *matcher) pairInMovedModules(before, after []*node) bool {
	moved := m.movedModules()
	oldBelow, newBelow := byModule(before), byModule(after)
	candidates := nearest{}
	for from, targets := range moved {
		for _, to := range targets {
			for _, c := range m.inStep(from, to, oldBelow[from], newBelow[to], len(targets) == 1) {
				candidates.offer(c.old[0], c.new[0], 0)
			}
		}
	}
	return m.pairNearest(before, candidates, SamePlace)
}

// byModule lists each node under every module around it.
func byModule(nodes []*node) map[addr.Module][]*node {
	below := map[addr.Module][]*node{addr.Root: nodes}
	for _, n := range nodes {
		for module := n.Addr.Module; !module.IsRoot(); module = module.Parent() {
			below[module] = append(below[module], n)
		}
	}
	return below
}

// maxNeighbours bounds the unpaired objects of a module that are searched once
// for each of several modules that it was split into.
const maxNeighbours = 200

// inStep returns the objects that hold the same place in two modules. It
// returns none if any that have the same name there are different objects,
// since that is how a leaver's and a joiner's modules look.
func (m *matcher) inStep(from, to addr.Module, before, after []*node, sole bool) []*class {
	if !sole && len(before) > maxNeighbours || len(after) > maxNeighbours && len(before) < len(after)/maxNeighbours {
		return nil
	}
	relative := func(n *node) addr.Instance {
		top := from
		if n.side.isNew {
			top = to
		}
		address, _ := n.Addr.Within(top)
		return address
	}
	e, betweenCalls := m.patient(), !from.IsRoot() && !to.IsRoot()
	named := group(before, after, func(n *node) (addr.Instance, bool) { return relative(n), true })
	if betweenCalls && slices.ContainsFunc(named, func(c *class) bool { return e.conflict(c.old[0], c.new[0]) }) {
		return nil
	}
	if betweenCalls && sole && len(m.new.declared[from]) == 0 {
		// In a module that moved as a whole, an object may be edited as freely as at an address that stays.
		named = slices.DeleteFunc(named, func(c *class) bool { return c.old[0].barredFrom(c.new[0]) || !e.samePlace(c.old[0], c.new[0]) })
	} else {
		named = m.compatibleOnly(named)
	}
	if len(named) > 0 {
		return named
	}
	// Failing that, the only one of its type.
	alone := m.compatibleOnly(group(before, after, func(n *node) (string, bool) { return n.Type, relative(n).Module.IsRoot() }))
	return slices.DeleteFunc(alone, func(c *class) bool { return m.unrelated(c.old[0], c.new[0]) })
}

// unrelated reports whether two objects have labels of their own, nothing that names
// them both, and a value that differs, as the volumes for logs and for scratch do.
func (m *matcher) unrelated(old, current *node) bool {
	e, before, after := m.patient(), labelWords(old), labelWords(current)
	if len(before) == 0 || len(after) == 0 || overlap(before, wordsOf(current.Addr)) || overlap(after, wordsOf(old.Addr)) || e.shareName(old, current) {
		return false
	}
	return slices.ContainsFunc(m.differences(old.view, current.view), func(part differ.Part) bool {
		return !isDecorative(part) && !isDocument(part.Old) && e.contradict(part.Old, part.New)
	})
}

func (m *matcher) compatibleOnly(classes []*class) []*class {
	return slices.DeleteFunc(classes, func(c *class) bool {
		old, current := c.old[0], c.new[0]
		return !c.unique() || old.barredFrom(current) || rekeyed(old, current) || !m.patient().compatible(old, current)
	})
}

// rekeyed reports whether two objects' own for_each keys differ.
func rekeyed(old, current *node) bool {
	a, b := old.Addr.LastKey(), current.Addr.LastKey()
	return a.Kind() == addr.ForEach && b.Kind() == addr.ForEach && a != b
}
