package refactor

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/internal/relocate"
	"github.com/tfshift/tfshift/refactor/internal/settings"
	"github.com/tfshift/tfshift/refactor/report"
)

// patch lets each proposer edit the draft in turn, and judges the bytes that result.
func (c *comparison) patch(ctx context.Context) (*Proposal, error) {
	if err := c.evaluate(ctx, report.Patch); err != nil {
		return nil, err
	}
	if _, err := c.propose(ctx); err != nil {
		return nil, c.located(err)
	}
	result, err := c.judge(ctx)
	if err != nil {
		return nil, err
	}
	return c.proposal(result)
}

func (c *comparison) propose(ctx context.Context) (*relocate.Proposal, error) {
	ignore, err := c.ignoredArguments()
	if err != nil {
		return nil, err
	}
	options := relocate.Options{Ignore: ignore, Folder: c.folder}
	if err := c.upgradeCallers(ctx, &options); err != nil {
		return nil, err
	}
	if err := c.matchByEvidence(ctx, &options); err != nil {
		return nil, err
	}
	c.progress("matching")
	if err := c.settleChoices(ctx, options); err != nil {
		return nil, err
	}
	moved, err := relocate.Propose(ctx, c.set, c.draft, options)
	if err != nil {
		return nil, err
	}
	c.result.Blocks = append(c.result.Blocks, moved.Blocks...)
	c.result.Edits = append(c.result.Edits, moved.Edits...)
	c.result.Findings = append(c.result.Findings, moved.Findings...)
	if err := c.reload(ctx); err != nil {
		return nil, err
	}
	return moved, c.proposeHandovers(ctx, options, moved)
}

// reload lets the graphs see the moved, import and removed blocks that the draft has gained.
func (c *comparison) reload(ctx context.Context) error {
	if c.set.New == c.draft.Tree() {
		return nil
	}
	return c.set.Reload(ctx, c.draft.Tree())
}

// ignoredArguments returns what --ignore and the settings leave out of matching, or nil.
func (c *comparison) ignoredArguments() (func(resourceType, argument string) bool, error) {
	ignored := slices.Clone(c.settings.IgnoreArguments)
	for _, rule := range c.options.Ignore {
		resourceType, argument, _ := strings.Cut(rule, ":")
		if resourceType == "" || argument == "" {
			return nil, fmt.Errorf("an argument to ignore is written TYPE:ARGUMENT, not %q", rule)
		}
		ignored = append(ignored, settings.Argument{Type: resourceType, Name: argument})
	}
	if len(ignored) == 0 {
		return nil, nil
	}
	return func(resourceType, argument string) bool {
		return slices.ContainsFunc(ignored, func(rule settings.Argument) bool {
			return rule.Name == argument && (rule.Type == resourceType || rule.Type == "*")
		})
	}, nil
}

// proposal turns the draft into a diff and into writes, which thus hold the same bytes.
func (c *comparison) proposal(result *report.Result) (*Proposal, error) {
	changes, err := c.draft.Changes()
	if err != nil {
		return nil, err
	}
	p := &Proposal{Result: result, changes: slices.Clone(changes), allowed: []string{c.pair.Repository}}
	if c.pair.Repository == "" {
		p.allowed = []string{c.pair.Top}
		for _, dir := range slices.Sorted(maps.Keys(c.set.Editable())) {
			if strings.HasPrefix(dir, "..") { // not a symlink within the top, which may lead anywhere
				p.allowed = append(p.allowed, c.pair.DiskPath(dir))
			}
		}
	}
	skipped := false
	for i, change := range changes {
		skipped = skipped || !c.pair.Applies(change.Name)
		p.changes[i].Name, changes[i].Name = c.pair.DiskPath(change.Name), c.pair.PatchPath(change.Name)
	}
	result.Diff = string(hclwrite.Diff(changes))
	if skipped {
		result.Findings = append(result.Findings, report.Finding{
			Rule: report.AppliesElsewhere, Message: "The patch changes files outside this folder, which git apply would skip without a word.",
			Help: fmt.Sprintf("Use --write, or run `git apply` in the folder `%s`.", relativeToHere(c.pair.ApplyIn)),
		})
	}
	return p, nil
}
