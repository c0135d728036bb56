package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfshift/tfshift/refactor"
)

const rewriteHelp = `

It acts on the module in the current folder and needs no git. The diff goes to
standard output and the report to standard error.

Exit status:
  0  done, and proved to change no resource
  1  error, such as an unknown address or a taken name; nothing was written
  2  it cannot be proved safe; nothing was written, and the report says why`

func newMv(console *console) *cobra.Command {
	var isPattern bool
	cmd := &cobra.Command{
		Use:   "mv FROM TO",
		Short: "Rename something, or move it to another file",
		Long: `Rename a resource, data source, module call, local, variable or output. Every
reference follows, as do callers, var files and tests, and the moved blocks are
written. TO is an address or just the new name. If TO ends in .tf, the block
moves to that file, with its comments.` + rewriteHelp,
		Example: `  tfshift mv aws_s3_bucket.b aws_s3_bucket.logs
  tfshift mv var.cidr vpc_cidr --write
  tfshift mv --regexp - _                # every hyphen to an underscore
  tfshift mv aws_iam_role.ci iam.tf`,
		Args: arguments(cobra.ExactArgs(2)),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
			switch {
			case isPattern || len(args) > 1:
				return nil, cobra.ShellCompDirectiveNoFileComp
			case len(args) == 1:
				return []cobra.Completion{"tf", "tofu"}, cobra.ShellCompDirectiveFilterFileExt
			}
			return completeAddress(cmd, prefix, func(refactor.Declaration) bool { return true })
		},
	}
	cmd.Flags().BoolVar(&isPattern, "regexp", false, "rename all that FROM matches; TO may hold ${1}")
	return rewriting(console, cmd, func(args []string) refactor.Refactoring {
		if isPattern {
			return refactor.RenameMatching{Pattern: args[0], Replacement: args[1]}
		}
		return refactor.Move{From: args[0], To: args[1]}
	})
}

// rewriting completes a command that makes the refactor which its arguments describe.
func rewriting(console *console, cmd *cobra.Command, describe func(args []string) refactor.Refactoring) *cobra.Command {
	var options refactor.Options
	output := output{console: console}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		proposal, err := analyse(cmd.Context(), console, options, func(ctx context.Context, options refactor.Options) (*refactor.Proposal, error) {
			return refactor.Rewrite(ctx, options, describe(args))
		})
		if err != nil {
			return err
		}
		return output.propose(cmd.Context(), proposal)
	}
	output.addWriteFlag(cmd)
	addInputFlags(cmd, &options)
	addGateFlags(cmd, &options)
	output.addFlags(cmd)
	return cmd
}

// completeAddress offers the addresses of the module in the current folder that suit a command.
func completeAddress(cmd *cobra.Command, prefix string, suits func(refactor.Declaration) bool) ([]cobra.Completion, cobra.ShellCompDirective) {
	declarations, err := refactor.Declarations(cmd.Context(), "")
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	var addresses []cobra.Completion
	for _, declaration := range declarations {
		if strings.HasPrefix(declaration.Address, prefix) && suits(declaration) {
			addresses = append(addresses, declaration.Address)
		}
	}
	return addresses, cobra.ShellCompDirectiveNoFileComp
}
