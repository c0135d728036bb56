// Package sink compares two versions of a module by what arrives at each argument.
//
// A sink is an argument of a block, or a part of one, over all of the block's
// instances. Values can thus be compared though their instances have other keys,
// as where count has become for_each. The comparison overlooks conversions and
// the order of nested blocks: it is evidence for an edit, never for a verdict.
package sink

import (
	"maps"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Version indexes what exists once for each of the two modules.
type Version int

// The versions.
const (
	Before Version = iota
	After
)

// Sink is a place in a block at which values arrive: an argument, or a part of
// one. It holds what all instances have there, whatever keys the inputs give them.
type Sink struct {
	Name string
	// Reach holds the ids of the parts whose values arrive here.
	Reach [2][]int
	// Constants are some that the old module has here.
	Constants []*term.Term
	// Agreed says that both modules have been seen to agree here for some input.
	Agreed bool

	parent   *Sink
	children map[string]*Sink
	// seen says that a module has something here or below.
	seen [2]bool
}

// The names of the sinks that are not arguments.
const (
	anyMember    = "*"
	existence    = "(instances)"
	repetition   = "(count or for_each)"
	instanceKey  = "(key)"
	providerSink = "(provider)"
)

// IsExistence reports whether what arrives here decides which instances a block has.
func (s *Sink) IsExistence() bool { return s.Name == existence }

// IsRepetition reports whether it is a block's count or for_each, as a whole value.
func (s *Sink) IsRepetition() bool { return s.Name == repetition }

// IsKey reports whether it is the key of a block's instances.
func (s *Sink) IsKey() bool { return s.Name == instanceKey }

// IsSoft reports whether a difference here is no change to a resource.
func (s *Sink) IsSoft() bool { return s.IsKey() || strings.HasPrefix(s.Block().Name, outputPrefix) }

// Existence returns the sink of this one's block for which [Sink.IsExistence] holds, or nil.
func (s *Sink) Existence() *Sink { return s.Block().children[existence] }

// Repetition returns the sink of this one's block for which [Sink.IsRepetition] holds, or nil.
func (s *Sink) Repetition() *Sink { return s.Block().children[repetition] }

// Block returns the outermost sink around this one, which has the block's name in the new module.
func (s *Sink) Block() *Sink {
	for s.parent != nil {
		s = s.parent
	}
	return s
}

func (s *Sink) child(name string) *Sink {
	if s.children[name] == nil {
		if s.children == nil {
			s.children = map[string]*Sink{}
		}
		s.children[name] = &Sink{Name: name, parent: s}
	}
	return s.children[name]
}

func (s *Sink) String() string {
	switch {
	case s.parent == nil:
		return s.Name
	case s.Name == anyMember:
		return s.parent.String() + "[*]"
	case s.Name[0] == '(':
		return "the " + strings.Trim(s.Name, "()") + " of " + s.parent.String()
	}
	return s.parent.String() + "." + s.Name
}

// IsIn reports whether a module has anything that can arrive here, be it within a larger value.
func (s *Sink) IsIn(v Version) bool {
	if s.seen[v] {
		return true
	}
	for up := s.parent; up != nil; up = up.parent {
		unnamed := up.children[anyMember]
		if len(up.Reach[v]) > 0 || unnamed != nil && unnamed.seen[v] && !unnamed.holds(s) {
			return true
		}
	}
	return false
}

// IsShared reports whether both modules have the sink. What only one has is an edit to the module.
func (s *Sink) IsShared() bool { return s.IsIn(Before) && s.IsIn(After) }

// Overlaps reports whether two sinks are one, or either lies within the other.
func (s *Sink) Overlaps(other *Sink) bool { return s.holds(other) || other.holds(s) }

func (s *Sink) holds(other *Sink) bool {
	for ; other != nil; other = other.parent {
		if other == s {
			return true
		}
	}
	return false
}

// Sources returns the old parts that reach the sink, or the larger value that the old module has in its place.
func (s *Sink) Sources() []int {
	if s.parent != nil && !s.seen[Before] {
		return s.parent.Reach[Before]
	}
	return s.Reach[Before]
}

// Around adds to some sinks those at which a change to one module's values there may show as well:
// the parts that only the other module tells apart, and the larger values that hold them.
func Around(v Version, sinks []*Sink) []*Sink {
	for i := 0; i < len(sinks); i++ {
		for _, child := range sinks[i].sortedChildren() {
			if len(sinks[i].Reach[v]) > 0 && !child.seen[v] {
				sinks = append(sinks, child.withAllBelow()...)
			}
		}
	}
	for _, at := range sinks {
		for up := at.parent; up != nil && up.parent != nil; up = up.parent {
			sinks = append(sinks, up)
		}
	}
	return sinks
}

func (s *Sink) withAllBelow() []*Sink {
	sinks := []*Sink{s}
	for _, child := range s.sortedChildren() {
		sinks = append(sinks, child.withAllBelow()...)
	}
	return sinks
}

func (s *Sink) sortedChildren() []*Sink {
	return slices.SortedFunc(maps.Values(s.children), func(a, b *Sink) int { return strings.Compare(a.Name, b.Name) })
}
