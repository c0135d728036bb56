package main

import (
	"github.com/spf13/cobra"

	"github.com/tfshift/tfshift/refactor"
)

func newForEach(console *console) *cobra.Command {
	var key string
	cmd := &cobra.Command{
		Use:   "for-each ADDRESS",
		Short: "Turn count over a list into for_each",
		Long: `Turn the count of a resource, data source or module call into for_each, and
write each deployment's moved blocks. count.index, indexed references and splats
follow, and lists that are read from the block keep their order.

The key is the list's element, or its name, key or id. In --key, each.value is
the element and count.index is its position.` + rewriteHelp,
		Example: `  tfshift for-each aws_iam_user.team
  tfshift for-each aws_subnet.private --key each.value.zone`,
		Args: arguments(1, 1),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
			return completeAddress(cmd, prefix, func(d refactor.Declaration) bool { return d.Counted && len(args) == 0 })
		},
	}
	cmd.Flags().StringVar(&key, "key", "", "the key of each instance, as an `EXPR`")
	complete(cmd, "key", cobra.NoFileCompletions)
	return rewriting(console, cmd, func(args []string) refactor.Refactoring {
		return refactor.ForEach{Address: args[0], Key: key}
	})
}
