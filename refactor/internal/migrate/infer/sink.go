package infer

import (
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/term"
)

// sink is a place in a block at which values arrive: an argument, or a part of
// one. It holds what all instances have there, whatever keys the inputs give them.
type sink struct {
	name     string
	parent   *sink
	children map[string]*sink
	// reach holds the ids of the parts whose values arrive here.
	reach [2][]int
	// seen says that a module has something here or below, and constants what it has that is constant.
	seen      [2]bool
	constants []*term.Term
	// agreed says that some formula has made both modules agree here for some input.
	agreed bool
}

// The names of the sinks that are not arguments.
const (
	anyMember    = "*"
	existence    = "(instances)"
	repetition   = "(count or for_each)"
	instanceKey  = "(key)"
	providerSink = "(provider)"
)

func (s *sink) child(name string) *sink {
	if s.children[name] == nil {
		if s.children == nil {
			s.children = map[string]*sink{}
		}
		s.children[name] = &sink{name: name, parent: s}
	}
	return s.children[name]
}

func (s *sink) block() *sink {
	for s.parent != nil {
		s = s.parent
	}
	return s
}

func (s *sink) String() string {
	switch {
	case s.parent == nil:
		return s.name
	case s.name == anyMember:
		return s.parent.String() + "[*]"
	case s.name[0] == '(':
		return "the " + strings.Trim(s.name, "()") + " of " + s.parent.String()
	}
	return s.parent.String() + "." + s.name
}

// soft reports whether a difference here is no change to a resource.
func (s *sink) soft() bool {
	return s.name == instanceKey || strings.HasPrefix(s.block().name, outputPrefix)
}

// has reports whether a module has anything that can arrive here, be it within a larger value.
func (s *sink) has(v version) bool {
	if s.seen[v] {
		return true
	}
	for up := s.parent; up != nil; up = up.parent {
		if len(up.reach[v]) > 0 || up.children[anyMember] != nil && up.children[anyMember].seen[v] && !up.children[anyMember].holds(s) {
			return true
		}
	}
	return false
}

func (s *sink) holds(other *sink) bool {
	for ; other != nil; other = other.parent {
		if other == s {
			return true
		}
	}
	return false
}

// shared reports whether both modules have the sink. What only one has is an edit to the module.
func (s *sink) shared() bool { return s.has(before) && s.has(after) }
