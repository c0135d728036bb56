package refactor

import (
	"context"
	"slices"

	"github.com/tfshift/tfshift/refactor/addr"
	"github.com/tfshift/tfshift/refactor/internal/explain"
	"github.com/tfshift/tfshift/refactor/internal/prove"
	"github.com/tfshift/tfshift/refactor/internal/relocate"
	"github.com/tfshift/tfshift/refactor/internal/scenario"
	"github.com/tfshift/tfshift/refactor/report"
)

// question is an open choice in one root, which all of its environments share.
type question struct {
	home string
	old  addr.Instance
}

// settleChoices asks about the open choices one at a time. It matches again
// after each answer, since one block may settle all that depends on it.
func (c *comparison) settleChoices(ctx context.Context, options relocate.Options) error {
	if c.options.Choose == nil {
		return nil
	}
	asked := map[question]bool{}
	for {
		trial, err := relocate.Propose(ctx, c.set, c.draft.Fork(), options)
		if err != nil {
			return err
		}
		if answered, err := c.askAny(trial, asked); err != nil || !answered {
			return err
		}
		if err := c.reload(ctx); err != nil {
			return err
		}
	}
}

// askAny goes through the scenarios until a choice is answered.
func (c *comparison) askAny(trial *relocate.Proposal, asked map[question]bool) (bool, error) {
	for _, s := range c.set.Scenarios {
		if pairing := trial.Pairings[s]; pairing != nil && s.Decides() && s.Before != nil {
			if answered, err := c.ask(s, pairing.Doubts, asked); err != nil || answered {
				return answered, err
			}
		}
	}
	return false, nil
}

// ask puts a scenario's doubts to the user until one is answered, and adds its block to the draft.
func (c *comparison) ask(s *scenario.Scenario, doubts []relocate.Doubt, asked map[question]bool) (bool, error) {
	if len(doubts) == 0 {
		return false, nil
	}
	deployment := explain.Deployment{Outcome: prove.Compare(c.env, s.Before, s.After), Position: c.position}
	if len(c.set.Scenarios) > 1 {
		deployment.Name = s.Name
	}
	for _, doubt := range doubts {
		doubt.Candidates = slices.DeleteFunc(slices.Clone(doubt.Candidates), func(to addr.Instance) bool {
			return relocate.Suggestion(doubt.Old, to) == "" || s.After.Instance(to) == nil
		})
		if asked[question{s.New.Home, doubt.Old}] || len(doubt.Candidates) == 0 || s.Before.Instance(doubt.Old) == nil {
			continue
		}
		asked[question{s.New.Home, doubt.Old}] = true
		choice, err := c.options.Choose(deployment.Choice(doubt))
		if err != nil {
			return false, err
		}
		if choice < 0 || choice >= len(doubt.Candidates) {
			continue
		}
		to := doubt.Candidates[choice]
		file, err := c.draft.AddBlocks(c.set.Home(s, c.draft.Tree()), report.Moved, []string{relocate.Suggestion(doubt.Old, to)})
		c.result.Blocks = append(c.result.Blocks, report.Block{Kind: report.Moved, From: doubt.Old.String(), To: to.String(), File: file, Evidence: "your choice"})
		return true, err
	}
	return false, nil
}
