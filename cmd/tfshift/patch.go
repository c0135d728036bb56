package main

import (
	"github.com/spf13/cobra"

	"github.com/tfshift/tfshift/refactor"
)

func newPatch(console *console) *cobra.Command {
	var options refactor.Options
	var interactive bool
	output := output{console: console}
	cmd := &cobra.Command{
		Use:   "patch [DIR]",
		Short: "Write the blocks and edits that a refactor needs",
		Long: `Infer what moved between the old tree and the new one, and print a patch that
adds the moved, import and removed blocks and updates callers.

It covers every root and module at or below DIR, by default the whole
repository. The diff goes to standard output and the report to standard error.
Where the evidence is not enough it writes nothing, and names the candidates.

Exit status:
  0  done; real additions and deletions are reported, and are no failure
  1  error; nothing was written
  2  the safe part is done, and something needs your decision`,
		Example: `  tfshift patch                     # print the diff
  tfshift patch --write             # apply it
  tfshift patch --old ../before .   # compare two folders, with no git
  tfshift patch --plan plan.json    # take what the trees lack from a plan`,
		Args:              arguments(0, 1),
		ValidArgsFunction: completeFolder,
		RunE: func(cmd *cobra.Command, args []string) error {
			if interactive {
				var err error
				if options.Choose, err = console.chooser(cmd.Context()); err != nil {
					return err
				}
			}
			proposal, err := analyse(cmd.Context(), console, withDir(options, args), refactor.Patch)
			if err != nil {
				return err
			}
			return output.propose(cmd.Context(), proposal)
		},
	}
	output.addWriteFlag(cmd)
	cmd.Flags().BoolVarP(&interactive, "interactive", "i", false, "ask about each move that is left open")
	addSourceFlags(cmd, &options)
	addInputFlags(cmd, &options)
	addEvidenceFlags(cmd, &options)
	addMatchFlags(cmd, &options)
	cmd.Flags().BoolVar(&options.NoPins, "no-pins", false, "let callers take a module's changed defaults")
	addGateFlags(cmd, &options)
	output.addFlags(cmd)
	return cmd
}
