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
