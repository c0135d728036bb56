package migrate

import (
	"sync"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// census says which calls of a scenario hold an object that the other tree has nowhere.
type census struct {
	old, current map[addr.Module]bool // by static path, each with those above it
}

// censusOf returns a function that takes the census when it is first needed.
func censusOf(s *scenario.Scenario) func() census {
	before, after := s.Before, s.After
	return sync.OnceValue(func() census {
		old, current := contents(before), contents(after)
		return census{unmatched(before, old, current), unmatched(after, current, old)}
	})
}

// contents digests each instance without its address or those that it refers to.
func contents(g *graph.Graph) []term.Digest {
	hasher := term.NewTypeHasher()
	digests := make([]term.Digest, len(g.Instances))
	for i, instance := range g.Instances {
		digests[i] = term.DigestOf(instance.Addr.Resource.Type, hasher.Digest(instance.Args), hasher.Digest(instance.Exists), hasher.Digest(instance.Families))
	}
	return digests
}

// surplus counts how many more times one list has each digest than another.
func surplus(own, other []term.Digest) map[term.Digest]int {
	counts := map[term.Digest]int{}
	for _, digest := range own {
		counts[digest]++
	}
	for _, digest := range other {
		counts[digest]--
	}
	return counts
}

func unmatched(g *graph.Graph, own, other []term.Digest) map[addr.Module]bool {
	extra := surplus(own, other)
	paths := map[addr.Module]bool{}
	for i, instance := range g.Instances {
		for path := instance.Addr.Module.Static(); extra[own[i]] > 0 && !paths[path]; path = path.Parent() {
			paths[path] = true
			if path.IsRoot() {
				break
			}
		}
	}
	return paths
}

// isRightAsItStands reports whether every deployment already has, through the
// caller, the objects that it had. The author has then made up for the module's
// change in some way of their own, and an edit would undo that.
func (c *caller) isRightAsItStands() bool {
	for _, keeps := range c.keepsObjects {
		if !keeps() {
			return false
		}
	}
	return len(c.keepsObjects) > 0
}
