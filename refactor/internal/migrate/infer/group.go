package infer

import (
	"slices"

	"github.com/samber/lo"

	"github.com/tfshift/tfshift/refactor/internal/migrate/sink"
)

// groups returns the variables that have changed, with those together that share a formula or a sink.
func (s *search) groups(formulas map[string]*Formula) []*Group {
	read := map[string]bool{}
	for _, formula := range formulas {
		for _, name := range formula.Reads {
			read[name] = true
		}
	}
	for name, retired := range s.retired {
		if retired && !read[name] && formulas[name] == nil { // nothing has taken its place
			formulas[name], read[name], s.retired[name] = CopyOf(name), true, false
		}
	}
	links := map[string][]string{}
	link := func(a, b string) { links[a], links[b] = append(links[a], b), append(links[b], a) }
	for name, formula := range formulas {
		for _, source := range formula.Reads {
			link(name, source)
		}
	}
	for name, variable := range s.sides[before].variables {
		for _, at := range variable.reach() {
			for _, id := range at.Reach[after] {
				if heir := s.sides[after].byID[id].variable.Name; s.open[name] && !read[name] && s.redeclared(heir) {
					link(name, heir)
				}
			}
		}
	}
	var groups []*Group
	grouped := map[string]bool{}
	for _, name := range sortedKeys(s.open) {
		if names := connected(name, links, grouped); slices.ContainsFunc(names, func(name string) bool { return s.hasChanged(name, formulas[name]) }) {
			group := s.newGroup(names, formulas)
			group.unseen = s.unseenIn(group, read)
			groups = append(groups, group)
		}
	}
	return groups
}

// connected returns the names that a name is linked to and that are not yet seen, sorted.
func connected(name string, links map[string][]string, seen map[string]bool) []string {
	var names []string
	for queue := []string{name}; len(queue) > 0; queue = queue[1:] {
		if next := queue[0]; !seen[next] {
			seen[next], names, queue = true, append(names, next), append(queue, links[next]...)
		}
	}
	slices.Sort(names)
	return names
}

func (s *search) hasChanged(name string, formula *Formula) bool {
	old, current := s.sides[before].Config.Variables[name], s.sides[after].Config.Variables[name]
	switch {
	case !s.open[name]:
		return false
	case old == nil:
		return formula != nil
	case current == nil, formula == nil:
		return true
	}
	return !formula.Copies(name) || !convertAlike(old, current)
}

func (s *search) newGroup(names []string, formulas map[string]*Formula) *Group {
	g := &Group{}
	for _, name := range names {
		old, current := s.sides[before].variables[name], s.sides[after].variables[name]
		if old != nil {
			g.Old, g.sinks = append(g.Old, name), append(g.sinks, sink.Around(before, hardest(old.reach()))...)
			if current == nil || s.retired[name] && formulas[name] == nil {
				g.Retired = append(g.Retired, name)
				continue
			}
		} else {
			g.Added = append(g.Added, name)
		}
		if !s.open[name] {
			formulas[name] = CopyOf(name)
		}
		g.New, g.sinks = append(g.New, name), append(g.sinks, sink.Around(after, hardest(current.reach()))...)
	}
	if len(g.Old) == 1 && slices.Equal(g.Old, g.New) {
		old, current := s.sides[before].variables[g.Old[0]], s.sides[after].variables[g.Old[0]]
		g.Compatible = !old.isLeaf() && s.values[current] != nil && s.extends(current, old)
	}
	g.sinks = slices.DeleteFunc(lo.Uniq(g.sinks), s.isUnrelated)
	g.hazards = s.hazardsOf(g)
	differs := func(at *sink.Sink) bool { return s.differsAt(s.evaluate(), at) || s.differsForUnknowns(at) }
	g.Exact = !slices.ContainsFunc(g.New, s.undoesPartially) && !slices.ContainsFunc(g.New, s.tellsAbsence) && !slices.ContainsFunc(g.sinks, differs)
	return g
}

// tellsAbsence reports whether the new module tells an absent attribute of a variable from a null, which no formula does.
func (s *search) tellsAbsence(variable string) bool {
	return slices.ContainsFunc(slices.Collect(s.sides[after].variables[variable].all()), (*part).mayBeAbsent)
}

// differsForUnknowns reports whether the modules compute something else at a sink from
// a string or number that is left open. That shows what no made-up value would, such as a threshold.
// It says nothing of a block whose instances rest on such a value.
func (s *search) differsForUnknowns(at *sink.Sink) bool {
	return slices.ContainsFunc(s.samples, func(sample *sample) bool {
		differing := s.evaluate().differences[sample.index]
		return !sample.known() && differing[at] > 0 && differing[at.Repetition()] == 0 && !at.IsSoft()
	})
}

// extends reports whether a new part takes its value from the old one, and differs only by optional attributes that are left out.
func (s *search) extends(current, old *part) bool {
	switch sl := s.values[current]; {
	case old == nil:
		return current.optional && s.assemble(current, scope{}) == ""
	case sl.guess != nil && !sl.isKept(), s.condition(current) != nil:
		return false
	case current.nonNull != old.nonNull, current.optional != old.optional,
		old.optional && !SameDefault(old.fallback, current.fallback):
		return false
	case current.isLeaf() || old.isLeaf():
		return current.Type.Equals(old.Type)
	case current.element != nil:
		return old.element != nil && current.Type.IsListType() == old.Type.IsListType() && current.Type.IsSetType() == old.Type.IsSetType() &&
			s.extends(current.element, old.element) && (current.key == nil || s.extends(current.key, old.key))
	}
	return old.element == nil && !slices.ContainsFunc(old.attributes, s.isGone) &&
		!slices.ContainsFunc(current.attributes, func(attribute *part) bool { return !s.extends(attribute, s.sides[before].byID[attribute.id]) })
}

// isUnrelated reports whether a sink differs by an edit to the module that no
// caller could make up for, and loses no caller's value by it. Without the last
// test, two variables that were merged into one would pass for a rename.
func (s *search) isUnrelated(at *sink.Sink) bool {
	switch {
	case !at.IsIn(before):
		return true
	case at.IsIn(after) && (at.Agreed || !s.differsAt(s.evaluate(), at)):
		return false
	}
	var carried []*part
	for _, sl := range s.slots {
		switch {
		case s.isInert(sl):
		case sl.guess != nil && (!at.IsIn(after) || slices.Contains(sl.part.reach(), at)):
			carried = append(carried, sl.guess.reads...)
		case sl.part.Type.IsObjectType() && slices.Contains(sl.part.sinks, at):
			carried = append(carried, s.readsWithin(sl.part)...)
		}
	}
	for _, formula := range s.declared {
		for _, name := range formula.Reads {
			if !at.IsIn(after) {
				carried = append(carried, s.sides[before].variables[name])
			}
		}
	}
	return !slices.ContainsFunc(at.Reach[before], func(id int) bool {
		old := s.sides[before].byID[id]
		return s.open[old.variable.Name] && !slices.ContainsFunc(carried, old.overlaps)
	})
}
