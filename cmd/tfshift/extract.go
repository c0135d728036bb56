package main

import (
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tfshift/tfshift/refactor"
)

func newExtract(console *console) *cobra.Command {
	var extract refactor.Extract
	cmd := &cobra.Command{
		Use:   "extract ADDRESS... --to module.NAME",
		Short: "Move blocks into a new module",
		Long: `Move resources, data sources and module calls into a new module, along with
the locals that only they use. What they read from outside becomes a variable,
and what is read from them an output. The call, the provider requirements and
the moved blocks are written.` + rewriteHelp,
		Example: `  tfshift extract aws_subnet.db aws_route_table.db --to module.database
  tfshift extract aws_sqs_queue.jobs --to module.jobs --dir ../modules/queue`,
		Args: arguments(1, math.MaxInt),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, prefix string) ([]cobra.Completion, cobra.ShellCompDirective) {
			return completeAddress(cmd, prefix, func(d refactor.Declaration) bool {
				return !strings.HasPrefix(d.Address, "var.") && !strings.HasPrefix(d.Address, "output.") && !slices.Contains(args, d.Address)
			})
		},
	}
	cmd.Flags().StringVar(&extract.To, "to", "", "the new call, as `module.NAME`")
	cmd.Flags().StringVar(&extract.Dir, "dir", "", "the new module's `PATH` (default: modules/NAME)")
	cobra.CheckErr(cmd.MarkFlagRequired("to"))
	complete(cmd, "to", cobra.FixedCompletions([]string{"module."}, cobra.ShellCompDirectiveNoFileComp|cobra.ShellCompDirectiveNoSpace))
	complete(cmd, "dir", completeFolder)
	return rewriting(console, cmd, func(args []string) refactor.Refactoring {
		extract.Addresses = args
		return extract
	})
}
