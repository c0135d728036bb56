package sink

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// Reading is what one evaluation of a module has at each sink.
type Reading struct {
	digests map[*Sink][]string // sorted
	// Failed holds the sinks at which the module is in error.
	Failed map[*Sink]bool
	// unknown holds the sinks with a value, or a condition on it, that is not a constant.
	unknown map[*Sink]bool
}

// Read observes a graph, which may be nil. It may be called from several goroutines.
func (a Alignment) Read(v Version, g *graph.Graph) Reading {
	r := Reading{map[*Sink][]string{}, map[*Sink]bool{}, map[*Sink]bool{}}
	if g == nil {
		return r
	}
	hasher, gathered := a.Hasher(v), g.Machine.NewRewriter(term.Symbolic, gatherFactors)
	a.walk(v, g, &walker{visit: func(at *Sink, each arrival) {
		if a.GathersFactors {
			each.value = gathered.Rewrite(each.value)
		}
		parts := []term.Digest{hasher.Digest(each.value)}
		if each.conditions != nil {
			present := term.Not(ops.IsNull(each.value)) // which goes without saying, since null is as good as absent
			conditions := slices.DeleteFunc(slices.Clone(term.Conjuncts(term.And(each.conditions...))), func(c *term.Term) bool { return term.Same(c, present) })
			if len(conditions) > 0 {
				parts = append(parts, hasher.Digest(term.And(conditions...)))
			}
		}
		digest := term.DigestOf(each.place, parts...)
		r.digests[at] = append(r.digests[at], string(digest[:]))
		if !each.value.Known() || each.conditions != nil {
			r.unknown[at] = true
		}
		if each.value.Has(term.Failed) {
			r.Failed[at] = true
		}
	}})
	for _, digests := range r.digests {
		slices.Sort(digests)
	}
	return r
}

// Sinks yields those at which there is a value, in no set order.
func (r Reading) Sinks() iter.Seq[*Sink] { return maps.Keys(r.digests) }

// IsConstant reports whether there are only constants at a sink, around it, and for its block's instances.
func (r Reading) IsConstant(at *Sink) bool {
	for up := at; up != nil; up = up.parent {
		if r.unknown[up] || r.unknown[up.children[anyMember]] || r.unknown[up.children[repetition]] {
			return false
		}
	}
	return true
}

// Differences counts, for each sink at which two readings differ, the values that only one has.
func Differences(old, current Reading) map[*Sink]int {
	counts := map[*Sink]int{}
	for at, a := range old.digests {
		b, unmatched := current.digests[at], 0
		for len(a) > 0 && len(b) > 0 {
			switch order := strings.Compare(a[0], b[0]); {
			case order == 0:
				a, b = a[1:], b[1:]
			case order < 0:
				a, unmatched = a[1:], unmatched+1
			default:
				b, unmatched = b[1:], unmatched+1
			}
		}
		unmatched += len(a) + len(b)
		if unmatched > 0 {
			counts[at] = unmatched
		}
	}
	for at, b := range current.digests {
		if old.digests[at] == nil {
			counts[at] = len(b)
		}
	}
	return counts
}
