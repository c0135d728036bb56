package main

import (
	"github.com/spf13/cobra"

	"github.com/tfshift/tfshift/refactor"
)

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
		Args: arguments(2, 2),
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
