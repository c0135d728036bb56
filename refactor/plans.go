package refactor

import (
	"context"

	"github.com/tfshift/tfshift/refactor/internal/deploy"
	"github.com/tfshift/tfshift/refactor/internal/relocate"
	"github.com/tfshift/tfshift/refactor/internal/source"
)

// plans holds the plans and states of a comparison.
type plans struct{}

// openTrees opens the trees that options name.
func openTrees(ctx context.Context, options Options) (*source.Pair, error) {
	return source.Open(ctx, source.Options{Dir: options.Dir, Base: options.Base, Old: options.Old})
}

// declareEvidence tells discovery of the roots that plans and states name.
func (c *comparison) declareEvidence(*deploy.Options) {}

// readEvidence gives each scenario its plan and state, before the graphs are built.
func (c *comparison) readEvidence(context.Context) error { return nil }

// matchByEvidence lets plans refine the matching.
func (c *comparison) matchByEvidence(context.Context, *relocate.Options) error { return nil }

// judgeByPlans lets each plan decide for its own deployment.
func (c *comparison) judgeByPlans(context.Context, []*verdict) error { return nil }
