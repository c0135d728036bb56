package lint

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/config"
)

// cycles rejects items that wait for each other, within a module or across calls.
func (l *linter) cycles() {
	order := make(map[*config.Module][]item, len(l.uses))
	for module, uses := range l.uses {
		order[module] = inSourceOrder(uses)
	}
	s := cycleSearch{linter: l, state: map[node]searchState{}}
	for _, source := range l.graph.Sources {
		for _, item := range order[source.Config] { // every cycle has a reference in it
			s.visit(node{source, item})
		}
	}
}

// inSourceOrder sorts the uses of each item, and returns the items by their first use.
func inSourceOrder(uses map[item][]use) []item {
	byPosition := func(a, b use) int {
		return cmp.Or(cmp.Compare(a.at.Filename, b.at.Filename), cmp.Compare(a.at.Start.Byte, b.at.Start.Byte))
	}
	first := make(map[use]item, len(uses))
	for item, own := range uses {
		slices.SortFunc(own, byPosition)
		first[own[0]] = item
	}
	items := make([]item, 0, len(uses))
	for _, use := range slices.SortedFunc(maps.Keys(first), byPosition) {
		items = append(items, first[use])
	}
	return items
}

// cycleSearch is a depth-first search of the engine's graph.
type cycleSearch struct {
	*linter
	state map[node]searchState
	path  []step
}

type searchState uint8

const (
	unseen searchState = iota
	onPath
	settled // searched, or part of a cycle that is already reported
)

// step is a node on the path, with the edge by which the search left it.
type step struct {
	from node
	edge
}

func (s *cycleSearch) visit(n node) {
	if s.state[n] != unseen {
		return
	}
	s.state[n] = onPath
	for _, edge := range s.edges(n) {
		if edge.to == n { // a validation reads its variable, and a provisioner may name its resource
			continue
		}
		s.path = append(s.path, step{n, edge})
		if s.state[edge.to] == onPath && s.state[n] == onPath {
			s.report(s.path[slices.IndexFunc(s.path, func(step step) bool { return step.from == edge.to }):])
		}
		s.visit(edge.to)
		s.path = s.path[:len(s.path)-1]
	}
	s.state[n] = settled
}

// report points at the cycle's last reference in its outermost module.
func (s *cycleSearch) report(cycle []step) {
	shown := -1
	for i, step := range cycle {
		s.state[step.from] = settled
		if step.at.Filename != "" && (shown < 0 || step.from.in.Path.Depth() <= cycle[shown].from.in.Path.Depth()) {
			shown = i
		}
	}
	var names []string
	for _, step := range slices.Concat(cycle[shown:], cycle[:shown]) {
		names = append(names, step.from.String())
	}
	// A variable has the name of its argument, and the two ends of a call have one name.
	names = slices.Compact(names)
	if len(names) > 1 && names[0] == names[len(names)-1] {
		names = names[:len(names)-1]
	}
	if len(names) == 1 {
		s.reject(cycle[shown].at, "%s depends on itself", names[0])
		return
	}
	s.reject(cycle[shown].at, "%s and %s depend on each other%s", names[0], names[1], byWayOf(names[2:]))
}

func byWayOf(names []string) string {
	const named = 4
	switch {
	case len(names) == 0:
		return ""
	case len(names) > named:
		return fmt.Sprintf(", by way of %s and %d more", strings.Join(names[:named], ", "), len(names)-named)
	}
	return ", by way of " + strings.Join(names, ", ")
}
