package infer

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/tfshift/tfshift/refactor/internal/migrate/sink"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// companion says that a collection runs beside another, its leader: the module goes
// through the leader, and looks each index or key up in the companion.
type companion struct {
	leader *part
	// wraps says that an index past the end starts again, as with element.
	wraps bool
	// fallback stands in for a key that is absent, or is nil.
	fallback *guess
}

// key returns the part whose values are looked up in a map, or nil if that is a position.
func (c *companion) key(in *part) *part {
	switch {
	case in.key == nil:
		return nil
	case c.leader.key != nil:
		return c.leader.key
	}
	return c.leader.element
}

// findCompanions marks the open collections of a module that run beside another.
func (p *pair) findCompanions(s *side) {
	term.Walk(s.computed, term.Symbolic, func(t *term.Term) bool {
		selection, fallback := withFallback(t)
		from, key := selectionOf(selection)
		if from == nil || key.Known() {
			return true
		}
		if collection := s.marked(from.Bare()); collection != nil && collection.beside == nil && p.open[collection.variable.Name] {
			if leader := p.leaderOf(s, collection); leader != nil {
				collection.beside = &companion{leader: leader, wraps: selection.IsCall("element")}
				if fallback != nil && fallback.Known() {
					collection.beside.fallback = s.spell(fallback)
				}
			}
		}
		return true
	})
}

// leaderOf returns the open collection that decides the instances of the blocks which
// another reaches, if that one does not, and its keys can be looked up there.
func (p *pair) leaderOf(s *side, collection *part) *part {
	if collection.element == nil || slices.ContainsFunc(collection.sinks, (*sink.Sink).IsExistence) {
		return nil
	}
	for _, at := range collection.sinks {
		exists := at.Existence()
		if exists == nil {
			continue
		}
		for _, id := range exists.Reach[s.version] {
			leader := s.byID[id]
			if leader.element == nil || !p.open[leader.variable.Name] {
				continue
			}
			hasNames := leader.key != nil || leader.element.Type == cty.String
			if collection.key == nil && leader.Type.IsListType() || collection.key != nil && hasNames {
				return leader
			}
		}
	}
	return nil
}

// leading returns the collection to go through in order to meet p's elements.
func (p *part) leading() *part {
	if p.beside != nil {
		return p.beside.leader
	}
	return p
}

// leadsByIndex reports whether another part lies in a list that runs beside p.
func (p *part) leadsByIndex(other *part) bool {
	return slices.ContainsFunc(other.collections(), func(c *part) bool { return c.beside != nil && c.beside.leader == p && c.key == nil })
}

// keyWord returns the key of the nth element of a map.
func (p *part) keyWord(n int) string {
	if p.beside != nil {
		return p.beside.key(p).word(n).Text()
	}
	return p.key.word(n).Text()
}

// indexName is the loop variable for a position.
const indexName = "i"

// member spells the element of a companion that belongs to the leader's in a loop.
func (sc scope) member(collection *part, text string) string {
	key, beside := indexName, collection.beside
	if by := beside.key(collection); by != nil {
		key = sc.names[by]
	}
	switch {
	case beside.fallback != nil && collection.key != nil:
		return "lookup(" + text + ", " + key + ", " + beside.fallback.text + ")"
	case beside.fallback != nil:
		return "try(" + text + "[" + key + "], " + beside.fallback.text + ")"
	case beside.wraps:
		return "element(" + text + ", " + key + ")"
	}
	return text + "[" + key + "]"
}
