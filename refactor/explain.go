package refactor

import (
	"context"
	"fmt"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/explain"
	"github.com/tfshift/tfshift/refactor/internal/prove"
	"github.com/tfshift/tfshift/refactor/report"
)

// Explain says why [Patch] would or would not pair the objects at an old or new
// address, and what would still differ. A step with no key stands for every instance.
// An address that no root has is looked for within every module.
func Explain(ctx context.Context, options Options, address string) (*report.Explanation, error) {
	wanted, err := addr.Parse(address)
	if err != nil {
		return nil, err
	}
	c, err := open(ctx, options)
	if err != nil {
		return nil, err
	}
	if err := c.evaluate(ctx, report.Patch); err != nil {
		return nil, err
	}
	moved, err := c.propose(ctx)
	if err != nil {
		return nil, c.located(err)
	}
	verdicts, err := c.verdicts(ctx)
	if err != nil {
		return nil, c.located(err)
	}
	var explanation report.Explanation
	for _, inAnyModule := range []bool{false, true} {
		for _, v := range verdicts {
			deployment := explain.Deployment{
				Outcome: v.outcome, Pairing: moved.Pairings[v.Scenario], Findings: v.findings, InAnyModule: inAnyModule, Position: c.position,
			}
			if len(verdicts) > 1 {
				deployment.Name = v.Name
			}
			explanation.Accounts = append(explanation.Accounts, deployment.Accounts(wanted)...)
			explanation.Accounts = append(explanation.Accounts, deployment.Handovers(wanted, c.result)...)
		}
		if len(explanation.Accounts) > 0 {
			return &explanation, nil
		}
	}
	outcomes := make([]*prove.Outcome, len(verdicts))
	for i, v := range verdicts {
		outcomes[i] = v.outcome
	}
	err = fmt.Errorf("no deployment that the change affects has a managed resource at %s, before or after it", wanted)
	if nearest, found := explain.Nearest(wanted, outcomes); found {
		err = fmt.Errorf("%w; did you mean %s?", err, nearest)
	}
	return nil, err
}

func (c *comparison) position(at hcl.Range) report.Position {
	at.Filename = c.pair.PatchPath(at.Filename)
	return report.PositionOf(at)
}
