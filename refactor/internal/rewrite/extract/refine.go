package extract

import (
	"context"
	"maps"
	"math"

	"github.com/samber/lo"

	"github.com/tfshift/tfshift/refactor/internal/prove"
	"github.com/tfshift/tfshift/refactor/internal/refs"
	"github.com/tfshift/tfshift/refactor/internal/rewrite"
)

// A nicety makes the new module read better, at the risk of changing a value:
// a tuple that is typed as a list replaces a terraform_data, for one.
type nicety struct {
	name refs.Name
	// typed is for a type on the name's variables. Otherwise it is for passing
	// only the attributes that are read.
	typed bool
}

// finest returns the extraction with all the niceties that cost the proof nothing.
func (p *plan) finest(ctx context.Context) (*rewrite.Rewrite, error) {
	var offered []nicety
	best, err := p.build(func(n nicety) bool {
		offered = append(offered, n)
		return true
	})
	if err != nil || p.doubts(best) == 0 {
		return best, err
	}
	kept := map[nicety]bool{}
	if best, err = p.build(func(nicety) bool { return false }); err != nil {
		return nil, err
	}
	unavoidable := p.doubts(best)
	var try func([]nicety)
	try = func(some []nicety) {
		if len(some) == 0 || ctx.Err() != nil {
			return
		}
		trial := maps.Clone(kept)
		for _, n := range some {
			trial[n] = true
		}
		if result, err := p.build(func(n nicety) bool { return trial[n] }); err == nil && p.doubts(result) <= unavoidable {
			best, kept = result, trial
		} else if len(some) > 1 {
			try(some[:len(some)/2])
			try(some[len(some)/2:])
		}
	}
	// Attributes come first, since what a type does depends on them.
	typed, untyped := lo.FilterReject(lo.Uniq(offered), func(n nicety, _ int) bool { return n.typed })
	try(untyped)
	try(typed)
	return best, ctx.Err()
}

// doubts counts what the prover holds against an extraction, for any inputs of the module.
func (p *plan) doubts(result *rewrite.Rewrite) int {
	after, err := p.Set.Evaluate(p.generic, result.Draft.Tree(), nil)
	if err != nil {
		return math.MaxInt
	}
	count := 0
	for _, finding := range prove.Compare(p.Set.Env, p.generic.Before, after).Findings() {
		if result.SpoiledBy(finding) {
			count += 1 + len(finding.Differences)
		}
	}
	return count
}
