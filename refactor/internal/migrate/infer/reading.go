package infer

import (
	"slices"
	"strings"

	"github.com/tfshift/tfshift/refactor/internal/graph"
	"github.com/tfshift/tfshift/refactor/internal/ops"
	"github.com/tfshift/tfshift/refactor/internal/term"
)

// reading is what one evaluation of a module has at each sink.
type reading struct {
	digests map[*sink][]string // sorted
	failed  map[*sink]bool
	// unknown holds the sinks with a value, or a condition on it, that is not a constant.
	unknown map[*sink]bool
}

// read observes a graph.
func (a alignment) read(v version, g *graph.Graph) reading {
	r := reading{map[*sink][]string{}, map[*sink]bool{}, map[*sink]bool{}}
	if g == nil {
		return r
	}
	hasher, gathered := a.hasher(v), g.Machine.NewRewriter(term.Symbolic, gatherFactors)
	a.walk(v, g, &walker{visit: func(at *sink, each arrival) {
		if a.scales {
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
			r.failed[at] = true
		}
	}})
	for _, digests := range r.digests {
		slices.Sort(digests)
	}
	return r
}

// differences counts, for each sink at which two readings differ, the values that only one has.
func differences(old, current reading) map[*sink]int {
	counts := map[*sink]int{}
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
