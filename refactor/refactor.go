// Package refactor compares an old and a new Terraform or OpenTofu tree, with
// no state, credentials or providers.
//
// [Check] says whether the change causes resource churn. [Patch] proposes the
// moved, import and removed blocks and the caller edits that prevent it, and
// judges the tree as patched. Neither changes a file or runs anything from the
// tree; only [Proposal.Write] writes. What is not certain is never written and
// never passed: it is a finding in the result.
//
// An error about the user's files is an hcl.Diagnostics, with every problem and
// its position.
package refactor

import (
	"context"
	"io"

	"github.com/tfshift/tfshift/hclwrite"
	"github.com/tfshift/tfshift/refactor/report"
)

// Options say what to compare. The zero value compares the work tree of the
// current git repository with its merge base with the default branch.
type Options struct {
	// Dir is the new tree: every root and module at or below it, and the local
	// modules that they reach.
	Dir string
	// Base is the git revision of the old tree, or Old its folder.
	Base, Old string

	// Vars set root variables; a later one wins.
	Vars []Var
	// Engine is "terraform" or "tofu", or "" to tell from the tree.
	Engine string

	// Offline forbids the network for module sources.
	Offline bool
	// Modules stand local folders in for remote sources, on the new side.
	Modules []ModuleOverride

	// Plans are plans of the new tree, and States are states of the old one.
	Plans, States []Evidence
	// Stdin is read for evidence whose File is "-".
	Stdin io.Reader
	// RunPlan makes the plans with the real engine, which does run the tree's providers.
	RunPlan bool

	// Allow lists the changes that do not fail a check: "create", "update", "replace" and "destroy".
	Allow []string
	// Ignore lists arguments, as TYPE:ARGUMENT, to leave out of matching but not out of the verdict.
	Ignore []string
	// NoPins leaves out the edits that keep a default which a module has changed.
	NoPins bool

	// Choose, unless nil, is asked about each object that has candidates but no
	// pair. It returns the position of the candidate that the object has become, or -1.
	Choose func(report.Account) (int, error)

	// Progress, unless nil, is told what is being done. It may be called from any goroutine.
	Progress func(message string)
}

// Var is one of NAME=VALUE, as for -var, and a path, as for -var-file.
type Var struct{ Assignment, File string }

// ModuleOverride is a folder to use in place of a remote module source.
type ModuleOverride struct{ Source, Dir string }

// Evidence is a plan or state file of one deployment. Root names its folder or
// environment, and may be "" if there is only one.
type Evidence struct{ Root, File string }

// Check judges the new tree as it stands.
func Check(ctx context.Context, options Options) (*report.Result, error) {
	c, err := open(ctx, options)
	if err != nil {
		return nil, err
	}
	if err := c.evaluate(ctx, report.Check); err != nil {
		return nil, err
	}
	return c.judge(ctx)
}

// Patch proposes what the new tree needs in order to cause no churn.
func Patch(ctx context.Context, options Options) (*Proposal, error) {
	c, err := open(ctx, options)
	if err != nil {
		return nil, err
	}
	return c.patch(ctx)
}

// Proposal is a patch that has not been written.
type Proposal struct {
	// Result holds the diff, the decisions behind it, and the verdict on the patched tree.
	Result *report.Result

	changes []hclwrite.Change // named by their paths on disk
	allowed []string
}

// Write applies the patch. It prepares every file before it replaces any, and
// refuses if one has changed since it was read.
func (p *Proposal) Write(ctx context.Context) error {
	if err := hclwrite.Write(ctx, p.changes, p.allowed); err != nil {
		return err
	}
	p.Result.Written = len(p.changes) > 0
	return nil
}
