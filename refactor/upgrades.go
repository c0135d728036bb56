package refactor

import (
	"context"

	"github.com/tfshift/tfshift/refactor/internal/migrate"
	"github.com/tfshift/tfshift/refactor/internal/relocate"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/internal/term"
	"github.com/tfshift/tfshift/refactor/report"
)

// upgradeCallers edits the callers of modules whose interface has changed.
func (c *comparison) upgradeCallers(ctx context.Context, options *relocate.Options) error {
	c.progress("upgrading callers")
	upgrader, err := migrate.New(c.set, c.settings)
	if err != nil {
		return err
	}
	proposal, err := upgrader.Propose(ctx, c.draft, !c.options.NoPins)
	if err != nil {
		return err
	}
	c.result.Edits = append(c.result.Edits, proposal.Edits...)
	c.result.Findings = append(c.result.Findings, proposal.Findings...)
	options.Translate = func(library *scenario.Scenario) map[string]*term.Term { return upgrader.Translate(ctx, library) }
	return c.noteInterfaces(ctx, upgrader)
}

// judgeInterfaces reports the values that the engine would drop without a word, and
// what callers outside the tree have to change. A patch has done so with its own inference.
func (c *comparison) judgeInterfaces(ctx context.Context, _ []*verdict) error {
	if c.result.Command != report.Check {
		return nil
	}
	upgrader, err := migrate.New(c.set, c.settings)
	if err != nil {
		return err
	}
	return c.noteInterfaces(ctx, upgrader)
}

func (c *comparison) noteInterfaces(ctx context.Context, upgrader *migrate.Upgrader) error {
	findings, err := upgrader.Judge(ctx)
	c.result.Findings = append(c.result.Findings, findings...)
	return err
}
