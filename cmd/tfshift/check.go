package main

import (
	"github.com/spf13/cobra"

	"github.com/tfshift/tfshift/refactor"
)

func newCheck(console *console) *cobra.Command {
	var options refactor.Options
	output := output{console: console}
	cmd := &cobra.Command{
		Use:   "check [DIR]",
		Short: "Tell whether a change would create, update or destroy resources",
		Long: `Check whether a change causes churn: any create, update, replace or delete of
a managed resource. A move is not churn.

It judges every root and module at or below DIR, by default the whole
repository. From two trees alone, a pass means that if the old tree plans
empty, so does the new one. Where a plan is given, the plan decides.

Exit status:
  0  no churn
  1  error, or nothing to compare
  2  churn, or a tree that the engine would reject
  3  cannot be decided from the inputs given`,
		Example: `  tfshift check                          # this branch against its merge base
  tfshift check --base HEAD~1 envs/prod  # the last commit, in one folder
  tfshift check --allow create,update    # fail only on destruction
  terraform show -json tfplan | tfshift check --plan -`,
		Args:              arguments(0, 1),
		ValidArgsFunction: completeFolder,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(options.Plans) > 0 {
				setGCPercent(25) // a plan streams through, and nearly all of it is garbage at once
			}
			result, err := analyse(cmd.Context(), console, withDir(options, args), refactor.Check)
			if err != nil {
				return err
			}
			return output.report(result)
		},
	}
	addSourceFlags(cmd, &options)
	addInputFlags(cmd, &options)
	addEvidenceFlags(cmd, &options)
	addGateFlags(cmd, &options)
	output.addFlags(cmd)
	return cmd
}
