package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

// commands makes each subcommand, in the order of the help.
var commands = []func(*console) *cobra.Command{
	newPatch,
	newCheck,
	newExplain,
	newMv,
	newExtract,
	newForEach,
	newVersion,
}

func newRoot(console *console) *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "tfshift",
		Short: "Refactor Terraform and OpenTofu without churn",
		Long: `tfshift compares the old and new configuration, writes the moved, import and
removed blocks and the caller edits that a refactor needs, and checks that it
changes no resource. It needs no state, credentials or providers.`,
		Example: `  tfshift patch            # see what this branch needs
  tfshift patch --write    # add it
  tfshift check            # exit 0 only if no resource would change`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(console.stdin)
	root.SetOut(console.stdout)
	root.SetErr(console.stderr)
	root.SetVersionTemplate("tfshift {{.Version}}\n")
	root.SetFlagErrorFunc(usageError)
	root.PersistentFlags().BoolVar(&console.noColor, "no-color", false, "print no colour (or set NO_COLOR)")
	root.PersistentFlags().BoolVarP(&console.verbose, "verbose", "v", false, "list everything, ungrouped")
	for _, newCommand := range commands {
		command := newCommand(console)
		command.Flags().SortFlags = false
		root.AddCommand(command)
	}
	return root
}

// arguments checks how many positional arguments there are. Its error shows the command's form.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return usageError(cmd, fmt.Errorf("too few arguments for `tfshift %s`", cmd.Use))
		case len(args) > most:
			return usageError(cmd, fmt.Errorf("too many arguments for `tfshift %s`", cmd.Use))
		}
		if err := cmd.ValidateRequiredFlags(); err != nil {
			return usageError(cmd, fmt.Errorf("a flag is missing from `tfshift %s`", cmd.Use))
		}
		return nil
	}
}

// completeFolder completes a DIR argument.
func completeFolder(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveFilterDirs
}
