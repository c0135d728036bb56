package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tfshift/tfshift/refactor"
	"github.com/tfshift/tfshift/refactor/report"
)

func newExplain(console *console) *cobra.Command {
	var options refactor.Options
	cmd := &cobra.Command{
		Use:   "explain ADDRESS [DIR]",
		Short: "Tell why an object was or was not paired, and what differs",
		Long: `Explain what patch makes of an old or new address: its pair and the evidence,
or else its closest candidates. Each argument that differs is shown old beside
new, with the variables and locals behind it. It changes no file.

An address with no key stands for all of its instances.`,
		Example: `  tfshift explain aws_db_instance.main
  tfshift explain 'module.vpc.aws_subnet.private[0]' envs/prod`,
		Args: arguments(1, 2),
		ValidArgsFunction: func(cmd *cobra.Command, args []string, word string) ([]cobra.Completion, cobra.ShellCompDirective) {
			if len(args) == 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return completeFolder(cmd, args, word)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			explanation, err := analyse(cmd.Context(), console, withDir(options, args[1:]),
				func(ctx context.Context, options refactor.Options) (*report.Explanation, error) {
					return refactor.Explain(ctx, options, args[0])
				})
			if err != nil {
				return err
			}
			return unlessClosed(explanation.Render(console.stdout, console.style(console.stdout)))
		},
	}
	addSourceFlags(cmd, &options)
	addInputFlags(cmd, &options)
	addEvidenceFlags(cmd, &options)
	addMatchFlags(cmd, &options)
	return cmd
}
